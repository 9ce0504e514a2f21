"""Whether this process has kept players waiting, for the heartbeat to report. Use it only on the event loop."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

LATE_SECONDS = 2


class Delays:
    def __init__(self) -> None:
        self.is_outage = False
        """Players are owed their clocks. Whoever reads this clears it."""
        self._unanswered: dict[object, float] = {}

    @property
    def longest_unanswered(self) -> float:
        """For how many seconds the oldest move has been waiting or running."""
        now = time.monotonic()
        return now - next(iter(self._unanswered.values()), now)

    def note_wait(self, seconds: float) -> None:
        self.is_outage |= seconds > LATE_SECONDS

    @contextmanager
    def answering_a_move(self) -> Iterator[None]:
        self._unanswered[key := object()] = time.monotonic()
        try:
            yield
        finally:
            self.note_wait(time.monotonic() - self._unanswered.pop(key))


delays = Delays()
