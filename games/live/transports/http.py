"""Finishes long-polls and Server-Sent Events on the event loop. A WebSocket gets the same text, in text frames.

Each function may raise a `Refusal` until it has begun to answer. After that, an error is a `closed` message.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec
from starlette.datastructures import Headers

from games.live.fanout.followers import Follower
from games.live.fanout.hub import get_hub
from games.live.fanout.table_followers import LongPoll, TableStream
from games.live.messages import Message
from games.tables.selectors import EventPage
from whist_service.kernel.api.connection import Connection
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal, invalid

CLOSE_TIMEOUT_SECONDS = 1.0
_LAST_EVENT_ID = "Last-Event-ID"
_SEQ = re.compile("[0-9]{1,9}")
_RECONNECT_SOON = b"retry: 1000\n\n"
_encode = msgspec.json.Encoder().encode


async def long_poll(caller: Caller, table_id: str, after: int, seconds: float, connection: Connection) -> None:
    with _closing(poll := LongPoll(caller, table_id), connection):
        await poll.open(after)
        try:
            page = await poll.page(seconds)
        except Refusal as refusal:
            if poll.ended is None or refusal.code is not Code.UNAVAILABLE:
                raise
            page = EventPage([], has_more=False)  # The server is stopping, which is no fault of the request.
    await connection.respond(200, _encode(page))


async def table_stream(caller: Caller, table_id: str, after: int, views: bool, connection: Connection) -> None:
    # A browser that reconnects by itself repeats the first URL, so the header is newer than `after`.
    last_id = Headers(scope=connection.scope).get(_LAST_EVENT_ID, "").strip()
    if last_id and not _SEQ.fullmatch(last_id):
        raise invalid(_LAST_EVENT_ID, "it must be an event's `seq`, or 0.")
    with _closing(stream := TableStream(caller, table_id, views=views), connection):
        await (stream.open(int(last_id), _LAST_EVENT_ID) if last_id else stream.open(after))
        await _send(stream, stream.batches(), connection)


async def player_stream(caller: Caller, connection: Connection) -> None:
    with _closing(stream := get_hub().follow_player(caller), connection):
        await stream.open()
        await _send(stream, stream.batches(), connection)


@contextmanager
def _closing(follower: Follower, connection: Connection) -> Iterator[None]:
    """Close the follower when the block ends, or as soon as the client disconnects."""

    async def close_on_disconnect() -> None:
        while (await connection.receive())["type"] not in ("http.disconnect", "websocket.disconnect"):
            pass
        follower.close()

    listening = asyncio.create_task(close_on_disconnect())
    try:
        yield
    finally:
        listening.cancel()
        follower.close()


async def _send(follower: Follower, batches: AsyncIterator[list[Message]], connection: Connection) -> None:
    write = await _start(connection)
    with suppress(TimeoutError):
        async with follower.timeout_after_end(CLOSE_TIMEOUT_SECONDS):
            try:
                await write(_RECONNECT_SOON)
                async for batch in batches:
                    await write(frames(batch))
            except Refusal as refusal:
                follower.end(Refusal(refusal.code, refusal.detail))
                await write(frames([("closed", refusal.problem())]), more=False)


async def _start(connection: Connection) -> Callable[..., Awaitable[None]]:
    """Begin the answer, and return the function that writes to it."""
    if not connection.is_websocket:
        await connection.start(200)
        return connection.write

    async def write(text: bytes, *, more: bool = True) -> None:
        with suppress(OSError, RuntimeError):  # The reader has just left, as `_closing` is about to learn.
            await connection.send({"type": "websocket.send", "text": text.decode()})
            if not more:
                await connection.send({"type": "websocket.close"})

    await connection.send({"type": "websocket.accept"})
    return write


def frames(batch: list[tuple[str, Any]]) -> bytes:
    return b"".join(
        [
            b"id: %d\ndata: %b\n\n" % (value.seq, _encode(value))
            if name == "event"
            else b"event: %b\ndata: %b\n\n" % (name.encode(), _encode(value))
            for name, value in batch
        ]
    )
