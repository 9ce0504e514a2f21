"""An HTTP client that costs little, since it shares the machine with the server that it measures."""

import asyncio
from collections.abc import Callable
from typing import Any, Self

import httptools
import msgspec


class Connection(asyncio.Protocol):
    """One kept-alive connection to a port on loopback, for one request at a time."""

    def __init__(self) -> None:
        self._parser = httptools.HttpResponseParser(self)
        self._body = b""
        self._on_event: Callable[[dict[str, Any]], None] | None = None
        self._answer: asyncio.Future[bytes] | None = None
        self._marker = b""
        self.on_lost: Callable[[], object] = bool

    @classmethod
    async def open(cls, port: int) -> Self:
        return (await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port))[1]

    async def request(self, method: str, path: str, body: object, token: str) -> tuple[int, bytes]:
        answer = await self._send(method, path, b"" if body is None else msgspec.json.encode(body), token)
        return self._parser.get_status_code(), answer

    async def post(self, path: str, body: object, token: str = "") -> bytes:
        status, answer = await self.request("POST", path, body, token)
        if status >= 300:
            raise RuntimeError(f"POST {path}: {status} {answer[:300]!r}")
        return answer

    async def listen(
        self, path: str, token: str, on_event: Callable[[dict[str, Any]], None], marker: bytes = b"id:"
    ) -> None:
        """Returns once the stream is open. From then on each message that starts with `marker` goes to `on_event`."""
        self._on_event, self._marker = on_event, marker
        if (status := (await self.request("GET", path, None, token))[0]) != 200:
            raise (ConnectionError if status == 503 else RuntimeError)(f"GET {path}: {status}")

    def close(self) -> None:
        self._transport.close()

    def _send(self, method: str, path: str, body: bytes, token: str) -> asyncio.Future[bytes]:
        authorization = f"Authorization: Bearer {token}\r\n" if token else ""
        head = (
            f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{authorization}"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        if self._transport.is_closing():
            raise ConnectionError("The server has hung up.")
        self._body, self._answer = b"", asyncio.get_running_loop().create_future()
        self._transport.write(head.encode() + body)
        return self._answer

    def connection_made(self, transport: Any) -> None:
        self._transport = transport

    def connection_lost(self, error: Exception | None) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_exception(ConnectionError("The server hung up."))
        self.on_lost()

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_headers_complete(self) -> None:
        if self._on_event:
            self._answered()

    def on_body(self, chunk: bytes) -> None:
        self._body += chunk
        if self._on_event:
            *messages, self._body = self._body.split(b"\n\n")
            for message in messages:
                if message.startswith(self._marker):
                    self._on_event(msgspec.json.decode(message.partition(b"data:")[2].partition(b"\n")[0]))

    def on_message_complete(self) -> None:
        self._answered()
        if self._on_event:
            self.close()

    def _answered(self) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_result(self._body)
