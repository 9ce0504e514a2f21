"""Pub/sub between processes: through Redis, or in memory when embedded. Any message may be lost."""

from collections.abc import Callable
from functools import cache
from typing import Any

import redis
from django.conf import settings

from whist_service.kernel.background_sender import BackgroundSender

Message = tuple[str, bytes]

local_listeners: list[Callable[[str, bytes], None]] = []
"""Embedded, each is called with every message, on the publisher's thread."""


def publish(channel: str, payload: bytes) -> None:
    """Send a message to a channel's subscribers. This never blocks and never fails."""
    if settings.REDIS_URL:
        _sender.send((channel, payload))
    else:
        for listener in local_listeners:
            listener(channel, payload)


@cache
def redis_client() -> redis.Redis:
    """This process's client, which gives up quickly."""
    return redis.Redis.from_url(settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1)


def redis_takes_writes() -> bool:
    """False if Redis is down, full or a replica. A ping would succeed in the last two cases."""
    try:
        return bool(redis_client().set("whist:writable", 1, ex=60))
    except redis.RedisError:
        redis_client().connection_pool.disconnect(inuse_connections=False)  # A new one may find the primary.
        return False


@cache
def _connection() -> Any:
    """The sender thread's own connection. A pipeline from the pool would cost twice as much at every move."""
    return redis_client().connection_pool.make_connection()


def _deliver(messages: list[Message]) -> None:
    try:
        _send(messages)
    except redis.ConnectionError:  # Redis may have restarted since the last message.
        _send(messages)


def _send(messages: list[Message]) -> None:
    connection = _connection()
    try:
        connection.send_packed_command(connection.pack_commands([("PUBLISH", *message) for message in messages]))
        for _ in messages:
            connection.read_response()
    except redis.RedisError:
        connection.disconnect()  # Answers may be left unread.
        raise


_sender = BackgroundSender("pubsub", _deliver)
