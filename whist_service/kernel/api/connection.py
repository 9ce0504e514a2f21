"""A client's connection on the event loop, and how a view keeps it open without holding a thread."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from django.http import HttpResponse
from starlette.types import Receive, Scope, Send

Result = TypeVar("Result")

IS_WEBSOCKET = "whist.is_websocket"
"""The key in `request.META` that marks a WebSocket's handshake."""


@dataclass
class Connection:
    """One ASGI request, and the headers that its response will have."""

    scope: Scope
    receive: Receive
    send: Send
    headers: list[tuple[str, str]] = field(default_factory=list)

    @property
    def is_websocket(self) -> bool:
        return bool(self.scope["type"] == "websocket")

    async def respond(self, status: int, body: bytes) -> None:
        """Send a whole response. To a WebSocket's handshake, that is a rejection."""
        if status not in (204, 304) and all(name.lower() != "content-length" for name, _ in self.headers):
            self.headers.append(("Content-Length", str(len(body))))
        await self.start(status)
        await self.write(body, more=False)

    async def start(self, status: int) -> None:
        headers = [(name.lower().encode(), value.strip().encode("latin-1")) for name, value in self.headers]
        await self.send({"type": f"{self._prefix}http.response.start", "status": status, "headers": headers})

    def write(self, body: bytes, *, more: bool = True) -> Awaitable[None]:
        return self.send({"type": f"{self._prefix}http.response.body", "body": body, "more_body": more})

    @property
    def _prefix(self) -> str:
        return "websocket." if self.is_websocket else ""


@dataclass(frozen=True)
class KeepOpen(Generic[Result]):
    """What an operation returns to keep its request open. `finish` runs on the event loop, and sends the `Result`."""

    finish: Callable[[Connection], Awaitable[None]]


class KeepOpenResponse(HttpResponse):
    """Carries a `KeepOpen` out through the middleware, which sees its status and headers but no body."""

    def __init__(self, keep_open: KeepOpen[object], content_type: str, status: int = 200) -> None:
        # So that no proxy caches, compresses or buffers a stream.
        headers = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
        super().__init__(content_type=content_type, status=status, headers=headers)
        self.keep_open = keep_open
