"""Registering and changing third parties' OAuth apps."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from oauth2_provider.validators import AllowedURIValidator

from accounts import fields, tokens
from accounts.models import RegisteredApp, Token, User
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal, invalid

MAX_APPS = 25
WHICH_ID = "It is the app's `id`, not its `client_id`"
_EDITABLE = ("name", "redirect_uris", "website", "keeps_to_itself", "avatar_hosts")
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_REDIRECTS = "https, http on loopback, or the app's own scheme, such as com.example.app:/done"
# The toolkit wants a real host after `//`. Expo puts nothing there, or the name of a screen.
_OWN_SCHEME = re.compile(r"[^:]+://[\w.~-]*([/?].*)?")
_NOT_AN_APP = ("about", "blob", "data", "file", "ftp", "intent", "javascript", "mailto", "vbscript", "ws", "wss")


def apps_of(user_id: str) -> QuerySet[RegisteredApp]:
    apps: QuerySet[RegisteredApp] = RegisteredApp.objects.filter(user_id=user_id)
    return apps


def owned_app(caller: Caller, app_id: str) -> RegisteredApp:
    if (app := apps_of(caller.user_id).filter(pk=app_id).first()) is None:
        raise Refusal(Code.NOT_FOUND, f"You have registered no app with this id. {WHICH_ID}.")
    return app


def authorised_apps(user_ids: Iterable[str], scope: Scope = Scope.READ) -> set[tuple[str, str]]:
    """Returns (user id, app id) for each app that made one of these users, or to which they have granted `scope`."""
    users = User.objects.filter(id__in=(ids := list(user_ids)), is_active=True)
    grants = Token.objects.filter(user_id__in=ids, user__is_active=True, granted_scopes__contains=scope.value)
    made = users.filter(app__isnull=False).values_list("id", "app_id")
    return set(grants.filter(app__isnull=False).values_list("user_id", "app_id").union(made))


def app_of_client(client_id: str) -> RegisteredApp:
    """Finds an app by its `client_id`, unless its developer is suspended."""
    app: RegisteredApp | None = RegisteredApp.objects.filter(client_id=client_id, user__is_active=True).first()
    if app is None:
        raise invalid("client_id", "no app has it, or its developer is suspended. It is not the app's `id`.")
    return app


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


def update(
    *,
    app: RegisteredApp,
    name: str | None,
    redirect_uris: Sequence[str] | None,
    website: str | None,
    keeps_to_itself: bool | None = None,
    avatar_hosts: Sequence[str] | None = None,
) -> None:
    if name is not None:
        app.name = fields.name(name)
    if redirect_uris is not None:
        checked = (fields.validated(_check_redirect, uri, f"redirect_uris[{n}]") for n, uri in enumerate(redirect_uris))
        app.redirect_uris = " ".join(dict.fromkeys(checked))
    if website is not None:
        app.website = website and fields.validated(URLValidator(["https", "http"]), website, "website")
    if keeps_to_itself is not None:
        app.keeps_to_itself = keeps_to_itself
    if avatar_hosts is not None:
        hosts = (
            fields.validated(_check_host, host.lower(), f"avatar_hosts[{n}]") for n, host in enumerate(avatar_hosts)
        )
        app.avatar_hosts = list(dict.fromkeys(hosts))
    app.save(update_fields=None if app._state.adding else [*_EDITABLE, "updated"])


@transaction.atomic
def set_trusted(*, app: RegisteredApp, trusted: bool) -> None:
    """Lets an app's server act, or stops it at once. The app's players keep their tokens."""
    if trusted and app.client_type != RegisteredApp.CLIENT_CONFIDENTIAL:
        detail = _("%(name)s is a public app, which has no secret. Change its `client_type`.")
        raise Refusal(Code.CONFLICT, detail % {"name": app.name})
    app.is_trusted = trusted
    app.save(update_fields=["is_trusted", "updated"])
    if not trusted:
        app.tokens.filter(kind=Token.Kind.SERVER).delete()


@transaction.atomic
def set_client_type(*, app: RegisteredApp, client_type: str) -> str | None:
    """Returns the secret of an app that has just become confidential."""
    if client_type == app.client_type:
        return None
    app.client_type, app.client_secret = client_type, ""
    app.save(update_fields=["client_type", "client_secret", "updated"])
    set_trusted(app=app, trusted=False)
    return renew_secret(app=app) if client_type == RegisteredApp.CLIENT_CONFIDENTIAL else None


@transaction.atomic
def renew_secret(*, app: RegisteredApp) -> str:
    """Replaces the secret. The old one may have leaked, so the server's tokens are revoked too."""
    if app.client_type != RegisteredApp.CLIENT_CONFIDENTIAL:
        raise Refusal(Code.CONFLICT, "A public app has no secret.")
    app.client_secret = tokens.digest_of(secret := tokens.new_secret())
    app.save(update_fields=["client_secret", "updated"])
    app.tokens.filter(kind=Token.Kind.SERVER).delete()
    return secret


def _check_host(host: str) -> None:
    if not settings.AVATAR_HOST_PATTERN.fullmatch(host):
        raise ValidationError(
            "it must be a host name, such as cdn.example.com, or .example.com for all its subdomains."
        )


def _check_redirect(uri: str) -> None:
    try:
        parts = urlsplit(uri)
        _port = parts.port
    except ValueError:
        raise ValidationError("it is not a URI.") from None
    if not parts.scheme or parts.scheme in _NOT_AN_APP or (parts.scheme == "http" and parts.hostname not in _LOOPBACK):
        raise ValidationError(f"use {_REDIRECTS}.")
    if not (uri.isascii() and uri.isprintable()) or " " in uri or "#" in uri or "@" in parts.netloc:
        raise ValidationError("it may hold only ASCII, and no space, fragment or password.")
    if parts.scheme not in ("http", "https") and _OWN_SCHEME.fullmatch(uri):
        return
    try:
        AllowedURIValidator([parts.scheme], "redirect", allow_path=True, allow_query=True)(uri)
    except ValidationError:
        raise ValidationError(f"it must be a whole URI, with no wildcard: {_REDIRECTS}.") from None
