"""Stores a match's outcome, and closes a round after its last result. The caller holds the lock."""

import msgspec
from django.utils import timezone

from accounts.models import User
from games.rules.seats import Team
from games.tables.services import directing
from games.tournaments.formats.duplicate import board_numbers
from games.tournaments.formats.records import Outcome
from games.tournaments.models import Match, Result, Round, RoundStatus, Tournament, TournamentStatus
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.ways_back import has_begun as has_begun  # A name from release 1.0.
from games.tournaments.services import online, timetable


def store(match: Match, outcome: Outcome, by: User | None, *, cut_short: bool = False) -> None:
    data = msgspec.to_builtins(outcome)
    match.result = Result.objects.create(match=match, data=data, entered_by=by, cut_short=cut_short)
    match.save(update_fields=["result"])


def stop(match: Match, by: User | None, forfeit: Team | None = None, *, cut_short: bool = False) -> None:
    """End a match where it stands. Hands that its online table has scored still count."""
    hands = online.end_game(match, forfeit) if match.table_id else ()
    store(match, Outcome(hands, forfeit), by, cut_short=cut_short)


def forfeit_if_withdrawn(progress: Progress, match: Match) -> bool:
    """Forfeit the match if a pair has withdrawn, and return whether it did. Drives and duplicate play on."""
    if not progress.tournament.system.plays_matches:
        return False
    sides = {Team.NS: match.ns[0], Team.EW: match.ew[0]}
    gone = [team for team, number in sides.items() if not progress.is_active(number)]
    if gone:
        stop(match, None, gone[0] if len(gone) == 1 else None)
    return bool(gone)


def mark_playing(played: Round) -> None:
    if played.status == RoundStatus.PAIRED:
        played.status, played.started_at = RoundStatus.PLAYING, timezone.now()
        played.save()


def close_if_complete(tournament: Tournament, played: Round) -> None:
    if played.status == RoundStatus.FINISHED or played.matches.filter(result=None).exists():
        return
    _close(tournament, played)
    timetable.reschedule(tournament)


def cut_short(tournament: Tournament, played: Round, by: User | None) -> None:
    if not tournament.self_scored:
        for match in played.matches.filter(result=None):
            stop(match, by, cut_short=True)
    _close(tournament, played)


def reopen(played: Round) -> None:
    """Reopen the matches that finishing the tournament cut short. Other results stand."""
    played.matches.filter(result__cut_short=True).update(result=None)
    played.left_out = False
    if played.matches.filter(result=None).exists():
        played.status, played.finished_at = RoundStatus.PLAYING, None
    played.save()


def open_again(tournament: Tournament, match: Match) -> None:
    """Leave a match of the latest round without a result. Online it gets a new game, since none can be resumed."""
    played = match.round
    match.result, match.absent, match.table_id = None, [], ""
    match.save(update_fields=["result", "absent", "table_id"])
    if played.status == RoundStatus.FINISHED:
        reopen(played)
        timetable.reschedule(tournament)
    if tournament.is_online and played.status == RoundStatus.PLAYING:
        progress = Progress(tournament)
        if forfeit_if_withdrawn(progress, match):
            close_if_complete(tournament, played)
            return
        online.create_tables(progress, [match], played.number)
        if tournament.status == TournamentStatus.PAUSED:
            directing.set_paused(table_id=match.table_id, paused=True)
        online.announce_round(progress, [match], played.number)


def release_hall_boards(tournament: Tournament) -> None:
    """Make the played boards visible when a tournament in a hall ends. Unplayed ones stay hidden."""
    sets = set(Match.objects.filter(round__tournament=tournament).values_list("board_set", flat=True))
    played = [number for board_set in sets if board_set for number in board_numbers(tournament.plan, board_set)]
    tournament.boards.filter(number__in=played).update(released=True)


def _close(tournament: Tournament, played: Round) -> None:
    played.status, played.finished_at = RoundStatus.FINISHED, timezone.now()
    played.save()
    online.release_boards(tournament, played)
