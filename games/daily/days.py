"""The daily deal's calendar, which is in UTC."""

from collections.abc import Set
from datetime import UTC, date, datetime, time, timedelta

from django.utils import timezone

ONE_DAY = timedelta(days=1)
TIME_TO_FINISH = ONE_DAY
"""After its day has ended, a board that was begun can still be finished for this long."""


def today() -> date:
    return timezone.now().astimezone(UTC).date()


def end_of(day: date) -> datetime:
    return datetime.combine(day + ONE_DAY, time(), UTC)


def month_of(day: date) -> str:
    return day.isoformat()[:7]


def streaks(played: Set[date], day: date) -> tuple[int, int]:
    """The current and the longest run of days. A run that reaches yesterday is still current."""
    runs: dict[date, int] = {}
    for each in sorted(played):
        runs[each] = runs.get(each - ONE_DAY, 0) + 1
    return runs.get(day) or runs.get(day - ONE_DAY, 0), max(runs.values(), default=0)
