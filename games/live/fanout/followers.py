"""The base class of every open stream, subscription and long-poll."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal

HEARTBEAT_SECONDS = 15.0
MAX_UNREAD = 1000
_TOO_SLOW = "This reader fell too far behind. Connect again, after the last `seq` that you have."


class Follower:
    """One open stream. Its transport pulls messages from it, so nothing is rendered for a reader who is stuck."""

    is_stream = True
    """False for a long-poll, whose end is no sign that its caller is leaving."""

    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.ended: Refusal | None = None
        self.was_too_slow = False
        self.on_end: list[Callable[[], object]] = []
        self._loop = asyncio.get_running_loop()
        self.opened_at = self._loop.time()
        self._woken = asyncio.Event()
        self._heartbeat_is_due = False
        self._timer: asyncio.TimerHandle | None = None

    def wake(self) -> None:
        self._woken.set()

    def end(self, why: Refusal) -> None:
        """End the stream and free what it holds. Its transport then tells the reader why."""
        if self.ended is None:
            self.ended = why
            if self._timer:
                self._timer.cancel()
            while self.on_end:
                self.on_end.pop()()
            self.wake()

    def close(self) -> None:
        self.end(Refusal(Code.UNAVAILABLE, "This server is stopping. Connect again.", retry_after=1))

    async def wait(self) -> None:
        """Wait until there may be something to send. Once the stream has ended, raises the reason."""
        await self._woken.wait()
        self._woken.clear()
        self._require_open()

    @asynccontextmanager
    async def timeout_after_end(self, seconds: float) -> AsyncIterator[None]:
        """Raise `TimeoutError` `seconds` after the stream ends, since a write to a stuck reader never returns."""
        async with asyncio.timeout(seconds if self.ended else None) as deadline:

            def start_timeout() -> None:
                deadline.reschedule(self._loop.time() + seconds)

            self.on_end.append(start_timeout)
            try:
                yield
            finally:
                with suppress(ValueError):
                    self.on_end.remove(start_timeout)

    def _require_open(self) -> None:
        if why := self.ended:
            # A copy: the one that is kept must not hold a traceback, which would hold this follower in a cycle.
            raise Refusal(why.code, why.detail, why.field, retry_after=why.retry_after)

    def _drop_as_too_slow(self) -> None:
        self.was_too_slow = True
        self.end(Refusal(Code.UNAVAILABLE, _TOO_SLOW, retry_after=1))

    def _schedule_heartbeat(self) -> None:
        if self._heartbeat_is_due:  # The last one has not even been taken.
            self._drop_as_too_slow()
        elif self.ended is None:
            self._heartbeat_is_due = True
            self._timer = self._loop.call_later(HEARTBEAT_SECONDS, self._schedule_heartbeat)
            self.wake()

    def _take_heartbeat(self) -> bool:
        is_due, self._heartbeat_is_due = self._heartbeat_is_due, False
        return is_due
