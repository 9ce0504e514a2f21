"""The admin's sidebar and home page. Both show only what the person who is signed in may open."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from games.tournaments.admin.home import tournaments_at_home
from whist_service import admin_labels

_SECTIONS = {
    gettext_noop("Games"): ("clubs", "tournaments", "tables", "daily", "lobby", "live", "ratings", "reviews"),
    gettext_noop("People"): ("accounts", "social", "auth"),
    gettext_noop("Notifications"): ("notifications",),
}
_ELSEWHERE = gettext_noop("Service")
_ICONS = {
    "Club": "diversity_3",
    "Tournament": "trophy",
    "TableRow": "playing_cards",
    "Day": "today",
    "User": "person",
    "Group": "groups",
    "RegisteredApp": "apps",
    "Avatar": "account_circle",
    "Report": "flag",
    "BannedWord": "block",
    "Record": "leaderboard",
    "Delivery": "send",
    "PushCredentials": "key",
    "Webhook": "webhook",
    "PushDevice": "smartphone",
}

admin_labels.apply()
admin.site.index_template = "admin/home.html"
admin.site.index_title = _("Home")
admin.site.login_template = "admin/sign_in.html"


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    start = reverse("admin:index")
    link = {"title": _("Home"), "icon": "home", "link": start, "active": request.path == start}
    return [{"items": [link]}, *_sections(request)]


def home(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    return context | tournaments_at_home(request) | {"sections": _sections(request)}


def _sections(request: HttpRequest) -> list[dict[str, Any]]:
    """Group the registered models into sections. A new app's models appear under "Service"."""
    models = {app["app_label"]: app["models"] for app in admin.site.get_app_list(request)}
    sections = {title: [m for app in apps for m in models.pop(app, [])] for title, apps in _SECTIONS.items()}
    sections[_ELSEWHERE] = [model for rest in models.values() for model in rest]
    return [
        {"title": _(title), "items": items}
        for title, section in sections.items()
        if (items := [_item(model) for model in section if model["admin_url"]])
    ]


def _item(model: dict[str, Any]) -> dict[str, str]:
    return {"title": str(model["name"]), "icon": _ICONS.get(model["object_name"], "list"), "link": model["admin_url"]}
