"""Counters for the rate limits. Processes share them through Redis, but never wait long for it."""

import threading
import time
from dataclasses import dataclass
from itertools import islice

from django.conf import settings

from whist_service.kernel.background_sender import BackgroundSender
from whist_service.kernel.pubsub import redis_client

_MAX_COUNTERS = 100_000
_MAX_WAIT_SECONDS = 0.1


@dataclass(slots=True)
class RateCounter:
    """Counts requests in a fixed time window, which starts at the first request."""

    key: str
    seconds: int
    ends_at: float
    count: int = 0
    """What Redis last said, and all that this process has counted since."""
    unshared: int = 0

    @property
    def seconds_left(self) -> float:
        return self.ends_at - time.monotonic()


class RateCounters:
    """All of this process's counters. Without Redis, or while it is down, each process counts for itself."""

    def __init__(self) -> None:
        self._by_key: dict[str, RateCounter] = {}
        self._lock = threading.Lock()
        self._sender = BackgroundSender("limits", self._share)
        self._redis_is_responsive = True

    def add(self, key: str, seconds: int, amount: int, *, slack: int = 0) -> RateCounter:
        """Add to a counter. With `slack`, Redis is updated only when that much has gathered, and is not waited for."""
        with self._lock:
            counter = self._open(key, seconds)
            is_first = counter.count == 0
            counter.count += amount
            counter.unshared += amount
        if settings.REDIS_URL and (is_first or abs(counter.unshared) >= slack):
            shared = threading.Event()
            self._sender.send((counter, shared))
            if not slack and self._redis_is_responsive and not shared.wait(_MAX_WAIT_SECONDS):
                self._redis_is_responsive = False
        return counter

    def peek(self, key: str) -> RateCounter | None:
        """What this process knows, without asking Redis."""
        counter = self._by_key.get(key)
        return counter if counter and counter.seconds_left > 0 else None

    def _open(self, key: str, seconds: int) -> RateCounter:
        counter = self._by_key.get(key)
        if counter is None or counter.seconds_left <= 0:
            if len(self._by_key) >= _MAX_COUNTERS:
                self._make_room()
            counter = self._by_key[key] = RateCounter(key, seconds, time.monotonic() + seconds)
        return counter

    def _make_room(self) -> None:
        newest_first = (item for item in reversed(self._by_key.items()) if item[1].seconds_left > 0)
        self._by_key = dict(reversed(list(islice(newest_first, _MAX_COUNTERS // 2))))

    def _share(self, messages: list[tuple[RateCounter, threading.Event]]) -> None:
        sending = list({id(counter): (counter, counter.unshared) for counter, _ in messages}.values())
        pipeline = redis_client().pipeline(transaction=True)
        for counter, amount in sending:
            pipeline.set(counter.key, 0, nx=True, ex=counter.seconds)
            pipeline.incrby(counter.key, amount)
            pipeline.pttl(counter.key)
        answers = pipeline.execute()
        with self._lock:
            for (counter, amount), total, milliseconds in zip(sending, answers[1::3], answers[2::3], strict=True):
                counter.unshared -= amount
                counter.count = total + counter.unshared
                counter.ends_at = time.monotonic() + milliseconds / 1000
        self._redis_is_responsive = True
        for _, shared in messages:
            shared.set()
