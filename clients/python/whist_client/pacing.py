"""How long to wait before a request, and before its retry."""

import random
import threading
from collections.abc import Iterator

_BURST_SHARE, _STEADY_SHARE = 0.1, 0.88
_FIRST_PAUSE, _MAX_PAUSE = 0.25, 8.0


class Throttle:
    """Spreads requests out, so that no minute holds more than the limit.

    The service counts in fixed minutes. A bot that spent its count early would then be refused at every table
    for the rest of that minute, which is longer than a turn's clock.
    """

    def __init__(self, per_minute: int) -> None:
        if per_minute < 1:
            raise ValueError("requests_per_minute must be at least 1, or None for no limit.")
        self._interval = 60 / (per_minute * _STEADY_SHARE)
        self._burst_seconds = self._interval * per_minute * _BURST_SHARE
        self._next = -float("inf")
        self._lock = threading.Lock()

    def reserve(self, now: float) -> float:
        """Take the next place in line, and return the seconds until it comes."""
        with self._lock:
            at = max(self._next, now - self._burst_seconds)
            self._next = at + self._interval
        return max(0.0, at - now)


def backoff() -> Iterator[float]:
    pause = _FIRST_PAUSE
    while True:
        yield pause * random.uniform(0.5, 1)
        pause = min(2 * pause, _MAX_PAUSE)
