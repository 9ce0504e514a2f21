"""The liveness and readiness probes. They bypass Django, so that a busy process is not taken for a dead one."""

import asyncio

from django.db import Error, connections

from whist_service.kernel import pools, stopping
from whist_service.kernel.api.connection import Connection
from whist_service.kernel.errors import Code, Refusal
from whist_service.server.heartbeat import heartbeat

PATHS = frozenset({"/livez", "/livez/", "/healthz", "/healthz/"})
_pinging: set[asyncio.Task[None]] = set()


async def respond(connection: Connection) -> None:
    """Answer a probe. Ready means that a move can be stored, which does not need Redis."""
    if connection.scope["path"].startswith("/healthz"):
        if stopping.requested.is_set():
            raise Refusal(Code.UNAVAILABLE, "This server is stopping.", retry_after=1)
        try:
            await asyncio.shield(_shared_ping())
        except (Error, Refusal):
            raise Refusal(Code.UNAVAILABLE, "The database is not answering.", retry_after=1) from None
        if heartbeat.is_failing:
            raise Refusal(Code.UNAVAILABLE, "The database can't store a move. The log says why.", retry_after=1)
    connection.headers = [("Content-Type", "application/json"), ("Cache-Control", "no-store")]
    await connection.respond(200, b'{"status":"ok"}')


def _shared_ping() -> asyncio.Task[None]:
    """Probes that overlap share one ping, so that no number of them can hold up the heartbeat in the same pool."""
    if not _pinging:
        _pinging.add(ping := asyncio.create_task(pools.health.run(_ping_database)))
        ping.add_done_callback(_pinging.discard)
    return next(iter(_pinging))


def _ping_database() -> None:
    with connections["default"].cursor() as cursor:
        cursor.execute("SELECT 1")
