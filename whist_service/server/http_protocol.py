"""Uvicorn's HTTP protocol, with the bounds that it lacks on a request's headers and on a reader who has stalled."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from whist_service.kernel import metrics

MAX_HEADER_SECONDS = 20
MAX_HEADER_BYTES = 512 * 1024
MAX_UNREAD_SECONDS = 300


class Protocol(HttpToolsProtocol):
    _header_timer: asyncio.TimerHandle | None = None
    _reader_timer: asyncio.TimerHandle | None = None
    _header_bytes = _requests_in_read = 0
    _awaits_headers = True

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        # A browser or a proxy may connect well before it has a request.
        self._header_timer = self.loop.call_later(self.timeout_keep_alive, self.transport.close)

    def data_received(self, data: bytes) -> None:
        self._requests_in_read = 0
        super().data_received(data)
        is_idle = self.cycle is None or self.cycle.response_complete
        # Uvicorn's keep-alive timer stops at any byte, even a blank line or the rest of a body that was refused.
        if self._awaits_headers or (is_idle and not self._requests_in_read):
            if not self._header_bytes:
                self._stop_header_timer()
                self._header_timer = self.loop.call_later(MAX_HEADER_SECONDS, self._drop, "headers")
            self._header_bytes += len(data)
            if self._header_bytes > MAX_HEADER_BYTES:
                self.send_400_response(f"The request's headers are over the limit of {MAX_HEADER_BYTES:,} bytes.")

    def on_headers_complete(self) -> None:
        self._awaits_headers, self._header_bytes = False, 0
        self._requests_in_read += 1
        self._stop_header_timer()
        super().on_headers_complete()

    def on_message_begin(self) -> None:
        self._awaits_headers = True
        super().on_message_begin()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._reader_timer = self.loop.call_later(MAX_UNREAD_SECONDS, self._drop, "answer")

    def resume_writing(self) -> None:
        if self._reader_timer:
            self._reader_timer.cancel()
        super().resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        for timer in filter(None, (self._header_timer, self._reader_timer)):
            timer.cancel()
        super().connection_lost(exc)

    def _stop_header_timer(self) -> None:
        if self._header_timer:
            self._header_timer.cancel()
            self._header_timer = None

    def _drop(self, stalled_at: str) -> None:
        metrics.dropped_requests.labels(stalled_at).inc()
        self.transport.abort()
