"""A few threads with lasting connections, behind a queue that sheds what it can't serve in time."""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Generic, TypeVar

from whist_service.kernel import metrics
from whist_service.kernel.errors import Code, Refusal

Result = TypeVar("Result")

MAX_WAITING = 1000
_BYTES_OF_ONE_PLACE = 256 * 1024


class Threads:
    """Work has `patience` seconds to begin. What has begun by then has `overtime` more, or all that it needs."""

    def __init__(self, name: str, count: int, *, patience: float, overtime: float | None = None) -> None:
        self.name, self.patience, self.overtime = name, patience, overtime
        self.overrunning: set[Future[Any]] = set()
        self._count, self._executor = count, ThreadPoolExecutor(count, thread_name_prefix=name)
        self._places_taken = 0

    async def run(self, function: Callable[..., Result], *args: Any, size: int = 0) -> Result:
        """A large body takes several places in the queue, which bounds its memory."""
        if len(self.overrunning) >= self._count:  # As when the database has gone silent.
            raise self.shed("The service is not keeping up. Send the request again.")
        if self._places_taken >= MAX_WAITING:
            raise self.shed()
        places = 1 + size // _BYTES_OF_ONE_PLACE
        self._places_taken += places
        try:
            return await _Wait(self, self._executor.submit(contextvars.copy_context().run, function, *args)).outcome
        finally:
            self._places_taken -= places

    def shed(self, detail: str = "The service is overloaded. Send the request again.") -> Refusal:
        metrics.shed_requests.labels(self.name).inc()
        return Refusal(Code.UNAVAILABLE, detail, retry_after=1)


class _Wait(Generic[Result]):
    def __init__(self, threads: Threads, work: Future[Result]) -> None:
        self._threads, self._work, self._loop = threads, work, asyncio.get_running_loop()
        self.outcome: asyncio.Future[Result] = self._loop.create_future()
        self._timer = self._loop.call_later(threads.patience, self._lose_patience)
        work.add_done_callback(self._wake_loop)

    def _wake_loop(self, _: object) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._finish)

    def _finish(self) -> None:
        self._timer.cancel()
        self._threads.overrunning.discard(self._work)
        if self.outcome.done():
            return
        if error := self._threads.shed() if self._work.cancelled() else self._work.exception():
            self.outcome.set_exception(error)
        else:
            self.outcome.set_result(self._work.result())

    def _lose_patience(self) -> None:
        if not self._work.cancel() and self._threads.overtime is not None:
            self._timer = self._loop.call_later(self._threads.overtime, self._give_up)

    def _give_up(self) -> None:
        if not (self._work.done() or self.outcome.done()):
            self._threads.overrunning.add(self._work)
            detail = "This is taking too long, and may yet be done. Send it again with its `turn` or Idempotency-Key."
            self.outcome.set_exception(self._threads.shed(detail))
