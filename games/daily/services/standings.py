"""Works out the standings. One more result changes everyone's matchpoints, so a day is always scored whole."""

from typing import Any

from django.db import connection, transaction
from django.db.models import Case, CharField, Count, F, QuerySet, Sum, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.models import User, guest_filter
from games.daily import days
from games.daily.matchpoints import awards
from games.daily.models import Attempt, Day, Standing
from games.daily.selectors.results import fields_of

_REST_FACTOR = 20
"""A day rests this many times as long as its scoring took, so a large field can't keep the database busy."""
_LOCK_KEY = int.from_bytes(b"daily")
# In SQL, so that no row comes to Python. SQLite needs the first WHERE to parse the ON CONFLICT.
_WRITE = """INSERT INTO daily_standing (variant, period, user_id, app_id, score, boards)
    SELECT %s, %s, player, made_by, total, played FROM ({totals}) AS totals WHERE true
    ON CONFLICT (user_id, variant, period) DO UPDATE SET score = excluded.score, boards = excluded.boards
    WHERE daily_standing.score <> excluded.score OR daily_standing.boards <> excluded.boards"""


def score_changed_days() -> None:
    due = Day.objects.filter(changes__gt=F("changes_scored"), rests_until__lte=timezone.now())
    for day in list(due):
        began = timezone.now()
        if _score(day):
            rests_until = (now := timezone.now()) + _REST_FACTOR * (now - began)
            # After the commit, so that scoring never waits for a row while it holds the lock.
            Day.objects.filter(pk=day.pk).update(changes_scored=day.changes, rests_until=rests_until)


def forget_player(*, user: User) -> None:
    """Holds off scoring until the account is gone, or its standings could be written again behind the cascade."""
    if not user.is_guest:
        _lock("pg_advisory_xact_lock")


@transaction.atomic
def _score(day: Day) -> bool:
    """Days share their month's rows, so one is scored at a time. Returns False if another is being scored."""
    if not _lock("pg_try_advisory_xact_lock"):
        return False
    month = days.month_of(day.date)
    _write(day.variant, day.date.isoformat(), _day_totals(day))
    _write(day.variant, month, _month_totals(day.variant, month))
    return True


def _lock(function: str) -> bool:
    if connection.vendor != "postgresql":
        return True  # SQLite has only one writer.
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [_LOCK_KEY])
        return cursor.fetchone()[0] is not False


def _day_totals(day: Day) -> QuerySet[Any, Any]:
    board_ids = list(day.boards.values_list("id", flat=True))
    scores = [
        When(board_id=board_id, net=net, then=award.score)
        for board_id, field in fields_of(board_ids).items()
        for net, award in awards(field).items()
    ]
    counted = Attempt.objects.filter(board_id__in=board_ids, net__isnull=False, user__isnull=False)
    of_accounts = counted.exclude(guest_filter("user__"))
    players = of_accounts.values(
        player=F("user_id"), made_by=Coalesce("user__app_id", Value(""), output_field=CharField())
    )
    return players.annotate(total=Sum(Case(*scores, default=0)), played=Count("*"))


def _month_totals(variant: str, month: str) -> QuerySet[Any, Any]:
    its_days = [f"{month}-{number:02}" for number in range(1, 32)]
    players = Standing.objects.filter(variant=variant, period__in=its_days).values(
        player=F("user_id"), made_by=F("app_id")
    )
    return players.annotate(total=Sum("score"), played=Sum("boards"))


def _write(variant: str, period: str, totals: QuerySet[Any, Any]) -> None:
    sql, parameters = totals.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(_WRITE.format(totals=sql), [variant, period, *parameters])
