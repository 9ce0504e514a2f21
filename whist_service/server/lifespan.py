"""Starts and stops what runs beside the requests in a web process."""

import asyncio
import multiprocessing
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from django.conf import settings
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.server import HANDLED_SIGNALS

from games.live.fanout.hub import get_hub
from whist_service.kernel import stopping
from whist_service.server import database, watchdog, workers
from whist_service.server.heartbeat import heartbeat

_SWITCH_SECONDS = 0.001
"""A move needs the GIL some ten times. Beside a busy thread it waits this long for each, and the default is 5 ms."""


class Lifespan:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            await self._app(scope, receive, send)
            return
        await receive()
        _stop_with_the_parent()
        get_hub()  # It stores presence even while no stream is open.
        database.require_primary()
        watchdog.start()
        sys.setswitchinterval(_SWITCH_SECONDS)
        async with heartbeat.running():
            with nullcontext() if settings.REDIS_URL else workers.embedded(), _closing_streams_on_signal():
                await send({"type": "lifespan.startup.complete"})
                await receive()
        await send({"type": "lifespan.shutdown.complete"})


def _stop_with_the_parent() -> None:
    """Stop when `whist serve --workers N` is killed, or its orphans would keep the port."""
    loop = asyncio.get_running_loop()

    def stop(sentinel: int) -> None:
        loop.remove_reader(sentinel)
        signal.raise_signal(signal.SIGTERM)

    if parent := multiprocessing.parent_process():
        loop.add_reader(parent.sentinel, stop, parent.sentinel)


@contextmanager
def _closing_streams_on_signal() -> Iterator[None]:
    """Close streams at a signal to stop. Uvicorn waits for every request to end, and a stream never would."""
    loop = asyncio.get_running_loop()

    def close_streams() -> None:
        loop.call_later(0.1, close_streams)
        for close in stopping.closers:
            close()

    def on_signal(uvicorns_handler: Any, number: int, frame: object) -> None:
        if not stopping.requested.is_set():
            stopping.requested.set()
            loop.call_soon_threadsafe(loop.call_later, settings.STOP_DELAY_SECONDS, close_streams)
        uvicorns_handler(number, frame)

    on_main_thread = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in HANDLED_SIGNALS if on_main_thread}
    for number, handler in handlers.items():
        signal.signal(number, partial(on_signal, handler))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
