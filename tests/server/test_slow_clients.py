"""Clients that stall, against the real HTTP server with short timeouts."""

import asyncio
from contextlib import asynccontextmanager, suppress

import pytest
import uvicorn

from tests.support.in_process import on_a_loop
from tests.support.service import free_port
from whist_service.server import http_protocol, uploads
from whist_service.server.router import Router

SOON = 0.2


@asynccontextmanager
async def serving():
    """Yields a function that opens a connection and sends these bytes."""
    port, writers = free_port(), []
    config = uvicorn.Config(Router(), port=port, http=http_protocol.Protocol, lifespan="off", log_config=None)
    running = asyncio.create_task((server := uvicorn.Server(config)).serve())
    while not server.started:
        await asyncio.sleep(0.01)

    async def connect(first_bytes):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writers.append(writer)
        writer.write(first_bytes)
        return reader, writer

    try:
        async with asyncio.timeout(30):
            yield connect
    finally:
        for writer in writers:
            writer.transport.abort()
        server.should_exit = True
        await running


def upload(length, path="/admin/login/"):
    return f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n".encode()


async def drip(reader, writer, each):
    """Send until the server answers or hangs up, and return the answer."""
    answer = asyncio.create_task(reader.read(1000))
    while not answer.done():
        writer.write(each)
        await asyncio.wait([answer], timeout=SOON / 10)
    with suppress(ConnectionError):
        return await answer
    return b""


@pytest.mark.parametrize("each", [b"", b"x"], ids=["stalled", "dripping"])
@on_a_loop
async def test_a_slow_body_gets_a_408(monkeypatch, each):
    monkeypatch.setattr(uploads, "MAX_PAUSE_SECONDS", SOON)
    async with serving() as connect:
        assert (await drip(*await connect(upload(100_000)), each)).startswith(b"HTTP/1.1 408")


@on_a_loop
async def test_a_long_upload_that_keeps_coming_is_read_whole(small_pools, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_PAUSE_SECONDS", 1)
    async with serving() as connect:
        reader, writer = await connect(upload(15_002, "/api/v1/auth/guest") + b"{}")
        for _ in range(15):
            await asyncio.sleep(0.1)
            writer.write(b" " * 1000)
        assert (await reader.readline()).startswith(b"HTTP/1.1 201")


@on_a_loop
async def test_the_uploads_that_stalled_first_make_room_for_new_ones(small_pools, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_BUFFERED_BYTES", 25_000)
    async with serving() as connect:
        stalled = []
        for _ in range(3):
            stalled.append(await connect(upload(20_002, "/api/v1/auth/guest") + b"{}" + b" " * 10_000))
            await asyncio.sleep(0.05)
        assert (await stalled[0][0].readline()).startswith(b"HTTP/1.1 408")
        stalled[2][1].write(b" " * 10_000)
        assert (await stalled[2][0].readline()).startswith(b"HTTP/1.1 201")


@pytest.mark.parametrize("before", [b"", b"GET /livez HTTP/1.1\r\n\r\n"], ids=["first", "kept alive"])
@pytest.mark.parametrize(("start", "each"), [(b"GET / HTTP/1.1\r\nX-Slow: ", b"x"), (b"", b"\r\n")])
@on_a_loop
async def test_headers_that_never_end_lose_their_connection(monkeypatch, before, start, each):
    monkeypatch.setattr(http_protocol, "MAX_HEADER_SECONDS", SOON)
    async with serving() as connect:
        reader, writer = await connect(before)
        if before:
            await reader.readuntil(b'"ok"}')
        writer.write(start)
        assert await drip(reader, writer, each) == b""


@on_a_loop
async def test_headers_have_a_limit_of_size(monkeypatch):
    monkeypatch.setattr(http_protocol, "MAX_HEADER_BYTES", 1000)
    async with serving() as connect:
        reader, _ = await connect(b"GET / HTTP/1.1\r\nX-Long: " + b"x" * 1000)
        assert b"over the limit of 1,000 bytes" in await reader.read()
