"""Webhooks and push in the admin. No secret or device token is shown, and changes go through the services."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop, pgettext_lazy

from accounts.admin.shared import ReadOnlyAdmin, log_and_report
from games.notifications.models import Delivery, Destination, PushCredentials, PushDevice, Webhook
from games.notifications.services import deliveries, webhooks
from games.notifications.views import view_delivery
from games.tables import store
from games.tables.admin import HIDDEN
from games.tables.models import TableRow
from whist_service.kernel.admin_paging import InfinitePaginator
from whist_service.kernel.errors import Refusal


class _NotificationsAdmin(ReadOnlyAdmin):
    paginator = InfinitePaginator
    show_full_result_count = False
    sortable_by = ()

    def has_manage_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("notifications.change_webhook")

    def _queue(self, request: HttpRequest, done: Promise, queueing: Iterator[Delivery]) -> None:
        try:
            self.message_user(request, str(done) % {"count": len(list(queueing))})
        except Refusal as refusal:
            self.message_user(request, refusal.detail, "error")


class _DestinationAdmin(_NotificationsAdmin):
    ordering = ("-created_at",)

    @admin.display(description=_("Notices"))
    def notices(self, row: Destination) -> str:
        return ", ".join(row.kinds) or str(_("all"))

    @admin.display(description=_("Log"))
    def log(self, row: Destination) -> str:
        url = reverse("admin:notifications_delivery_changelist")
        return format_html('<a class="text-primary-600" href="{}?destination={}">{}</a>', url, row.id, _("Deliveries"))


@admin.register(Webhook)
class WebhookAdmin(_DestinationAdmin):
    list_display = ("host", "user", "app", "enabled", "failing_since", "created_at", "log")
    list_filter = ("enabled",)
    list_select_related = ("user", "app")
    search_fields = ("=id", "url", "=user__username", "app__name")
    search_help_text = _("A webhook's id or URL, a username, or an app's name")
    fields = readonly_fields = (
        *("id", "host", "label", "user", "app", "notices"),
        *("enabled", "failures", "failing_since", "created_at", "log"),
    )
    actions = ("ping", "enable", "disable")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Webhook]:
        return Webhook.objects.filter(push=None)

    @admin.display(description=pgettext_lazy("of a URL", "Host"))
    def host(self, row: Webhook) -> str:
        return urlsplit(row.url).netloc  # The rest of a URL is often a secret.

    @admin.action(description=_("Ping the selected webhooks"), permissions=["manage"])
    def ping(self, request: HttpRequest, queryset: QuerySet[Webhook]) -> None:
        pings = (deliveries.ping(destination_id=row.id) for row in queryset)
        self._queue(request, _("Pings queued: %(count)d."), pings)

    @admin.action(description=_("Enable the selected webhooks"), permissions=["manage"])
    def enable(self, request: HttpRequest, queryset: QuerySet[Webhook]) -> None:
        self._switch(request, queryset, enabled=True)

    @admin.action(description=_("Disable the selected webhooks"), permissions=["manage"])
    def disable(self, request: HttpRequest, queryset: QuerySet[Webhook]) -> None:
        self._switch(request, queryset, enabled=False)

    def _switch(self, request: HttpRequest, rows: QuerySet[Webhook], *, enabled: bool) -> None:
        for row in rows:
            webhooks.update(webhook_id=row.id, enabled=enabled)
        log_and_report(self, request, rows, gettext_noop("Enabled") if enabled else gettext_noop("Disabled"))


@admin.register(PushDevice)
class PushDeviceAdmin(_DestinationAdmin):
    list_display = ("__str__", "user", "through", "failing_since", "created_at", "log")
    list_filter = ("push__provider",)
    list_select_related = ("user", "push__app")
    search_fields = ("=id", "=user__id", "=user__username")
    search_help_text = _("A device's id, or a player's id or username")
    fields = readonly_fields = ("id", "label", "user", "through", "notices", "failing_since", "created_at", "log")

    def get_queryset(self, request: HttpRequest) -> QuerySet[PushDevice]:
        return PushDevice.objects.filter(push__isnull=False)

    @admin.display(description=_("Through"))
    def through(self, row: PushDevice) -> str:
        return str(row.push)


@admin.register(PushCredentials)
class PushCredentialsAdmin(_NotificationsAdmin):
    list_display = ("app", "provider", "last_error", "updated_at")
    list_filter = ("provider",)
    list_select_related = ("app",)
    search_fields = ("app__name",)
    ordering = ("-id",)
    fields = readonly_fields = ("app", "provider", "identity", "last_error", "updated_at")


@admin.register(Delivery)
class DeliveryAdmin(_NotificationsAdmin):
    list_display = ("created_at", "kind", "destination", "status", "attempt_count", "last_answer")
    list_filter = ("status",)
    list_select_related = ("destination",)
    search_fields = ("id__exact",)
    search_help_text = _("A webhook-id")
    ordering = ("-created_at",)
    fields = readonly_fields = (
        *("id", "destination", "status", "created_at", "due_at", "expires_at"),
        *("message", "answers"),
    )
    actions = ("redeliver",)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Django asks this too before it deletes a user or a webhook, with which their deliveries go.
        return not request.path.startswith(reverse("admin:notifications_delivery_changelist"))

    @admin.display(description=_("body"))
    def message(self, row: Delivery) -> str:
        table = TableRow.objects.filter(id=row.table_id).first()
        return str(HIDDEN) if table and store.from_row(table).setup.daily else row.body

    @admin.display(description=_("Last answer"))
    def last_answer(self, row: Delivery) -> str:
        attempts = view_delivery(row).attempts
        return str(attempts[-1].error or attempts[-1].status) if attempts else "-"

    @admin.display(description=_("Last attempts"))
    def answers(self, row: Delivery) -> str:
        attempts = view_delivery(row).attempts
        lines = (
            (f"{each.at:%Y-%m-%d %H:%M:%S} UTC", each.milliseconds, each.error or each.status) for each in attempts
        )
        return format_html_join("", "<p>{}, {} ms: {}</p>", lines) or "-"

    @admin.action(description=_("Send the selected deliveries again"), permissions=["manage"])
    def redeliver(self, request: HttpRequest, queryset: QuerySet[Delivery]) -> None:
        again = (deliveries.redeliver(destination_id=row.destination_id, delivery_id=row.id) for row in queryset)
        self._queue(request, _("Deliveries queued: %(count)d."), again)
