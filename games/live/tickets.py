"""A short-lived stand-in for a token, for a browser's EventSource, which can send no header."""

from datetime import datetime, timedelta

import msgspec
from django.core import signing
from django.utils import timezone
from msgspec import Struct
from msgspec.structs import replace
from rest_framework.request import Request

from accounts.authentication import BearerAuthentication, still_valid
from whist_service.kernel.addresses import address_of
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal

LIFETIME = timedelta(seconds=60)
_SALT = "games.live.tickets"


class StreamTicket(Struct, frozen=True):
    """A ticket opens the caller's streams and nothing else. A stream stays open after its ticket expires."""

    ticket: str
    expires_at: datetime


class TicketAuthentication(BearerAuthentication):
    """Accepts `?ticket=` from a request that has no Authorization header."""

    def authenticate(self, request: Request) -> tuple[Caller, None]:
        ticket = request.query_params.get("ticket") if request.method in ("GET", "HEAD") else None
        if ticket and not request.META.get("HTTP_AUTHORIZATION"):
            return redeem(ticket, address_of(request.META)), None
        return super().authenticate(request)


def issue(caller: Caller) -> StreamTicket:
    holder = replace(caller, scopes=frozenset({Scope.READ}), address="", token="")
    return StreamTicket(signing.dumps(msgspec.to_builtins(holder), salt=_SALT), timezone.now() + LIFETIME)


def redeem(ticket: str, address: str) -> Caller:
    try:
        holder = msgspec.convert(signing.loads(ticket, salt=_SALT, max_age=LIFETIME), Caller)
    except signing.BadSignature:
        detail = "The ticket is not valid, or has expired. POST /api/v1/stream-tickets gives a new one."
        raise Refusal(Code.UNAUTHENTICATED, detail) from None
    if not still_valid([holder]):
        raise Refusal(Code.UNAUTHENTICATED, "The token behind this ticket was revoked.")
    return replace(holder, address=address)
