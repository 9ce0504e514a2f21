"""Extends clocks after an outage, so that nobody loses on time because the service refused or delayed moves.

Each web process leaves a heartbeat in the database. A gap in any one's is an outage, and so is what one reports.
"""

from datetime import datetime, timedelta

from django.db.models import Min, Value
from django.db.models.functions import Greatest

from games.tables.models import Uptime, WebProcess

HEARTBEAT_SECONDS = 0.5
MIN_OUTAGE = timedelta(seconds=4)
_DEAD_AFTER = timedelta(seconds=12)
_MIN_EXTENSION = timedelta(minutes=10)


def served_until() -> datetime | None:
    """Every move that was sent before this time has been answered. None if no web process has ever run."""
    seen = Uptime.objects.values_list("last_seen", flat=True).first()
    return seen and min(seen, WebProcess.objects.aggregate(oldest=Min("served_until"))["oldest"] or seen)


def judged_until(now: datetime) -> datetime:
    """A clock that ran out after this time must wait, since the player's move may still be on its way through."""
    served = served_until()
    return served if served and now - served <= MIN_OUTAGE else now


def extension(turn_seconds: int | None, now: datetime) -> datetime | None:
    """Return a later deadline, or None if players have had a whole clock since the last outage.

    A long clock is not given back whole for a short outage: it gets the outage's length, and at least ten minutes.
    """
    served, uptime = served_until(), Uptime.objects.first()
    if served is None or uptime is None:
        return None
    if now - served > MIN_OUTAGE:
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


def give_clocks_back(now: datetime) -> None:
    """Count this moment as the end of an outage."""
    Uptime.objects.update(up_since=now, excused_until=Greatest("excused_until", Value(now + _MIN_EXTENSION)))


def record_process(process: str, served: datetime, now: datetime, *, is_alone: bool = False) -> None:
    """Store how far a web process has served, and forget those that have died."""
    if not WebProcess.objects.filter(pk=process).update(served_until=served):
        WebProcess.objects.create(pk=process, served_until=served)
    others = WebProcess.objects.exclude(pk=process)
    if (dead := others if is_alone else others.filter(served_until__lt=now - _DEAD_AFTER)).exists():
        give_clocks_back(now)
        dead.delete()


def forget_process(process: str) -> None:
    WebProcess.objects.filter(pk=process).delete()


def _coming_back(before: Uptime | None, now: datetime) -> Uptime:
    until = now + _MIN_EXTENSION
    if before:
        until = max(until, now + (now - before.last_seen), before.excused_until)
    return Uptime(pk=1, up_since=now, last_seen=now, excused_until=until)
