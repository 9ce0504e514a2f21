"""One open stream, whatever it follows and however it is sent."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal

HEARTBEAT_SECONDS = 15.0
MAX_UNREAD = 1000
_TOO_SLOW = "This reader fell too far behind. Connect again, after the last `seq` that you have."


class Follower:
    """Its transport pulls from it, so nothing is rendered for a reader who is not reading."""

    is_stream = True
    """False for a long-poll, whose end is no sign that its caller is leaving."""

    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.ended: Refusal | None = None
        self.was_too_slow = False
        self.on_end: list[Callable[[], object]] = []
        self._loop = asyncio.get_running_loop()
        self.opened_at = self._loop.time()
        self._news = asyncio.Event()
        self._heartbeat_is_due = False
        self._timer: asyncio.TimerHandle | None = None

    def wake(self) -> None:
        self._news.set()

    def end(self, why: Refusal) -> None:
        """Free all that it holds. Its transport then tells the reader why, if the reader still listens."""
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
        """Until there may be something to send. Raises why the stream has ended, once it has."""
        await self._news.wait()
        self._news.clear()
        self._require_open()

    @asynccontextmanager
    async def timeout_after_end(self, seconds: float) -> AsyncIterator[None]:
        """A write to a reader who has stopped reading never returns. This raises `TimeoutError` in its place."""
        async with asyncio.timeout(seconds if self.ended else None) as deadline:

            def hurry() -> None:
                deadline.reschedule(self._loop.time() + seconds)

            self.on_end.append(hurry)
            try:
                yield
            finally:
                with suppress(ValueError):
                    self.on_end.remove(hurry)

    def _require_open(self) -> None:
        if why := self.ended:
            # A copy: the one that is kept must not hold a traceback, which would hold this follower in a cycle.
            raise Refusal(why.code, why.detail, why.field, retry_after=why.retry_after)

    def _drop_as_too_slow(self) -> None:
        self.was_too_slow = True
        self.end(Refusal(Code.UNAVAILABLE, _TOO_SLOW, retry_after=1))

    def _beat(self) -> None:
        if self._heartbeat_is_due:  # The last one has not even been taken.
            self._drop_as_too_slow()
        elif self.ended is None:
            self._heartbeat_is_due = True
            self._timer = self._loop.call_later(HEARTBEAT_SECONDS, self._beat)
            self.wake()

    def _take_heartbeat(self) -> bool:
        is_due, self._heartbeat_is_due = self._heartbeat_is_due, False
        return is_due
