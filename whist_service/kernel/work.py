"""Meters the CPU time that a request uses, and makes long work give way to moves.

Python runs one thread at a time and has no priorities, so long work calls `checkpoint` every millisecond or so.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from django.db import connection

from whist_service.kernel.callers import Caller

QUICK_SECONDS = 0.025
"""The CPU time that any request may use. More is charged to its caller, and moves a read to the `costly` pool."""
_SLICE_SECONDS = 0.001
_PAUSE_SECONDS = 0.001
_MAX_PAUSES = 5


@dataclass(slots=True)
class Client:
    """Whoever sent a request, as far as that is known before its token is checked."""

    key: str
    """Their token, cookie or address."""
    has_token: bool = False
    is_moving: bool = False
    """The request holds a move, in whichever pool it runs."""
    caller: Caller | None = None
    """Set once the token has been checked."""
    free_seconds: float = QUICK_SECONDS

    @classmethod
    def of_header(cls, authorization: str, caller: Caller | None = None) -> "Client":
        """One token is one client, however its `Authorization` header is spelled."""
        return cls("".join(authorization.split()[-1:]), has_token=True, caller=caller)


@dataclass(slots=True)
class Attempt:
    """One run of a request in a thread."""

    waited: tuple[str, ...] = ()
    """The names of all that the request has waited for."""
    arrived: float = field(default_factory=time.monotonic)
    waits_for: Future[None] | None = None
    wait_seconds: float = 0
    operations: int = 0
    has_written: bool = False
    is_repeatable: bool = False
    """It is known to do no harm if run again from its start, so long as it has not written."""
    may_be_costly: bool = False
    gives_way: Callable[[], bool] = bool
    was_throttled: bool = False
    met_database_error: bool = False
    cpu_began: float = 0
    cpu_seconds: float = 0
    next_checkpoint: float = 0


class TooCostly(BaseException):
    """Ends an attempt, for the `costly` pool to run it again. Not an `Exception`, which GraphQL would catch."""


client: ContextVar[Client | None] = ContextVar("client", default=None)
attempt: ContextVar[Attempt | None] = ContextVar("attempt", default=None)


def begin(run: Attempt) -> None:
    attempt.set(run)
    run.cpu_began, run.next_checkpoint = time.thread_time(), time.monotonic() + 4 * _SLICE_SECONDS


def note_caller(caller: Caller) -> None:
    if sender := client.get():
        sender.caller = caller


def note_moving() -> None:
    if sender := client.get():
        sender.is_moving = True


def note_reading() -> None:
    if run := attempt.get():
        run.is_repeatable = True


def note_writing() -> None:
    if run := attempt.get():
        run.has_written = True


def note_throttled() -> None:
    if run := attempt.get():
        run.was_throttled = True


def is_costly() -> bool:
    return bool((run := attempt.get()) and run.may_be_costly)


def asked_at() -> float:
    """Whatever was read from the database after this moment is fresh enough for this request."""
    run = attempt.get()
    return run.arrived if run and not run.has_written and run.is_repeatable else time.monotonic()


def checkpoint() -> None:
    """Pause while moves are running. In a read that has proved costly, raises `TooCostly`."""
    if (run := attempt.get()) is None or time.monotonic() < run.next_checkpoint:
        return
    if not connection.in_atomic_block:  # A transaction may hold a lock that a move needs.
        if time.thread_time() - run.cpu_began > QUICK_SECONDS:
            declare_costly()
        for _ in range(_MAX_PAUSES):
            if not run.gives_way():
                break
            time.sleep(_PAUSE_SECONDS)
    run.next_checkpoint = time.monotonic() + _SLICE_SECONDS


def declare_costly() -> None:
    """Move this request to the `costly` pool, if it can be run again."""
    if (run := attempt.get()) and run.is_repeatable and not (run.has_written or run.may_be_costly):
        raise TooCostly


@contextmanager
def uncharged() -> Iterator[None]:
    """Mark work that is not this caller's to pay for, such as a result that many share. It stays in its pool."""
    run, began = attempt.get() or Attempt(), time.thread_time()
    before, run.may_be_costly = run.may_be_costly, True
    try:
        yield
    finally:
        run.may_be_costly = before
        run.cpu_began += time.thread_time() - began
