"""Raw SQL for the few queries that every move makes, and the check on a lasting connection."""

import select
import threading
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

_local = threading.local()


def run_prepared(sql: str, params: Sequence[object]) -> list[Any]:
    """Run a statement and return its rows. Outside a transaction, PostgreSQL plans it once for each connection."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "postgresql" and database.connection and database.connection.autocommit:
        # Django's wrapper translates errors, and shows the query to `assertNumQueries` and the like.
        wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
        return wrap(_prepared(database.connection, sql)).execute(sql, params)  # type: ignore[no-any-return]
    store = database.ops.adapt_datetimefield_value
    with database.cursor() as cursor:
        cursor.execute(sql, [store(value) if isinstance(value, datetime) else value for value in params])
        return [tuple(map(_with_zone, row)) for row in cursor.fetchall()]


def _prepared(connection: Any, sql: str) -> object:
    statements = vars(_local)
    if sql not in statements or statements[sql].connection is not connection:
        from whist_service.kernel.prepared import Prepared  # The embedded service need not load psycopg.

        statements[sql] = Prepared(connection)
    return statements[sql]


def _with_zone(value: object) -> object:
    """Mark a time from SQLite as UTC, as the ORM would."""
    return value.replace(tzinfo=UTC) if isinstance(value, datetime) and value.tzinfo is None else value


def drop_dead_connection() -> None:
    """Close this thread's connection if it broke, or if the server hung up while it lay idle."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql" or database.connection is None or database.in_atomic_block:
        return
    if database.connection.closed or _is_readable(database.connection.fileno()):
        database.close()


def _is_readable(socket: int) -> bool:
    # An idle server says nothing but goodbye, so this tells without the round trip of a test query.
    if not hasattr(select, "poll"):  # Windows. Elsewhere `select` fails once a process has over 1,024 files open.
        return bool(select.select([socket], [], [], 0)[0])
    poller = select.poll()
    poller.register(socket, select.POLLIN)
    return bool(poller.poll(0))
