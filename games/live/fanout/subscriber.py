"""The subscribing end of `kernel.pubsub`. Any message may be lost, so every listener also polls the database."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings
from redis.asyncio import ConnectionPool

from whist_service.kernel import pubsub

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_PINGS = 2
_SILENT_SECONDS = 6
_SECONDS_BEFORE_RECONNECTING = 0.5
_SECONDS_TO_SUBSCRIBE = 0.25


class Subscriber:
    """Receives what this process's own threads publish, when the service is embedded."""

    def __init__(self) -> None:
        self._handlers: dict[str, Callable[[bytes], None]] = {}

    def listen(self, channel: str, handler: Callable[[bytes], None]) -> None:
        self._handlers[channel] = handler

    def forget(self, channel: str) -> None:
        del self._handlers[channel]

    async def until_subscribed(self, channel: str) -> None:
        """Wait briefly for the subscription to a channel to take effect."""

    def connected_since(self, moment: float) -> bool:
        return True

    async def run(self) -> None:
        loop = asyncio.get_running_loop()

        def hand_over(channel: str, payload: bytes) -> None:
            if channel in self._handlers:
                loop.call_soon_threadsafe(self._dispatch, channel, payload)

        pubsub.local_listeners.append(hand_over)
        try:
            await loop.create_future()
        finally:
            pubsub.local_listeners.remove(hand_over)

    def _dispatch(self, channel: str, payload: bytes) -> None:
        try:
            if handler := self._handlers.get(channel):
                handler(payload)
        except Exception:
            log.exception("A wake-up on %s was dropped.", channel)


class RedisSubscriber(Subscriber):
    """Receives from Redis, on one connection, only the channels that this process has readers for."""

    def __init__(self) -> None:
        super().__init__()
        self._subscriptions: dict[str, asyncio.Event] = {}
        self._to_subscribe: list[str] = []
        self._wanted = asyncio.Event()
        self._up_since: float | None = None
        self._last_received = 0.0

    def listen(self, channel: str, handler: Callable[[bytes], None]) -> None:
        super().listen(channel, handler)
        if self._up_since is not None and channel not in self._subscriptions:
            self._want(channel)

    async def until_subscribed(self, channel: str) -> None:
        if (confirmed := self._subscriptions.get(channel)) and not confirmed.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_TO_SUBSCRIBE):
                    await confirmed.wait()

    def connected_since(self, moment: float) -> bool:
        return self._up_since is not None and self._up_since < moment

    async def run(self) -> None:
        pool = ConnectionPool.from_url(settings.REDIS_URL, protocol=2, socket_timeout=None, socket_connect_timeout=1)
        while True:
            connection = pool.make_connection()  # type: ignore[no-untyped-call]
            try:
                await self._listen_until_failure(connection)
            except Exception as error:
                if self._up_since is not None:
                    cause = error.exceptions[0] if isinstance(error, ExceptionGroup) else error
                    log.warning("Streams are polling the database until Redis is back: %r", cause)
            finally:
                self._up_since, self._subscriptions, self._to_subscribe = None, {}, []
                await connection.disconnect(nowait=True)
            await asyncio.sleep(_SECONDS_BEFORE_RECONNECTING)

    async def _listen_until_failure(self, connection: Any) -> None:
        async with asyncio.timeout(_SILENT_SECONDS):
            await connection.send_command("PING")
            await connection.read_response()
        self._up_since = self._last_received = time.monotonic()
        for channel in self._handlers:
            self._want(channel)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._read(connection))
            tasks.create_task(self._subscribe(connection))
            await self._keep_alive(connection)

    def _want(self, channel: str) -> None:
        self._subscriptions[channel] = asyncio.Event()
        self._to_subscribe.append(channel)
        self._wanted.set()

    async def _read(self, connection: Any) -> None:
        while True:
            kind, *parts = await connection.read_response()
            self._last_received = time.monotonic()
            if kind == b"message":
                self._dispatch(parts[0].decode(), parts[1])
            elif kind == b"subscribe" and (confirmed := self._subscriptions.get(parts[0].decode())):
                confirmed.set()

    async def _subscribe(self, connection: Any) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            channels, self._to_subscribe = self._to_subscribe, []
            if channels:
                await connection.send_command("SUBSCRIBE", *channels)

    async def _keep_alive(self, connection: Any) -> None:
        """Ping Redis until it stops answering. Unsubscribes only now and then, as a long-poll soon comes back."""
        while time.monotonic() < self._last_received + _SILENT_SECONDS:
            async with asyncio.timeout(_SILENT_SECONDS):
                if idle := self._subscriptions.keys() - self._handlers.keys():
                    for channel in idle:
                        del self._subscriptions[channel]
                    await connection.send_command("UNSUBSCRIBE", *idle)
                await connection.send_command("PING")
            await asyncio.sleep(_SECONDS_BETWEEN_PINGS)
        raise TimeoutError("Redis has stopped answering.")
