"""Reads request bodies, and bounds how long they may take and how much memory they may hold together."""

import asyncio
from dataclasses import dataclass, field

from django.utils.translation import gettext_noop

from whist_service.kernel import metrics
from whist_service.kernel.api.connection import Connection
from whist_service.kernel.api.inputs import too_large
from whist_service.kernel.errors import Code, Refusal

MAX_PAUSE_SECONDS = 20
MIN_BYTES_A_SECOND = 1000
MAX_BUFFERED_BYTES = 64 * 1024 * 1024
# Answering before a client has finished sending resets its connection, and it never reads the error.
_MAX_BYTES_DISCARDED = 64 * 1024 * 1024
_TOO_SLOW = gettext_noop("The request arrived too slowly, and nothing was saved. Send it again.")


@dataclass(eq=False)
class _Upload:
    deadline: asyncio.Timeout
    body: bytearray = field(default_factory=bytearray)


class Uploads:
    """The bodies that one process is still receiving."""

    def __init__(self) -> None:
        self._open: dict[_Upload, None] = {}
        """The one that has gone longest without a byte comes first."""
        self._buffered = 0

    async def read(self, connection: Connection, max_bytes: int) -> bytes | None:
        """Read a whole body. Returns None if the client leaves first."""
        if connection.is_websocket:
            return b""
        try:
            async with asyncio.timeout(MAX_PAUSE_SECONDS) as deadline:
                upload = _Upload(deadline)
                try:
                    return await self._read(connection, upload, max_bytes)
                finally:
                    self._forget(upload)
        except TimeoutError:
            metrics.dropped_requests.labels("body").inc()
            connection.headers.append(("Connection", "close"))
            raise Refusal(Code.REQUEST_TIMEOUT, _TOO_SLOW) from None

    async def _read(self, connection: Connection, upload: _Upload, max_bytes: int) -> bytes | None:
        loop, size = asyncio.get_running_loop(), 0
        began = loop.time()
        while (message := await connection.receive())["type"] != "http.disconnect":
            size += len(chunk := message.get("body", b""))
            if size > max_bytes:
                self._forget(upload)
                if not message.get("more_body") or size > max_bytes + _MAX_BYTES_DISCARDED:
                    raise too_large(max_bytes)
            elif len(upload.body) + len(chunk) < size:  # It was dropped just as this chunk came.
                raise TimeoutError
            elif not message.get("more_body"):
                return bytes(upload.body + chunk)
            upload.deadline.reschedule(min(loop.time(), began + size / MIN_BYTES_A_SECOND) + MAX_PAUSE_SECONDS)
            if size <= max_bytes:
                self._keep(upload, chunk)
        return None

    def _keep(self, upload: _Upload, chunk: bytes) -> None:
        """To make room, drop the uploads that have stalled longest. Refusing new ones would let those lock all out."""
        self._open[upload] = self._open.pop(upload, None)
        upload.body += chunk
        self._buffered += len(chunk)
        while self._buffered > MAX_BUFFERED_BYTES:
            self._forget(stalled := next(iter(self._open)))
            if not stalled.deadline.expired():
                stalled.deadline.reschedule(0)

    def _forget(self, upload: _Upload) -> None:
        self._open.pop(upload, None)
        self._buffered -= len(upload.body)
        upload.body.clear()
