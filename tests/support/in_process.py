"""The service inside the test's own process."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import wraps

import httpx
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, connections

from whist_service.server.handlers import ApiHandler

_handler = ApiHandler()


def in_process_api(environ, start_response):
    """The API as a WSGI application that runs inside the test's own transaction."""
    # Django's test client connects these again after each request, and they would close the test's connection.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    return _handler(environ, start_response)


def run_async(coroutine):
    with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop on this one.
        return thread.submit(asyncio.run, coroutine).result()


def on_a_loop(test):
    """Lets a test be a coroutine."""

    async def run(fixtures):
        try:
            await test(**fixtures)
        finally:
            connections.close_all()

    return wraps(test)(lambda **fixtures: run_async(run(fixtures)))


def http_client(app):
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://testserver")


@asynccontextmanager
async def occupied(pool, size=0):
    """Keep one of a pool's threads busy. Yields the task that waits for it."""
    begun, gate = threading.Event(), threading.Event()
    task = asyncio.create_task(pool.run(lambda: begun.set() or gate.wait(), size=size))
    try:
        await asyncio.to_thread(begun.wait, 30)
        yield task
    finally:
        gate.set()
        await asyncio.wait([task])


class Socket:
    """A WebSocket to an ASGI application."""

    def __init__(self, app, path="/graphql", headers=()):
        self._sent, self._received = asyncio.Queue(), asyncio.Queue()
        scope = {"type": "websocket", "path": path, "query_string": b"", "headers": list(headers)}
        scope["subprotocols"] = ["graphql-transport-ws"]
        self._sent.put_nowait({"type": "websocket.connect"})
        self._serving = asyncio.create_task(app(scope, self._sent.get, self._received.put))

    async def receive(self):
        return await asyncio.wait_for(self._received.get(), 30)

    async def sign_in(self, player):
        assert (await self.receive())["type"] == "websocket.accept"
        assert await self.ask(type="connection_init", payload=player.headers) == {"type": "connection_ack"}
        return self

    def send(self, **frame):
        self._sent.put_nowait({"type": "websocket.receive", "text": json.dumps(frame)})

    async def ask(self, **frame):
        """Send a frame, and return the next one that is not a `complete`."""
        self.send(**frame)
        while (answer := json.loads((await self.receive())["text"]))["type"] == "complete":
            pass
        return answer

    async def close(self):
        self._sent.put_nowait({"type": "websocket.disconnect"})
        await self._serving
