"""Shares a pool's threads among clients: whoever has lately used the least CPU time goes first."""

import asyncio
import heapq
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

_SETBACK = 20
"""A millisecond of CPU time puts a client's next request behind those that arrive in the next 20."""
_RESTED_WITHIN_SECONDS = 0.1
_MIN_SHARES_TO_PRUNE = 1000


@dataclass(slots=True, eq=False)
class Share:
    """One client's requests in one pool."""

    max_running: int
    running: int = 0
    waiting: deque[asyncio.Future[None]] = field(default_factory=deque)
    turn: float = 0
    """The time at which its next request counts as having arrived."""
    is_in_line: bool = False
    throttled_in_a_row: int = 0

    @property
    def is_rested(self) -> bool:
        """Whether its next request would wait for nothing of its own making."""
        return not (self.running or self.waiting) and self.turn < time.monotonic() + _RESTED_WITHIN_SECONDS


class FairQueue:
    """Use it only on the event loop. `capacity` says how many requests may run now."""

    def __init__(self, capacity: Callable[[], int], max_setback_seconds: float) -> None:
        self._capacity, self._max_setback = capacity, max_setback_seconds
        self._shares: dict[str, Share] = {}
        self._line: list[tuple[float, int, Share]] = []
        self._arrivals = count()
        self._running = self._waiting = 0
        self._prune_at = _MIN_SHARES_TO_PRUNE

    @property
    def has_line(self) -> bool:
        return bool(self._line)

    @property
    def size(self) -> int:
        """How many requests are waiting or running."""
        return self._waiting + self._running

    def share_of(self, key: str, max_running: int) -> Share:
        if (share := self._shares.get(key)) is None:
            if len(self._shares) >= self._prune_at:
                self._prune()
            share = self._shares[key] = Share(max_running)
        return share

    def longest(self) -> Share:
        return max(self._shares.values(), key=lambda share: len(share.waiting))

    async def enter(self, share: Share, timeout: float) -> None:
        """Wait until a request may run, or raise `TimeoutError`. After it has run, call `leave`."""
        share.waiting.append(ticket := asyncio.get_running_loop().create_future())
        self._line_up(share)
        self._admit()
        if ticket.done():
            return
        self._waiting += 1
        try:
            async with asyncio.timeout(timeout):
                await ticket
        except BaseException:
            if ticket in share.waiting:
                share.waiting.remove(ticket)
            elif not ticket.cancelled() and not ticket.exception():  # It was let in at that very moment.
                self.leave(share, 0)
            raise
        finally:
            self._waiting -= 1

    def leave(self, share: Share, cpu_seconds: float) -> None:
        now = time.monotonic()
        share.turn = min(max(share.turn, now) + cpu_seconds * _SETBACK, now + self._max_setback)
        share.running -= 1
        self._running -= 1
        self._line_up(share)
        self._admit()

    def _line_up(self, share: Share) -> None:
        if share.waiting and share.running < share.max_running and not share.is_in_line:
            share.is_in_line = True
            heapq.heappush(self._line, (max(share.turn, time.monotonic()), next(self._arrivals), share))

    def _admit(self) -> None:
        while self._line and self._running < self._capacity():
            share = heapq.heappop(self._line)[-1]
            share.is_in_line = False
            if share.waiting and not (ticket := share.waiting.popleft()).done():
                share.running += 1
                self._running += 1
                ticket.set_result(None)
            self._line_up(share)

    def _prune(self) -> None:
        now = time.monotonic()
        self._shares = {
            key: share for key, share in self._shares.items() if share.running or share.waiting or share.turn > now
        }
        self._prune_at = max(_MIN_SHARES_TO_PRUNE, 2 * len(self._shares))
