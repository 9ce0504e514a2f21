"""Pairs and starts rounds, and pauses and ends a tournament. Each step is safe to repeat."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from accounts.models import User
from games.tables.services import directing
from games.tournaments.formats.catalogue import next_round
from games.tournaments.formats.plan import MOVEMENT_VERSION, SCORING_VERSION
from games.tournaments.models import Action, EntryKind, Match, Round, RoundStatus, Tournament, TournamentStatus
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.ways_back import has_begun, why_not_reopen, why_not_undo
from games.tournaments.selectors.wording import sentences
from games.tournaments.services import entries, online, outcomes, roster, timetable
from games.tournaments.services.common import audit, check_reason, log_language, organising
from whist_service.kernel.errors import Code, Refusal


def pair_round(*, tournament_id: str, by: User | None, number: int) -> Round:
    """Pair round `number`, or return it if it is already paired."""
    with organising(tournament_id, by) as tournament:
        if paired := tournament.rounds.filter(number=number).first():
            return paired
        _require_next_to_pair(tournament, number)
        roster.assign_partners(tournament)
        entries.update_fillers(tournament)
        if number == 1:
            roster.draw_seeds(tournament)
            tournament.movement_version, tournament.scoring_version = MOVEMENT_VERSION, SCORING_VERSION
        progress = Progress(tournament)
        if (pairing := next_round(progress.plan, progress.field, progress.history)) is None:
            raise _no_next_round(progress)
        paired = Round.objects.create(
            tournament=tournament, number=number, byes=pairing.byes, excused=pairing.excused, lineup=pairing.lineup
        )
        Match.objects.bulk_create(
            Match(round=paired, table_number=m.table, ns=m.ns, ew=m.ew, board_set=m.board_set) for m in pairing.matches
        )
        tournament.status = TournamentStatus.RUNNING
        tournament.save()
        if number == 1:
            timetable.reschedule(tournament)
        counts = {"number": number, "tables": len(pairing.matches), "byes": len(pairing.byes)}
        audit(
            tournament, by, Action.PAIRED, lambda: _("Round %(number)d. Tables: %(tables)d. Byes: %(byes)d.") % counts
        )
        if not pairing.matches and not tournament.is_online:
            outcomes.close_if_complete(tournament, paired)
        return paired


def start_round(*, tournament_id: str, by: User | None, number: int) -> Round:
    """Start a round, pairing it first if needed. Online, this creates its game tables."""
    with organising(tournament_id, by) as tournament:
        started = pair_round(tournament_id=tournament_id, by=by, number=number)
        if started.status != RoundStatus.PAIRED:
            return started
        tournament.refresh_from_db()
        _require_not_paused(tournament)
        outcomes.mark_playing(started)
        tournament.next_round_at = None
        tournament.save()
        audit(tournament, by, Action.ROUND_STARTED, lambda: f"{started}.")
        progress, matches = Progress(tournament), list(started.matches.all())
        if tournament.is_online:
            to_play = [match for match in matches if not outcomes.forfeit_if_withdrawn(progress, match)]
            online.create_tables(progress, to_play, number)
        online.announce_round(progress, matches, number)
        outcomes.close_if_complete(tournament, started)
        return started


def undo_pairing(*, tournament_id: str, by: User, number: int, reason: str = "") -> None:
    """Delete a round's pairing. This is possible online until it starts, and in a hall while it has no score."""
    with organising(tournament_id, by) as tournament:
        if (paired := tournament.rounds.filter(number=number).first()) is None:
            return
        if refusal := why_not_undo(tournament, paired):
            raise refusal
        paired.delete()
        if number == 1:
            tournament.entries.filter(kind=EntryKind.FILLER).delete()
            tournament.status = TournamentStatus.REGISTRATION
            if tournament.starts_at and tournament.starts_at <= timezone.now():
                tournament.start_tried_for = tournament.starts_at  # Or it would be paired again at once.
            roster.admit_from_waiting_list(tournament)
        tournament.next_round_at = None
        tournament.save()
        audit(tournament, by, Action.PAIRING_UNDONE, lambda: f"{paired}.", reason)


def pause(*, tournament_id: str, by: User, reason: str = "") -> None:
    """Stop the bots, the clocks and the schedule. Results can still be entered."""
    _set_paused(tournament_id, by, reason, paused=True)


def resume(*, tournament_id: str, by: User, reason: str = "") -> None:
    _set_paused(tournament_id, by, reason, paused=False)


def finish(*, tournament_id: str, by: User | None, reason: str = "", leave_out_open_round: bool = False) -> None:
    """Make the standings final.

    A match that is still in play counts for the hands that it has scored. With `leave_out_open_round`, nothing of
    a round that is still open counts.
    """
    with organising(tournament_id, by, even_if_over=True) as tournament:
        if not tournament.has_begun:
            raise Refusal(Code.WRONG_PHASE, _("No round has been paired. Cancel the tournament instead."))
        _end(tournament, by, TournamentStatus.FINISHED, reason, leave_out=leave_out_open_round)


