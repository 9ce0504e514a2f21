"""Cuts database connections that have gone silent, so that their threads get an error and connect again.

A proxy or a failover can leave a connection that takes bytes and never answers, which TCP can't notice. A timeout
would also cut honest long statements, so the watchdog asks the server, over a new connection, what it is running.
"""

import logging
import socket
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS, Error, connection, connections
from django.db.backends.signals import connection_created

from whist_service.kernel import metrics
from whist_service.kernel.database import is_pooled

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 0.5
_SUSPECT_AFTER_SECONDS = 3
_MAX_POOLED_SECONDS = 60
_IDLE, _ACTIVE = 0, 1  # libpq's transaction statuses.
_OURS = "datname = current_database() AND usename = current_user AND pid != pg_backend_pid()"
_BACKENDS = f"""SELECT pid, state = 'active' AND wait_event IS DISTINCT FROM 'ClientWrite',
    state_change < now() - interval '2 seconds' FROM pg_stat_activity WHERE {_OURS} AND state IS NOT NULL"""
# The server's end of a silent connection would keep its locks for ever.
_END_ORPHANS = f"""SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {_OURS}
    AND application_name = current_setting('application_name')
    AND state LIKE 'idle in transaction%' AND state_change < now() - interval '2 seconds'"""


@dataclass
class _Watch:
    """Wraps each statement of one thread's connection."""

    waiting_since: float | None = None
    """When the watchdog first saw it wait for its present statement."""

    def __call__(self, execute: Callable[..., Any], *statement: Any) -> Any:
        self.waiting_since = None
        return execute(*statement)


_watches: WeakKeyDictionary[Any, _Watch] = WeakKeyDictionary()
_lock = threading.Lock()


@cache
def start() -> None:
    if connection.vendor == "postgresql":
        connection_created.connect(_watch)
        threading.Thread(target=_keep_looking, name="watchdog", daemon=True).start()


def _watch(connection: Any, **_: Any) -> None:
    with _lock:
        if connection not in _watches:
            connection.execute_wrappers.insert(0, _watches.setdefault(connection, _Watch()))


def _keep_looking() -> None:
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        if _waiting_for(_SUSPECT_AFTER_SECONDS):
            # In a thread, since the new connection may go silent too. The next look would then cut it.
            (asking := threading.Thread(target=_cut_if_silent, name="watchdog", daemon=True)).start()
            asking.join(_SUSPECT_AFTER_SECONDS)


def _open_connections() -> list[tuple[Any, _Watch]]:
    with _lock:
        return [(raw, watch) for database, watch in _watches.items() if (raw := database.connection) and not raw.closed]


def _waiting_for(seconds: float) -> set[Any]:
    now, waiting = time.monotonic(), set()
    for raw, watch in _open_connections():
        if raw.pgconn.transaction_status != _ACTIVE:
            watch.waiting_since = None
        elif (since := watch.waiting_since) is None:
            watch.waiting_since = now
        elif now - since >= seconds:
            waiting.add(raw)
    return waiting


def _cut_if_silent() -> None:
    others = [raw for raw, _ in _open_connections()]
    # If the server is down, TCP ends these connections in its own time.
    with suppress(Error), closing(connections.create_connection(DEFAULT_DB_ALIAS)) as asker, asker.cursor() as cursor:
        cursor.execute(_BACKENDS)
        if not (silent := _silent(cursor.fetchall(), pooled=is_pooled(asker))):
            return
        log.error("Database connections have gone silent, and are being replaced: %d.", len(silent))
        metrics.silent_connections.inc(len(silent))
        for raw in others:  # The idle ones are probably silent too, and each would cost a request seconds to find out.
            if raw in silent or raw.pgconn.transaction_status == _IDLE:
                _cut(raw)
        cursor.execute(_END_ORPHANS)


def _silent(backends: list[tuple[int, bool, bool]], *, pooled: bool) -> set[Any]:
    suspects = _waiting_for(_SUSPECT_AFTER_SECONDS)
    if pooled:  # A pooler hides which backend is whose, so they can only be counted.
        long_statements = sum(is_running and is_old for _, is_running, is_old in backends)
        return suspects if long_statements < len(suspects) else _waiting_for(_MAX_POOLED_SECONDS)
    alive = {pid for pid, is_running, is_old in backends if is_running or not is_old}
    return {raw for raw in suspects if not raw.closed and raw.info.backend_pid not in alive}


def _cut(raw: Any) -> None:
    """Wake the thread that waits on a connection. Only that thread may close it."""
    with (
        suppress(OSError, connection.Database.Error),  # type: ignore[attr-defined]
        socket.fromfd(raw.fileno(), socket.AF_INET, socket.SOCK_STREAM) as duplicate,
    ):
        duplicate.shutdown(socket.SHUT_RDWR)
