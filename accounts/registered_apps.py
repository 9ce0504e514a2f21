"""Registering and changing third parties' OAuth apps."""

from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.db.models import QuerySet
from oauth2_provider.validators import AllowedURIValidator

from accounts import fields, tokens
from accounts.models import RegisteredApp, Token, User
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal

MAX_APPS = 25
WHICH_ID = "It is the app's `id`, not its `client_id`"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_REDIRECTS = "https, http on loopback, or the app's own scheme, such as com.example.app:/done"
_NOT_AN_APP = ("about", "blob", "data", "file", "ftp", "intent", "javascript", "mailto", "vbscript", "ws", "wss")


def apps_of(user_id: str) -> QuerySet[RegisteredApp]:
    apps: QuerySet[RegisteredApp] = RegisteredApp.objects.filter(user_id=user_id)
    return apps


def owned_app(caller: Caller, app_id: str) -> RegisteredApp:
    if (app := apps_of(caller.user_id).filter(pk=app_id).first()) is None:
        raise Refusal(Code.NOT_FOUND, f"You have registered no app with this id. {WHICH_ID}.")
    return app


def authorised_apps(user_ids: Iterable[str]) -> set[tuple[str, str]]:
    """Returns (user id, app id) for each app to which one of these users has granted `read`."""
    grants = Token.objects.filter(user_id__in=list(user_ids), user__is_active=True, app__isnull=False)
    return set(grants.filter(granted_scopes__contains=Scope.READ.value).values_list("user_id", "app_id"))


@transaction.atomic
def register(
    *, developer: User, name: str, redirect_uris: Sequence[str], client_type: str, website: str
) -> tuple[RegisteredApp, str | None]:
    """Creates an app. Returns it, with its secret if it is confidential."""
    if apps_of(developer.id).count() >= MAX_APPS:
        raise Refusal(Code.CONFLICT, f"You have {MAX_APPS} apps, the most allowed. Delete one first.")
    app = RegisteredApp(
        user=developer,
        client_type=client_type,
        authorization_grant_type=RegisteredApp.GRANT_AUTHORIZATION_CODE,
        client_secret="",
        hash_client_secret=False,  # It is random, so it gets a token's quick hash and not a password's.
    )
    update(app=app, name=name, redirect_uris=redirect_uris, website=website)
    return app, renew_secret(app=app) if client_type == RegisteredApp.CLIENT_CONFIDENTIAL else None


def update(*, app: RegisteredApp, name: str | None, redirect_uris: Sequence[str] | None, website: str | None) -> None:
    if name is not None:
        app.name = fields.name(name)
    if redirect_uris is not None:
        checked = (fields.validated(_check_redirect, uri, f"redirect_uris[{n}]") for n, uri in enumerate(redirect_uris))
        app.redirect_uris = " ".join(dict.fromkeys(checked))
    if website is not None:
        app.website = website and fields.validated(URLValidator(["https", "http"]), website, "website")
    app.save(update_fields=None if app._state.adding else ["name", "redirect_uris", "website", "updated"])


def renew_secret(*, app: RegisteredApp) -> str:
    if app.client_type != RegisteredApp.CLIENT_CONFIDENTIAL:
        raise Refusal(Code.CONFLICT, "A public app has no secret.")
    app.client_secret = tokens.digest_of(secret := tokens.new_secret())
    app.save(update_fields=["client_secret", "updated"])
    return secret


def _check_redirect(uri: str) -> None:
    try:
        parts = urlsplit(uri)
        _ = parts.port
    except ValueError:
        raise ValidationError("it is not a URI.") from None
    if not parts.scheme or parts.scheme in _NOT_AN_APP or (parts.scheme == "http" and parts.hostname not in _LOOPBACK):
        raise ValidationError(f"use {_REDIRECTS}.")
    if not (uri.isascii() and uri.isprintable()) or " " in uri or "#" in uri or "@" in parts.netloc:
        raise ValidationError("it may hold only ASCII, and no space, fragment or password.")
    try:
        AllowedURIValidator([parts.scheme], "redirect", allow_path=True, allow_query=True)(uri)
    except ValidationError:
        raise ValidationError(f"it must be a whole URI, with no wildcard: {_REDIRECTS}.") from None
