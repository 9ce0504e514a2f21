"""How one attempt at a delivery ended."""

from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import NamedTuple

from django.utils import timezone
from msgspec import Struct


class Verdict(Enum):
    DELIVERED = auto()
    TRY_AGAIN = auto()
    REJECTED = auto()
    """The receiver will never accept this message."""
    GONE = auto()
    """The destination no longer exists."""


class Result(NamedTuple):
    verdict: Verdict
    status: int | None = None
    error: str = ""
    retry_after: float = 0


class DeliveryAttempt(Struct, frozen=True):
    """One attempt to send a message. `status` is the HTTP status of the response, if there was one."""

    at: datetime
    milliseconds: int
    status: int | None
    error: str | None


def seconds_to_wait(retry_after: str) -> float:
    """Reads a `Retry-After` header, which is a number or a date."""
    with suppress(ValueError, TypeError, OverflowError):
        if retry_after.isdecimal():
            return float(retry_after)
        return max(0, (parsedate_to_datetime(retry_after) - timezone.now()).total_seconds())
    return 0
