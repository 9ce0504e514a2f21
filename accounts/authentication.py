"""Turns an `Authorization` header into a `Caller`, for REST, GraphQL and streams alike."""

from datetime import timedelta
from functools import cache

import msgspec
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from accounts.models import Token
from accounts.tokens import digest_of
from whist_service.kernel import limits, pubsub
from whist_service.kernel.addresses import address_of
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.database import run_prepared
from whist_service.kernel.errors import Code, Refusal

CREDENTIALS_CHANNEL = "credentials"
_SERVER = Token.Kind.SERVER.value
_LAST_USE_PRECISION = timedelta(hours=1)
# Read at every request and never cached, so that a revoked token stops at once in every process.
_SELECT_TOKEN = """SELECT token.id, kind, user_id, is_active, owner.app_id, token.app_id, scopes,
        expires_at, last_used_at, retry_digest
    FROM accounts_token AS token JOIN accounts_user AS owner ON owner.id = user_id WHERE digest = %s"""


def authenticate(authorization: str, address: str = "") -> Caller:
    if not authorization:
        return Caller(address=address)
    scheme, _space, token = authorization.strip().partition(" ")
    if scheme.lower() != "bearer":
        raise _bad_token(address, "The Authorization header must read `Bearer TOKEN`.")
    digest = digest_of(token := token.strip())
    if not (rows := run_prepared(_SELECT_TOKEN, [digest])):
        raise _bad_token(address, _("The token is unknown, or was revoked."))
    token_id, kind, user_id, is_active, made_by, app_id, scopes, expires_at, last_used_at, may_refresh_again = rows[0]
    now = timezone.now()
    if expires_at is not None and expires_at <= now:
        raise _bad_token(address, _("The token has expired."))
    if not is_active:
        raise suspended()
    if may_refresh_again or now - last_used_at > _LAST_USE_PRECISION:
        # The use of a refreshed token proves that it arrived, which spends the refresh token before it.
        Token.objects.filter(digest=digest).update(last_used_at=now, retry_digest="")
    if kind == _SERVER:
        return Caller("", frozenset(), token_id, app_id, address, token, is_server=True)
    is_app_player = made_by is not None and made_by == app_id
    return Caller(user_id, _scopes(scopes), token_id, app_id or "", address, token, is_app_player=is_app_player)


class Suspended(Refusal):
    """The credential was right, but its account is suspended."""


def suspended() -> Suspended:
    return Suspended(Code.FORBIDDEN, _("This account is suspended."))


def still_valid(callers: list[Caller]) -> list[Caller]:
    """Return the callers whose tokens are still valid, for connections that outlast a request."""
    tokens = Token.objects.filter(id__in=[caller.credential_id for caller in callers], user__is_active=True)
    valid = set(tokens.exclude(expires_at__lte=timezone.now()).values_list("id", flat=True))
    return [caller for caller in callers if caller.credential_id in valid]


def announce_revocation(principal: str) -> None:
    """Have a caller's open streams checked against `still_valid`. Call it after the commit."""
    pubsub.publish(CREDENTIALS_CHANNEL, msgspec.json.encode(principal))


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Caller, None]:
        """Make `request.user` a `Caller`. A bad token fails later, where one is needed, so it can't block a login."""
        meta = request.META
        address = address_of(meta)
        try:
            return authenticate(meta.get("HTTP_AUTHORIZATION", ""), address), None
        except Refusal as refusal:
            if refusal.code is not Code.UNAUTHENTICATED:
                raise
            return Caller(address=address, token_fault=refusal.detail), None


def _bad_token(address: str, detail: str) -> Refusal:
    limits.count_address("bad tokens", address)
    return Refusal(Code.UNAUTHENTICATED, detail)


@cache
def _scopes(spelled: str) -> frozenset[Scope]:
    return frozenset(map(Scope, spelled.split()))
