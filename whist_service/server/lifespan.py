"""What runs beside the requests in a web process, and how it stops."""

import asyncio
import multiprocessing
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from django.conf import settings
from starlette.types import ASGIApp, Receive, Scope, Send

from games.tables import outages
from whist_service.kernel import stopping
from whist_service.server import workers
from whist_service.server.observing import Observed


class Lifespan:
    def __init__(self, app: ASGIApp) -> None:
        self._app = Observed(app)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            await self._app(scope, receive, send)
            return
        await receive()
        _stop_with_the_parent()
        with _background(), _streams_ending_at_a_stop():
            await send({"type": "lifespan.startup.complete"})
            await receive()
        await send({"type": "lifespan.shutdown.complete"})


def _stop_with_the_parent() -> None:
    """Orphans of a killed `whist serve --workers N` would keep the port from its successor."""
    loop = asyncio.get_running_loop()

    def stop(sentinel: int) -> None:
        loop.remove_reader(sentinel)
        signal.raise_signal(signal.SIGTERM)

    if parent := multiprocessing.parent_process():
        loop.add_reader(parent.sentinel, stop, parent.sentinel)


@contextmanager
def _background() -> Iterator[None]:
    is_embedded = not settings.REDIS_URL
    with outages.heartbeat(is_alone=is_embedded), workers.embedded() if is_embedded else nullcontext():
        yield


@contextmanager
def _streams_ending_at_a_stop() -> Iterator[None]:
    """Uvicorn waits for every request to end before it tells of a stop, and a stream would never end."""
    loop = asyncio.get_running_loop()

    def close_streams() -> None:
        loop.call_later(0.1, close_streams)  # For those that were still being opened.
        for close in stopping.closers:
            close()

    def hear(uvicorns_handler: Any, number: int, frame: object) -> None:
        if not stopping.requested.is_set():
            stopping.requested.set()
            loop.call_soon_threadsafe(loop.call_later, settings.STOP_DELAY_SECONDS, close_streams)
        uvicorns_handler(number, frame)

    on_main_thread = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM) if on_main_thread}
    for number, handler in handlers.items():
        signal.signal(number, partial(hear, handler))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
