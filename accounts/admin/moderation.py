"""Reports and banned words in the admin."""

from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from unfold.admin import ModelAdmin
from unfold.decorators import action

from accounts import signals
from accounts.admin.shared import link, log_and_report
from accounts.admin.users import suspend_all
from accounts.models import BannedWord, Report


@admin.register(Report)
class ReportAdmin(ModelAdmin):  # type: ignore[misc]
    list_display = ("__str__", "status", "reported", "reporter", "summary")
    list_filter = ("status", "reason", "created_at")
    list_select_related = ("reported", "reporter")
    search_fields = ("reported__name", "reported__username", "reported__id__exact", "reported_name")
    search_help_text = _("The reported player's name, username or id")
    ordering = ("-created_at", "-id")
    list_per_page = 50
    actions = ("uphold_and_suspend", "uphold", "dismiss")
    actions_submit_line = ("suspend_reported",)
    readonly_fields = (
        *("reported", "standing", "reported_name", "reporter"),
        *("reason", "details", "game", "created_at", "chat"),
    )
    fields = (*readonly_fields, "status")

    class Media:
        css = {"all": ["accounts/report.css"]}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_suspend_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perms(["accounts.change_report", "accounts.change_user"])

    @admin.display(description=_("Details"))
    def summary(self, report: Report) -> str:
        return Truncator(report.details).chars(80)

    @admin.display(description=_("Table"))
    def game(self, report: Report) -> str:
        url = reverse("admin:tables_tablerow_changelist", query={"q": report.table_id})
        return link(url, report.table_id) if report.table_id else "-"

    @admin.display(description=pgettext_lazy("of an account", "Standing"))
    def standing(self, report: Report) -> Promise:
        return _("Not suspended") if report.reported.is_active else _("Suspended")

    @admin.display(description=_("Chat"))
    def chat(self, report: Report) -> str:
        found = [each for _receiver, more in signals.report_opened.send(Report, report=report) for each in more or ()]
        return render_to_string("accounts/admin/chat.html", {"report": report, "conversations": found})

    @action(description=_("Uphold and suspend"), permissions=["suspend"])  # type: ignore[untyped-decorator]
    def suspend_reported(self, request: HttpRequest, report: Report) -> None:
        self.uphold_and_suspend(request, Report.objects.filter(pk=report.pk))

    @admin.action(description=_("Uphold, and suspend the reported players"), permissions=["suspend"])
    @transaction.atomic
    def uphold_and_suspend(self, request: HttpRequest, queryset: QuerySet[Report]) -> None:
        reports = list(queryset)
        suspended = suspend_all(request, list({report.reported for report in reports}))
        for user in suspended:
            self.log_change(request, user, "Suspended after a report.")
        self.message_user(request, f"{_('Suspended')}: {len(suspended)}.")
        self._decide(request, [report for report in reports if report.reported in suspended], Report.Status.UPHELD)

    @admin.action(description=_("Uphold the selected reports"), permissions=["change"])
    def uphold(self, request: HttpRequest, queryset: QuerySet[Report]) -> None:
        self._decide(request, list(queryset), Report.Status.UPHELD)

    @admin.action(description=_("Dismiss the selected reports"), permissions=["change"])
    def dismiss(self, request: HttpRequest, queryset: QuerySet[Report]) -> None:
        self._decide(request, list(queryset), Report.Status.DISMISSED)

    def _decide(self, request: HttpRequest, reports: list[Report], status: Report.Status) -> None:
        Report.objects.filter(pk__in=[report.pk for report in reports]).update(status=status)
        log_and_report(self, request, reports, status.capitalize())


@admin.register(BannedWord)
class BannedWordAdmin(ModelAdmin):  # type: ignore[misc]
    search_fields = ordering = ("word",)
