"""Runs a prepared PostgreSQL statement in one call to libpq.

Psycopg's own cursor releases the GIL several times for each statement, and the thread must queue for it each time.
docs/performance.md has what that costs.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

import psycopg
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import error_from_result
from psycopg.pq import ConnStatus, ExecStatus
from psycopg.pq.abc import PGresult


class Prepared:
    """One statement on one connection. It is as much of a cursor as Django's wrapper needs, and sends no BEGIN."""

    _query = None
    """Django's log of queries looks here."""

    def __init__(self, connection: psycopg.Connection[Any], *, keep: bool) -> None:
        """Without `keep`, the server plans the statement at each run."""
        self.connection, self._keep = connection, keep
        self._adapters = Transformer(connection)
        self._name = self._numbered = b""

    def execute(self, sql: str, params: Sequence[object]) -> list[Any]:
        """Run the statement and return its rows. `sql` must be the same at every call."""
        libpq = self.connection.pgconn
        if not self._numbered:
            numbered = (sql % tuple(f"${number + 1}" for number in range(len(params)))).encode()
            if self._keep:
                self._name = b"whist_" + hashlib.blake2b(numbered, digest_size=8).hexdigest().encode()
                self._checked(libpq.prepare(self._name, numbered))
            self._numbered = numbered
        values: Any = self._adapters.dump_sequence(params, [PyFormat.TEXT] * len(params))
        run = libpq.exec_prepared if self._keep else libpq.exec_params
        result = self._checked(run(self._name or self._numbered, values))
        self._adapters.set_pgresult(result)
        return self._adapters.load_rows(0, result.ntuples, tuple)

    def _checked(self, result: PGresult) -> PGresult:
        if result.status in (ExecStatus.TUPLES_OK, ExecStatus.COMMAND_OK):
            return result
        if self.connection.pgconn.status == ConnStatus.BAD:  # A lost connection has no SQLSTATE to go by.
            raise psycopg.OperationalError(result.get_error_message())
        raise error_from_result(result)
