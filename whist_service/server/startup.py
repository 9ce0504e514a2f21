"""What a process does before it serves. Any number may start at once."""

import logging
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import redis
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections
from filelock import FileLock

from whist_service.kernel.pubsub import redis_client
from whist_service.server import database

log = logging.getLogger(__name__)

_MAX_OPEN_FILES = 2**20
_MIGRATION_LOCK = 0x7768697374
_DATABASE_TIMEOUT_SECONDS = 60


def migrate() -> None:
    database.require_primary()
    _await_database()
    with _migration_lock():
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    connection.close()


def require_redis(command: str) -> None:
    if not settings.REDIS_URL:
        raise CommandError(f"`{command}` needs REDIS_URL. Without it, `whist serve` alone does all the work.")
    refuse_redis_cluster()


def refuse_redis_cluster() -> None:
    """Stop if REDIS_URL leads to a Redis Cluster. A Redis that is down is no reason to stop."""
    with suppress(redis.RedisError):
        if settings.REDIS_URL and redis_client().info("cluster").get("cluster_enabled"):
            raise CommandError(
                "REDIS_URL leads to a Redis Cluster, on which Celery can't keep its queues. "
                "Use a single Redis, or turn off your provider's cluster mode."
            )


def require_free_port(host: str, port: int) -> None:
    """Fail early if the port is taken, before a second start migrates and extends clocks under the first."""
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            if sys.platform != "win32":  # There it would let us share a port that is in use.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except (OSError, OverflowError) as error:
        raise CommandError(f"Can't serve on {host}, port {port}: {getattr(error, 'strerror', error)}.") from None


def raise_open_file_limit() -> None:
    """Allow as many open files as the system does. Each stream is one, and the default is often 1,024."""
    if sys.platform == "win32":  # It has no such limit on sockets.
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        wanted = _MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _await_database() -> None:
    if connection.vendor != "postgresql":
        return None
    give_up = time.monotonic() + _DATABASE_TIMEOUT_SECONDS
    warned = False
    while True:
        try:
            return connection.ensure_connection()
        except OperationalError as error:
            if time.monotonic() > give_up:
                raise CommandError(f"Can't reach the database at DATABASE_URL: {error}") from None
            if not warned:
                log.warning("Waiting for the database: %s", error)
                warned = True
            time.sleep(0.5)


@contextmanager
def _migration_lock() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    # A pooler keeps only a transaction's locks, so this one is held on a connection of its own. Waiting for it in
    # the server would take the pooler's connections from the process that migrates.
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as holder, holder.cursor() as cursor:
        while True:
            cursor.execute("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL application_name = ''")
            cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_MIGRATION_LOCK])
            if cursor.fetchone() == (True,):
                break
            cursor.execute("ROLLBACK")
            time.sleep(0.1)
        yield
