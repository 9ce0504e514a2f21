"""Raw SQL for the few queries that every move makes, and the check on a lasting connection."""

import select
import threading
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

_local = threading.local()


def run_prepared(sql: str, params: Sequence[object]) -> list[Any]:
    """Run a statement and return its rows. PostgreSQL plans it once for each connection."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql":
        return _run_on_sqlite(database, sql, params)
    if database.connection is None:
        database.ensure_connection()
    # Django's wrapper translates errors, and shows the query to `assertNumQueries` and the like.
    wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
    return wrap(_cursor(database.connection, sql)).execute(sql, params).fetchall()  # type: ignore[no-any-return]


def _cursor(connection: Any, sql: str) -> Any:
    """This thread's cursor for a statement. Django's cursors can't prepare, and a new one is slow to set up."""
    cursors = vars(_local)
    if sql not in cursors or cursors[sql].connection is not connection:
        import psycopg  # The embedded service need not load it.

        cursors[sql] = psycopg.Cursor(connection)
    return cursors[sql]


def _run_on_sqlite(database: Any, sql: str, params: Sequence[object]) -> list[Any]:
    """SQLite stores times in UTC with no zone, which the ORM would take off and put back."""
    store = database.ops.adapt_datetimefield_value
    with database.cursor() as cursor:
        cursor.execute(sql, [store(value) if isinstance(value, datetime) else value for value in params])
        rows = cursor.fetchall()
    return [[value.replace(tzinfo=UTC) if isinstance(value, datetime) else value for value in row] for row in rows]


def drop_dead_connection() -> None:
    """Close this thread's connection if it broke, or if the server hung up while it lay idle."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql" or database.connection is None or database.in_atomic_block:
        return
    if database.connection.closed or _is_readable(database.connection.fileno()):
        database.close()


def _is_readable(socket: int) -> bool:
    # An idle server says nothing but goodbye, so this tells without the round trip of a test query.
    poller = select.poll()
    poller.register(socket, select.POLLIN)
    return bool(poller.poll(0))
