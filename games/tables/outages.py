"""Extends clocks after an outage, so that nobody loses on time because the service was down.

Each web process leaves a heartbeat in the database. A gap in it is an outage, whether of the web or of the database.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import Error, connection
from django.utils import timezone

from games.tables.models import Uptime
from whist_service.kernel.database import drop_dead_connection

log = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 1
MIN_OUTAGE = timedelta(seconds=4)
_MIN_EXTENSION = timedelta(minutes=10)


def extension(turn_seconds: int | None, now: datetime) -> datetime | None:
    """Return a later deadline, or None if players have had a whole clock since the last outage.

    A long clock is not given back whole for a short outage: it gets the outage's length, and at least ten minutes.
    """
    if (uptime := Uptime.objects.first()) is None:
        return None
    if now - uptime.last_seen > MIN_OUTAGE:
        uptime = _coming_back(uptime, now)
    fair = uptime.excused_until
    if turn_seconds:
        fair = min(fair, uptime.up_since + timedelta(seconds=turn_seconds))
    return fair if fair > now else None


def record_heartbeat(now: datetime, *, was_down: bool = False) -> None:
    if was_down or not Uptime.objects.filter(last_seen__gte=now - MIN_OUTAGE).update(last_seen=now):
        Uptime.objects.bulk_create(
            [_coming_back(Uptime.objects.first(), now)],
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["up_since", "last_seen", "excused_until"],
        )


def _coming_back(before: Uptime | None, now: datetime) -> Uptime:
    until = now + _MIN_EXTENSION
    if before:
        until = max(until, now + (now - before.last_seen), before.excused_until)
    return Uptime(pk=1, up_since=now, last_seen=now, excused_until=until)


@contextmanager
def heartbeat(*, is_alone: bool) -> Iterator[None]:
    """Record a heartbeat every second, from a thread. With `is_alone`, the start itself ends an outage."""
    stopping, begun = threading.Event(), threading.Event()
    threading.Thread(target=_keep_beating, args=[is_alone, begun, stopping], name="heartbeat", daemon=True).start()
    begun.wait(MIN_OUTAGE.total_seconds())
    try:
        yield
    finally:
        stopping.set()


def _keep_beating(was_down: bool, begun: threading.Event, stopping: threading.Event) -> None:
    is_failing = False
    while not stopping.is_set():
        try:
            drop_dead_connection()
            record_heartbeat(timezone.now(), was_down=was_down)
            was_down = is_failing = False
        except Error as error:
            if not is_failing:
                log.warning("The database is not answering: %s", error)
            is_failing = True
        begun.set()
        stopping.wait(HEARTBEAT_SECONDS)
    connection.close()
