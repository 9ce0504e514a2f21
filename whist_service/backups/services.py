"""Makes a backup while the service runs, and restores one while it is stopped."""

import sqlite3
import time
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader

from accounts.models import User
from games.tables import outages
from games.tables.models import TableRow, Uptime
from whist_service.backups import files, rows
from whist_service.server import startup

# Release 1.0 squashed the OAuth toolkit's migrations. Its databases record that squash, and all that it replaced.
_REMOVED_MIGRATIONS = {("oauth2_provider", "0001_squashed_0022")}


def new_name() -> str:
    return f"whist-{datetime.now(UTC):%Y%m%d-%H%M%S}.backup"


def back_up(*, file: Path) -> None:
    """Writes a backup to a new file, which appears whole or not at all."""
    database = connections["default"]
    if file.exists():
        raise CommandError(f"{file} exists already. Name a new file.")
    if not file.parent.is_dir():
        raise CommandError(f"There is no directory {file.parent}.")
    applied, known = _migrations(database)
    if not applied:
        raise CommandError("This database is empty. Set WHIST_DATA_DIR or DATABASE_URL as the service has them.")
    with files.temporary_database(file.parent) as draft:
        if database.vendor == "sqlite":
            files.snapshot(Path(database.settings_dict["NAME"]), draft)
        elif applied != known:
            raise CommandError("The database belongs to another version. Back it up with the version that serves it.")
        else:
            files.migrate(draft)
            with files.opened(draft) as copy, transaction.atomic(), database.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                rows.replace_all(database, copy)
        files.finish(draft)
        draft.rename(file)
    files.sync_directory(file.parent)


def restore(*, file: Path, replace: bool) -> list[str]:
    """Restores a backup, migrating a copy of it if it is from an earlier version. Returns warnings."""
    database = connections["default"]
    with files.temporary_database(settings.DATA_DIR) as draft:
        is_behind = _read_into(draft, file)
        startup.migrate()
        if not replace and (User.objects.exists() or TableRow.objects.exists()):
            raise CommandError("The database is not empty. With --replace, all that it holds is lost.")
        _require_stopped_service()
        if is_behind:
            files.migrate(draft)
        with files.opened(draft) as backup:
            rows.replace_all(backup, database)
        if database.vendor == "postgresql":
            with database.cursor() as cursor:
                cursor.execute("ANALYZE")
        if files.was_made_with_another_key(draft):
            return ["The backup was made under another secret key. Webhooks and push need that one."]
    return []


def _read_into(draft: Path, file: Path) -> bool:
    """Copies the backup to `draft` and checks it. Returns whether it needs migrating."""
    if not file.is_file():
        raise CommandError(f"There is no file {file}.")
    try:
        files.snapshot(file, draft)
    except sqlite3.Error as error:
        raise CommandError(f"{file} can't be read as a backup that `whist backup` made: {error}.") from None
    with files.opened(draft) as backup:
        applied, known = _migrations(backup)
    if not any(app == TableRow._meta.app_label for app, _ in applied):
        raise CommandError(f"{file} is not a backup of this service: it has none of its tables.")
    if applied - known:
        raise CommandError(f"{file} was made by a later version. Upgrade, then restore it.")
    return applied != known


def _migrations(database: BaseDatabaseWrapper) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
    """Returns the migrations that the database has applied, and those that this version has."""
    loader = MigrationLoader(database)
    squashed = {tuple(old) for migration in loader.disk_migrations.values() for old in migration.replaces}
    return set(loader.applied_migrations) - squashed - _REMOVED_MIGRATIONS, set(loader.disk_migrations) - squashed


def _require_stopped_service() -> None:
    heartbeats = Uptime.objects.values_list("last_seen", flat=True)
    if (last := heartbeats.first()) or _has_other_connections():
        time.sleep(4 * outages.HEARTBEAT_SECONDS)
        if heartbeats.first() != last:
            raise CommandError("The service is running on this database. Stop it first.")
        if _has_other_connections():
            raise CommandError("A worker, or another `whist` command, is running on this database. Stop it first.")


def _has_other_connections() -> bool:
    """Whether another `whist` process is connected. That finds a worker, which has no heartbeat."""
    database = connections["default"]
    if database.vendor != "postgresql":
        return False
    with database.cursor() as cursor:
        cursor.execute(
            """SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()
            AND application_name = current_setting('application_name')"""
        )
        return bool(cursor.rowcount)
