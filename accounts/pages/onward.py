"""Where a player is going once they have logged in."""

from urllib.parse import parse_qs, urlsplit

from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from accounts.models import RegisteredApp


def next_path(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_ours else reverse("accounts:account")


def page_to_return_to(request: HttpRequest) -> str | None:
    """The page that is waiting for a login here. The game is none, since it has a login of its own."""
    return wanted if "next" in request.GET and not _is_at(wanted := next_path(request), "play") else None


def asking_app(request: HttpRequest) -> RegisteredApp | None:
    """The app whose consent page comes next. It is looked up, so that a link can't make up a name."""
    if not _is_at(wanted := next_path(request), "oauth2_provider:authorize"):
        return None
    client_ids = parse_qs(urlsplit(wanted).query).get("client_id", [])
    if len(client_ids) != 1 or not client_ids[0].isprintable():
        return None
    app = RegisteredApp.objects.filter(client_id=client_ids[0]).first()
    return app if app and app.is_usable(request) else None


def _is_at(url: str, route: str) -> bool:
    return urlsplit(url).path.rstrip("/") == reverse(route)
