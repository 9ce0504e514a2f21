"""Raw SQL for the few queries that every move makes, and the checks on a lasting connection."""

import select
import threading
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any
from weakref import WeakSet

from django.db import DEFAULT_DB_ALIAS, connections

from whist_service.kernel import work

_local = threading.local()
_pooled: WeakSet[Any] = WeakSet()
_WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")

sqlite_writers = threading.RLock()
"""SQLite makes a second writer sleep and try again, so a run of moves would starve it. Here it gets its turn."""


def run_prepared(sql: str, params: Sequence[object]) -> list[Any]:
    """Run a statement and return its rows. Outside a transaction, PostgreSQL plans it once for each connection."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "postgresql" and database.connection and database.connection.autocommit:
        # Django's wrapper translates errors, and shows the query to `assertNumQueries` and the like.
        wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
        return wrap(_prepared(database, sql)).execute(sql, params)  # type: ignore[no-any-return]
    store = database.ops.adapt_datetimefield_value
    with database.cursor() as cursor:
        cursor.execute(sql, [store(value) if isinstance(value, datetime) else value for value in params])
        return [tuple(map(_with_zone, row)) for row in cursor.fetchall()]


def _prepared(database: Any, sql: str) -> object:
    statements, connection = vars(_local), database.connection
    if sql not in statements or statements[sql].connection is not connection:
        from whist_service.kernel.prepared import Prepared  # The embedded service need not load psycopg.

        statements[sql] = Prepared(connection, keep=not is_pooled(database))
    return statements[sql]


def _with_zone(value: object) -> object:
    """Mark a time from SQLite as UTC, as the ORM would."""
    return value.replace(tzinfo=UTC) if isinstance(value, datetime) and value.tzinfo is None else value


def is_pooled(database: Any) -> bool:
    """Whether a pooler such as PgBouncer is in between, so that nothing on the server outlasts a transaction."""
    return database.connection in _pooled


def set_up(connection: Any, **_: Any) -> None:
    """Receives Django's `connection_created`."""
    if _give_way not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _give_way)
    if connection.vendor == "postgresql":
        raw = connection.connection
        # A pooler makes up the process id that it gives a client.
        if raw.execute("SELECT pg_backend_pid()").fetchone() != (raw.info.backend_pid,):
            _pooled.add(raw)
            connection.settings_dict["DISABLE_SERVER_SIDE_CURSORS"] = True


def _give_way(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    work.checkpoint()
    database = context["connection"]
    if database.vendor == "sqlite" and not database.in_atomic_block and sql.startswith(_WRITES):
        with sqlite_writers:
            return execute(sql, params, many, context)
    return execute(sql, params, many, context)


def drop_dead_connection() -> None:
    """Close this thread's connection after an error, or if the server hung up while it lay idle.

    After a failover a connection may still answer, and refuse only to write. A new one finds the new primary.
    """
    database = connections[DEFAULT_DB_ALIAS]
    had_error, database.errors_occurred = database.errors_occurred, False
    if database.vendor != "postgresql" or database.connection is None or database.in_atomic_block:
        return
    if had_error or database.connection.closed or _is_readable(database.connection.fileno()):
        database.close()


def _is_readable(socket: int) -> bool:
    # An idle server says nothing but goodbye, so this tells without the round trip of a test query.
    if not hasattr(select, "poll"):  # Windows. Elsewhere `select` fails once a process has over 1,024 files open.
        return bool(select.select([socket], [], [], 0)[0])
    poller = select.poll()
    poller.register(socket, select.POLLIN)
    return bool(poller.poll(0))
