"""Sends to Redis from a background thread, so that a slow or absent Redis never slows a request."""

import atexit
import logging
import queue
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from whist_service.kernel import metrics
from whist_service.kernel.throttled_log import ThrottledLog

log = logging.getLogger(__name__)
Message = TypeVar("Message")

_MAX_WAITING = 20_000
_MAX_BATCH_SIZE = 200


class BackgroundSender(Generic[Message]):
    """Passes messages to `deliver` in batches. A batch that fails is dropped, since the database has the truth."""

    def __init__(self, name: str, deliver: Callable[[list[Message]], None]) -> None:
        self._name, self._deliver = name, deliver
        self._waiting: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None
        self._starting = threading.Lock()
        self._dropped = metrics.dropped_messages.labels(name)
        self._failures = ThrottledLog(log, logging.WARNING)

    def send(self, message: Message) -> None:
        if self._thread is None:
            self._start()
        if self._waiting.qsize() < _MAX_WAITING:
            self._waiting.put(message)
        else:
            self._dropped.inc()

    def _start(self) -> None:
        with self._starting:
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name=self._name, daemon=True)
                self._thread.start()
                atexit.register(self._finish, self._thread)

    def _finish(self, thread: threading.Thread) -> None:
        self._waiting.put(None)
        thread.join(timeout=2)

    def _run(self) -> None:
        while True:
            batch = [self._waiting.get()]
            while len(batch) < _MAX_BATCH_SIZE and not self._waiting.empty():
                batch.append(self._waiting.get())
            messages = [message for message in batch if message is not None]
            try:
                self._deliver(messages)
            except Exception as error:
                self._dropped.inc(len(messages))
                self._failures.write(f"{self._name} is dropping messages: {error}")
            if len(messages) < len(batch):
                return
