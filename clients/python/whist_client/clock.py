"""The server's time, which deadlines are in."""

import time
from datetime import datetime

_FORGET_AFTER_SECONDS = 600  # Two clocks drift apart.


class ServerClock:
    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()
        self._learned_at = -float("inf")

    def learn(self, server_time: datetime) -> None:
        """Note a time that the server sent. Each is late by its delay, so the one that is furthest ahead is kept."""
        now = time.monotonic()
        offset = server_time.timestamp() - now
        if offset > self._offset or now > self._learned_at + _FORGET_AFTER_SECONDS:
            self._offset, self._learned_at = offset, now

    def seconds_until(self, deadline: datetime) -> float:
        return max(0.0, deadline.timestamp() - self._offset - time.monotonic())
