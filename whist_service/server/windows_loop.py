"""The event loop on Windows.

Python's own stops listening for good if a phone hangs up just as it connects.
Its other loop, the selector, fails at 512 sockets.
"""

import asyncio
import socket
import sys
from typing import Any

assert sys.platform == "win32"  # mypy then skips the rest elsewhere.

# Windows's codes for a connection that has failed, gone, timed out, been aborted, or is no longer connected.
_HANG_UPS = (59, 64, 121, 1236, 10057)


def new_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.ProactorEventLoop(_Proactor())
    loop.set_exception_handler(_log_unless_hung_up)
    return loop


class _Proactor(asyncio.IocpProactor):
    def accept(self, listener: Any) -> asyncio.Future[Any]:
        return asyncio.ensure_future(self._accept_one_who_stays(listener))

    async def _accept_one_who_stays(self, listener: Any) -> Any:
        while True:
            try:
                connection, address = await super().accept(listener)
                # As other loops do. Otherwise each body waits until the phone has acknowledged the headers.
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return connection, address
            except OSError as error:
                if listener.fileno() == -1:
                    raise
                await asyncio.sleep(0 if _is_hang_up(error) else 0.1)


def _log_unless_hung_up(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    if not _is_hang_up(context.get("exception")):
        loop.default_exception_handler(context)


def _is_hang_up(error: BaseException | None) -> bool:
    return isinstance(error, ConnectionError) or getattr(error, "winerror", None) in _HANG_UPS