def cancel(*, tournament_id: str, by: User, reason: str) -> None:
    with organising(tournament_id, by, even_if_over=True) as tournament:
        check_reason(reason, _("Give a reason for cancelling."))
        _end(tournament, by, TournamentStatus.CANCELLED, reason)


def reopen(*, tournament_id: str, by: User, reason: str) -> None:
    """Undo the end of a tournament in a hall, and reopen the matches that it cut short."""
    with organising(tournament_id, by, even_if_over=True) as tournament:
        check_reason(reason, _("Give a reason for reopening."))
        if not tournament.is_over:
            return
        if refusal := why_not_reopen(tournament):
            raise refusal
        if last := tournament.rounds.last():
            outcomes.reopen(last)
        tournament.status = TournamentStatus.RUNNING if last else TournamentStatus.REGISTRATION
        tournament.finished_at, tournament.scoring_version = None, SCORING_VERSION
        tournament.save()
        audit(tournament, by, Action.REOPENED, reason=reason)


def _end(
    tournament: Tournament, by: User | None, status: TournamentStatus, reason: str, *, leave_out: bool = False
) -> None:
    if tournament.is_over:
        return
    last = tournament.rounds.exclude(status=RoundStatus.FINISHED).first()
    with log_language(tournament, by):
        detail = _what_is_left(tournament, last, leave_out) if last and not tournament.self_scored else ""
    if last and tournament.self_scored:
        outcomes.cut_short(tournament, last, by)
    elif last and not has_begun(tournament, last):
        last.delete()
    elif last:
        last.left_out = leave_out
        outcomes.cut_short(tournament, last, by)
    if not tournament.is_online:
        outcomes.release_hall_boards(tournament)
    tournament.status, tournament.finished_at, tournament.next_round_at = status, timezone.now(), None
    tournament.save()
    audit(tournament, by, Action(status.value), detail if status == TournamentStatus.FINISHED else "", reason)
    online.announce_end(tournament)


def _what_is_left(tournament: Tournament, last: Round, leave_out: bool) -> str:
    """Say, for the log, what becomes of the round that is open at the end."""
    numbers = {"number": last.number, "count": last.matches.filter(result=None).count()}
    if not has_begun(tournament, last):
        return _("Round %(number)d had no score, and its pairing was deleted.") % numbers
    if leave_out:
        return _("Round %(number)d. Tables still open: %(count)d. The whole round is left out.") % numbers
    return _("Round %(number)d. Tables still open: %(count)d. The scores that were in count.") % numbers


def _set_paused(tournament_id: str, by: User, reason: str, *, paused: bool) -> None:
    with organising(tournament_id, by) as tournament:
        if not tournament.has_begun:
            hint = _("To put it off, change its start time.") if tournament.awaited_start else ""
            raise Refusal(Code.WRONG_PHASE, sentences(_("The tournament has not begun."), hint))
        if paused == (tournament.status == TournamentStatus.PAUSED):
            return
        tournament.status = TournamentStatus.PAUSED if paused else TournamentStatus.RUNNING
        if tournament.next_round_at and not paused:
            fresh_break = timezone.now() + timedelta(seconds=tournament.break_seconds)
            tournament.next_round_at = max(tournament.next_round_at, fresh_break)
        tournament.save()
        for match in online.open_matches(tournament):
            directing.set_paused(table_id=match.table_id, paused=paused)
        audit(tournament, by, Action.PAUSED if paused else Action.RESUMED, reason=reason)


def _require_next_to_pair(tournament: Tournament, number: int) -> None:
    _require_not_paused(tournament)
    last = tournament.rounds.last()
    if number != (due := last.number + 1 if last else 1):
        detail = _("The next round to pair is round %(due)d, not %(number)d.") % {"due": due, "number": number}
        raise Refusal(Code.WRONG_PHASE, detail)
    if last and last.status != RoundStatus.FINISHED:
        missing = [str(match.table_number) for match in last.matches.filter(result=None)[:11]]
        detail = _("Round %(number)d is not over. Tables without a result: %(tables)s.")
        if len(missing) > 10:
            detail = _("Round %(number)d is not over. Tables without a result: %(tables)s and more.")
        tables = ", ".join(missing[:10]) or pgettext("tables", "none")
        raise Refusal(Code.WRONG_PHASE, detail % {"number": last.number, "tables": tables})


def _require_not_paused(tournament: Tournament) -> None:
    if tournament.status == TournamentStatus.PAUSED:
        raise Refusal(Code.WRONG_PHASE, _("The tournament is paused. Resume it first."))


def _no_next_round(progress: Progress) -> Refusal:
    if (left := len(progress.field.active)) < (needed := progress.plan.entries_per_table):
        detail = _("A table needs %(needed)d entries, and the tournament has %(count)d.")
        return Refusal(Code.WRONG_PHASE, detail % {"needed": needed, "count": left})
    return Refusal(Code.WRONG_PHASE, _("Round %(number)d was the last.") % {"number": len(progress.rounds)})
