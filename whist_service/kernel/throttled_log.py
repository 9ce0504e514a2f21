"""Logs a failure that repeats many times a second, as in an outage, only now and then."""

import logging
import time

_WINDOW_SECONDS = 10
_MAX_LINES_PER_WINDOW = 10


class ThrottledLog:
    """Writes each distinct line once in ten seconds."""

    def __init__(self, logger: logging.Logger, level: int) -> None:
        self._logger, self._level = logger, level
        self._written: set[str] = set()
        self._window_ends = 0.0

    def write(self, line: str) -> None:
        if (now := time.monotonic()) >= self._window_ends:
            self._written, self._window_ends = set(), now + _WINDOW_SECONDS
        if line not in self._written and len(self._written) < _MAX_LINES_PER_WINDOW:
            self._written.add(line)
            self._logger.log(self._level, "%s", line)
