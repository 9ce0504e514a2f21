"""OAuth apps in the admin. Staff can view, trust and delete them; their developers change them through the API."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, OuterRef, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop
from oauth2_provider import admin as toolkit

from accounts import registered_apps
from accounts.admin.shared import ReadOnlyAdmin, link, log_and_report
from accounts.models import RegisteredApp, Token, User
from whist_service.kernel.errors import Refusal
from whist_service.kernel.languages import grouped

# Of the toolkit's own tables only short-lived authorisation codes are used, and staff don't need those.
admin.site.unregister(
    [
        RegisteredApp,
        toolkit.access_token_model,
        toolkit.refresh_token_model,
        toolkit.id_token_model,
        toolkit.grant_model,
    ]
)


@admin.register(RegisteredApp)
class RegisteredAppAdmin(ReadOnlyAdmin):
    list_display = (
        "name",
        "developer",
        "client_type",
        "is_trusted",
        "keeps_to_itself",
        "own_players",
        "website",
        "created",
    )
    list_filter = ("is_trusted", "keeps_to_itself", "client_type", "created")
    list_select_related = ("user",)
    search_fields = ("name", "client_id__exact", "user__username")
    search_help_text = _("An app's name or client id, or its developer's username")
    ordering = ("-created", "-id")
    view_on_site = False
    actions = ("trust", "distrust")
    fields = readonly_fields = (
        *("name", "user", "website", "client_id", "client_type", "redirect_uris"),
        *("is_trusted", "keeps_to_itself", "own_players", "accounts", "created"),
    )

    def get_queryset(self, request: HttpRequest) -> Any:
        made = User.objects.filter(app=OuterRef("pk")).values("app").annotate(count=Count("*")).values("count")
        return super().get_queryset(request).annotate(player_count=made)

    def has_trust_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("accounts.change_registeredapp")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Lists only the apps, so that staff need no permission for the tokens that go with them."""
        counts = {_("apps"): len(objs), _("players whom they made"): sum(app.player_count or 0 for app in objs)}
        return [str(app) for app in objs], counts, set(), []

    @admin.display(description=_("Developer"))
    def developer(self, app: RegisteredApp) -> str:
        return str(app.user)

    @admin.display(description=_("Its own players"))
    def own_players(self, app: Any) -> str:
        url = reverse("admin:accounts_user_changelist", query={"app": app.pk})
        return link(url, grouped(app.player_count)) if app.player_count else "0"

    @admin.display(description=_("Accounts that have let it in"))
    def accounts(self, app: RegisteredApp) -> int:
        return int(app.tokens.filter(kind=Token.Kind.APP, user__app=None).values("user").distinct().count())

    @admin.action(description=_("Trust the selected apps' servers"), permissions=["trust"])
    def trust(self, request: HttpRequest, queryset: QuerySet[RegisteredApp]) -> None:
        log_and_report(self, request, _set_trusted(request, queryset, trusted=True), gettext_noop("Trusted"))

    @admin.action(description=_("Stop trusting the selected apps' servers"), permissions=["trust"])
    def distrust(self, request: HttpRequest, queryset: QuerySet[RegisteredApp]) -> None:
        log_and_report(self, request, _set_trusted(request, queryset, trusted=False), gettext_noop("No longer trusted"))


def _set_trusted(request: HttpRequest, apps: QuerySet[RegisteredApp], *, trusted: bool) -> list[RegisteredApp]:
    """Returns the apps that it set, and warns of the others."""
    done = []
    for app in apps:
        try:
            registered_apps.set_trusted(app=app, trusted=trusted)
            done.append(app)
        except Refusal as refusal:
            messages.warning(request, refusal.detail)
    return done
