"""Copying, migrating and opening the SQLite file of a backup."""

import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from django.conf import settings
from django.core.management import CommandError
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils.crypto import salted_hmac

_ALIAS = "backup"


@contextmanager
def temporary_database(directory: Path) -> Iterator[Path]:
    """Yields a path for a database, in a private directory that is removed afterwards."""
    with tempfile.TemporaryDirectory(prefix=".whist-draft-", dir=directory) as inside:
        yield Path(inside) / "whist.sqlite3"


def snapshot(source: Path, copy: Path) -> None:
    """Copies a SQLite database as of one moment, even while it is being written to."""
    path = quote(os.fsencode(source), safe="")  # Slashes too, or SQLite would refuse a share on Windows.
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True, timeout=20)) as database:
        database.execute("VACUUM INTO ?", [str(copy)])


def migrate(file: Path) -> None:
    """Migrates the file in a subprocess that has it as its database, so that no migration can touch the real one."""
    env = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    env |= {"WHIST_DATA_DIR": str(file.parent), "WHIST_SECRET_KEY": settings.SECRET_KEY}
    env["PYTHONPATH"] = os.pathsep.join(sys.path)
    command = [sys.executable, "-c", "from whist_service.cli import main; main()", "migrate", "--skip-checks"]
    done = subprocess.run(
        command, env=env, capture_output=True, encoding="utf-8", errors="replace", stdin=subprocess.DEVNULL
    )
    if done.returncode:
        raise CommandError(f"The backup's tables could not be brought up to date:\n{done.stderr}")


@contextmanager
def opened(file: Path) -> Iterator[BaseDatabaseWrapper]:
    described = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": file}}
    connections.settings[_ALIAS] = connections.configure_settings(described)["default"]
    try:
        yield connections[_ALIAS]
    finally:
        connections[_ALIAS].close()
        del connections[_ALIAS], connections.settings[_ALIAS]


def finish(file: Path) -> None:
    """Makes the database a single private file, records a fingerprint of the secret key in it, and syncs it."""
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA journal_mode=DELETE")
        database.execute(f"PRAGMA user_version={_key_fingerprint()}")
    file.chmod(0o600)
    with file.open("r+b") as written:  # Windows syncs only a file that is open for writing.
        os.fsync(written.fileno())
        if sys.platform == "darwin":  # Its fsync stops at the drive's cache.
            import fcntl

            with suppress(OSError):  # A network drive can do no more.
                fcntl.fcntl(written, fcntl.F_FULLFSYNC)


def sync_directory(path: Path) -> None:
    if sys.platform == "win32":  # It can't open a directory.
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def was_made_with_another_key(file: Path) -> bool:
    with closing(sqlite3.connect(file)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0] not in (0, _key_fingerprint())


def _key_fingerprint() -> int:
    return int.from_bytes(salted_hmac(__package__, "fingerprint", algorithm="sha256").digest()[:3]) + 1
