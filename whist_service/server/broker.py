"""Celery's transport for Redis, made to outlast a Redis that is full or has become a replica."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from kombu.transport import redis as transport
from redis.exceptions import OutOfMemoryError, ReadOnlyError


class Channel(transport.Channel):
    def _queue_bind(self, *args: Any) -> None:
        # Jobs go straight to their queues. A worker that starts without its bindings can empty those.
        with suppress(OutOfMemoryError):
            super()._queue_bind(*args)  # type: ignore[misc]

    @contextmanager
    def conn_or_acquire(self, client: Any = None) -> Iterator[Any]:
        with super().conn_or_acquire(client) as acquired:
            try:
                yield acquired
            except ReadOnlyError:  # After a failover, only a new connection reaches the new primary.
                acquired.connection_pool.disconnect()
                raise


class Transport(transport.Transport):
    Channel = Channel
