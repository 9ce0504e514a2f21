"""The errors that a caller can get."""

import logging
import time
from collections import deque
from enum import StrEnum
from http import HTTPStatus
from typing import Annotated

from django.db import IntegrityError, InterfaceError, InternalError, OperationalError
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from msgspec import Meta, Struct

from whist_service.kernel.throttled_log import ThrottledLog

PROBLEM_JSON = "application/problem+json"
# Python 3.13 renamed these two, and the OpenAPI document must not depend on the version.
_TITLES = {413: "Request Entity Too Large", 422: "Unprocessable Entity"}
_database_errors = ThrottledLog(logging.getLogger(__name__), logging.ERROR)
# PostgreSQL's SQLSTATEs, and SQLite's names.
_READ_ONLY = "25006"
_CANT_WRITE = ("53100", "58030", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")
_MISSING_ROW = ("23503", "SQLITE_CONSTRAINT_FOREIGNKEY")

write_failures: deque[tuple[float, str]] = deque(maxlen=1)
"""When this process last found the database's disk full or faulty, and what it was told."""


class Code(StrEnum):
    """The stable name of an error."""

    status: int
    meaning: str

    def __new__(cls, name: str, status: int = 0, meaning: str = "") -> "Code":
        member = str.__new__(cls, name)
        member._value_, member.status, member.meaning = name, status, meaning
        return member

    INVALID = "invalid", 400, "An input is missing, unknown or not allowed."
    UNAUTHENTICATED = "unauthenticated", 401, "The token or other credential is missing, wrong or no longer valid."
    NOT_SEATED = "not_seated", 403, "You have no seat at this table."
    FORBIDDEN = "forbidden", 403, "This token or this account may not do that."
    NOT_FOUND = "not_found", 404, "It does not exist, or you may not know of it."
    METHOD_NOT_ALLOWED = "method_not_allowed", 405, "The route does not take this method."
    REQUEST_TIMEOUT = "request_timeout", 408, "The body stopped arriving, or came too slowly. Send the request again."
    STALE_TURN = "stale_turn", 409, "The `turn` that was named is not open to this move."
    NOT_YOUR_TURN = "not_your_turn", 409, "Another seat is to move."
    WRONG_PHASE = "wrong_phase", 409, "That can't be done at this stage."
    SEAT_TAKEN = "seat_taken", 409, "Someone else has that seat."
    TABLE_FULL = "table_full", 409, "All four seats are taken."
    ALREADY_SEATED = "already_seated", 409, "The player has a seat or an entry already."
    NO_TABLE_TALK = "no_table_talk", 409, "That must wait until the game is over."
    CONFLICT = "conflict", 409, "It clashes with what is stored, or with another request."
    TOO_LARGE = "too_large", 413, "The body, or a value in it, is over its limit."
    CARD_NOT_HELD = "card_not_held", 422, "You don't hold that card."
    MUST_FOLLOW_SUIT = "must_follow_suit", 422, "You must play a card of the suit that was led."
    IDEMPOTENCY_KEY_REUSED = "idempotency_key_reused", 422, "This key was used for a different request."
    RATE_LIMITED = "rate_limited", 429, "Too many requests. Wait, and then send it again."
    INTERNAL = "internal", 500, gettext_noop("The service failed, and has logged why.")
    UNAVAILABLE = "unavailable", 503, "The service is busy or stopping. Send the request again."


class Problem(Struct, frozen=True, omit_defaults=True):
    """An error, as an RFC 9457 problem document. A request that gets one has changed nothing."""

    type: str
    title: str
    status: int
    code: Code
    detail: str
    field: Annotated[str, Meta(description="The input at fault, such as `rules.target`.")] | None = None


class Refusal(Exception):
    """An error that the caller is told about: their mistake, or a transient outage. Any other exception is a bug."""

    def __init__(
        self, code: Code, detail: str | Promise, field: str | None = None, *, retry_after: int | None = None
    ) -> None:
        self.code, self.detail, self.field, self.retry_after = code, str(detail), field, retry_after
        super().__init__(self.detail)

    def problem(self) -> Problem:
        status = self.code.status
        title = _TITLES.get(status) or HTTPStatus(status).phrase
        return Problem("about:blank", title, status, self.code, self.detail, self.field)

    def headers(self) -> dict[str, str]:
        headers = {"Content-Type": PROBLEM_JSON}
        if self.retry_after is not None:
            headers["Retry-After"] = str(self.retry_after)
        if self.code is Code.UNAUTHENTICATED:
            headers["WWW-Authenticate"] = "Bearer"
        return headers


def invalid(field: str, cause: str | Promise) -> Refusal:
    return Refusal(Code.INVALID, f"{field}: {cause}", field)


def refusal_for(error: BaseException) -> Refusal | None:
    """Translate an exception into what the caller is told, or None for a bug. Logs the cause of a database error."""
    if isinstance(error, Refusal):
        return error
    cause = _name_of(error.__cause__)
    if isinstance(error, OperationalError | InterfaceError) or (
        isinstance(error, InternalError) and cause == _READ_ONLY
    ):
        if cause.startswith(_CANT_WRITE):
            write_failures.append((time.monotonic(), str(error)))
        _database_errors.write(f"The database failed: {type(error).__name__}: {error}")
        return Refusal(
            Code.UNAVAILABLE, _("The database is not answering, or has failed. Send the request again."), retry_after=1
        )
    if isinstance(error, IntegrityError) and cause in _MISSING_ROW:
        return Refusal(Code.CONFLICT, _("An account, or something else that this names, has just been deleted."))
    return None


def _name_of(cause: BaseException | None) -> str:
    return getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", None) or ""


def internal_error() -> Refusal:
    return Refusal(Code.INTERNAL, _(Code.INTERNAL.meaning))
