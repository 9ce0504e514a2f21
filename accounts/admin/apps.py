"""OAuth apps in the admin. Staff can view and delete them; their developers change them through the API."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from oauth2_provider import admin as toolkit

from accounts.admin.shared import ReadOnlyAdmin
from accounts.models import RegisteredApp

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
    list_display = ("name", "developer", "client_type", "website", "created")
    list_filter = ("client_type", "created")
    list_select_related = ("user",)
    search_fields = ("name", "client_id__exact", "user__username")
    search_help_text = "An app's name or client id, or its developer's username"
    ordering = ("-created", "-id")
    view_on_site = False
    fields = readonly_fields = (
        *("name", "user", "website", "client_id"),
        *("client_type", "redirect_uris", "players", "created"),
    )

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Lists only the apps, so that staff need no permission for the tokens that go with them."""
        return [str(app) for app in objs], {"apps": len(objs)}, set(), []

    @admin.display(description="Developer")
    def developer(self, app: RegisteredApp) -> str:
        return str(app.user)

    @admin.display(description="Players who have let it in")
    def players(self, app: RegisteredApp) -> int:
        return int(app.tokens.values("user").distinct().count())
