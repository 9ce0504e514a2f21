"""Sets the time of an online tournament's next automatic step. The caller holds the lock."""

from datetime import datetime, timedelta

from django.utils import timezone

from games.tournaments.models import RoundStatus, Tournament
from games.tournaments.selectors.progress import Progress

SETTINGS = frozenset({"starts_at", "auto_advance", "break_seconds", "round_interval_minutes", "round_count"})
"""The settings that affect the timetable."""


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
    if tournament.round_interval_minutes and (opening := tournament.starts_at or progress.rounds[0].started_at):
        return max(due, opening + timedelta(minutes=tournament.round_interval_minutes * len(ends)))
    return due
