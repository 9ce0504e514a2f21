"""Sets the time of an online tournament's next automatic step. The caller holds the lock."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from games.tournaments.models import RoundStatus, Tournament
from games.tournaments.selectors.progress import Progress

SETTINGS = frozenset(
    {"starts_at", "time_zone", "auto_advance", "break_seconds", "round_interval_minutes", "round_count"}
)
"""The settings that affect the timetable."""

_MAX_LAG = timedelta(minutes=1)


def reschedule(tournament: Tournament) -> None:
    if tournament.is_online and not tournament.is_over:
        tournament.next_round_at = _next_step_at(Progress(tournament))
        tournament.save(update_fields=["next_round_at"])


def _next_step_at(progress: Progress) -> datetime | None:
    tournament, last = progress.tournament, progress.current_round
    if last is None or last.status == RoundStatus.PLAYING:
        return None
    ends = [played.finished_at for played in progress.rounds if played.finished_at]
    if not ends:
        return tournament.awaited_start
    if last.status == RoundStatus.FINISHED and not progress.can_pair_next:
        return timezone.now()
    if not tournament.auto_advance:
        return None
    due = ends[-1] + timedelta(seconds=tournament.break_seconds)
    starts = [played.started_at for played in progress.rounds if played.started_at]
    if tournament.round_interval_minutes and starts:
        return max(due, _next_turn(tournament, timedelta(minutes=tournament.round_interval_minutes), starts))
    return due


def _next_turn(tournament: Tournament, interval: timedelta, starts: Sequence[datetime]) -> datetime:
    """Return the time one interval after the last of the rounds' `starts`.

    A round that started just after its turn counts as on time, or each start's lag would add up.
    """
    # Adding to a local time keeps the time of day. One that the clocks skip stays as it is, for the turn after.
    zone = UTC if interval % timedelta(days=1) else tournament.zone
    lag, turn = min(_MAX_LAG, interval / 10), tournament.starts_at or starts[0]
    for start in starts:
        is_on_time = timedelta(0) <= start - turn.astimezone(UTC) <= lag
        turn = (turn if is_on_time else start).astimezone(zone) + interval
    return turn.astimezone(UTC)
