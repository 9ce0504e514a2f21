"""What the organiser should do next, and which matches are unfinished."""

from datetime import datetime, timedelta
from enum import StrEnum

from django.utils import timezone
from msgspec import Struct
from msgspec.structs import replace

from games.rules.seats import Seat
from games.rules.terms import Status
from games.rules.tricks import TRICKS_IN_A_HAND
from games.tables import store
from games.tables.models import TableRow
from games.tournaments.formats.drive import rounds_of_play
from games.tournaments.formats.knockout import last_one_in
from games.tournaments.models import RoundStatus, TournamentStatus
from games.tournaments.selectors.progress import Progress

_MOSTLY_FINISHED = 0.75


class Step(StrEnum):
    ADD_ENTRIES = "add_entries"
    PAIR_ROUND = "pair_round"
    START_ROUND = "start_round"
    ENTER_SCORES = "enter_scores"
    ENTER_CARDS = "enter_cards"
    WAIT = "wait"
    RESUME = "resume"
    FINISH = "finish"
    NOTHING = "nothing"


class NextStep(Struct, frozen=True):
    step: Step
    round_number: int | None = None
    at: datetime | None = None
    """When the service will take this step by itself."""


class UnfinishedMatch(Struct, frozen=True):
    """A match of the current round that has no result. The last three fields are known only online."""

    table_number: int
    is_slow: bool
    hands_played: int | None = None
    away: tuple[Seat, ...] = ()
    was_abandoned: bool = False


class Seats(Struct, frozen=True):
    tables: int
    byes: int


def next_step(progress: Progress) -> NextStep:
    tournament, last = progress.tournament, progress.current_round
    if tournament.is_over:
        return NextStep(Step.NOTHING)
    if tournament.status == TournamentStatus.PAUSED:
        return NextStep(Step.RESUME)
    if last is None:
        at = tournament.awaited_start
        return NextStep(Step.PAIR_ROUND, 1, at) if progress.can_pair_next else NextStep(Step.ADD_ENTRIES, at=at)
    if tournament.self_scored:
        return NextStep(Step.FINISH if is_played_out(progress) else Step.ENTER_CARDS)
    if _is_won_by_default(progress):
        return NextStep(Step.FINISH)
    if last.status == RoundStatus.FINISHED:
        step, number = (Step.PAIR_ROUND, last.number + 1) if progress.can_pair_next else (Step.FINISH, None)
        return NextStep(step, number, tournament.next_round_at)
    if not tournament.is_online:
        return NextStep(Step.ENTER_SCORES, last.number)
    if last.status == RoundStatus.PAIRED:
        return NextStep(Step.START_ROUND, last.number, tournament.next_round_at)
    return NextStep(Step.WAIT, last.number)


def is_played_out(progress: Progress) -> bool:
    """Whether every score is in and no round is left, even if the tournament is paused."""
    if progress.tournament.self_scored:
        finals = {number for number, card in progress.field.cards.items() if card.final is not None}
        return finals.issuperset(progress.field.active)
    last = progress.current_round
    is_over = last is not None and last.status == RoundStatus.FINISHED and not progress.can_pair_next
    return is_over or _is_won_by_default(progress)


def _is_won_by_default(progress: Progress) -> bool:
    """Whether a knockout in a hall has only one pair left. Online, its last match is forfeited by itself."""
    tournament = progress.tournament
    return (
        tournament.system.eliminates
        and not tournament.is_online
        and bool(last_one_in(progress.field, progress.history))
    )


def seats_to_start(progress: Progress) -> Seats:
    """Count the tables and byes of the round that starts next, whether or not it is paired."""
    last, plan = progress.current_round, progress.plan
    field = replace(progress.field, active=(*progress.entries_to_pair, *progress.fillers_to_pair))
    if last and last.status == RoundStatus.PAIRED:
        pairing = progress.history[-1]
    elif progress.tournament.system.has_fixed_schedule:
        pairing = progress.tournament.system.pair(plan, field, progress.history)
    else:  # These fill every table that they can, and a large Swiss is slow to pair.
        tables = len(field.available) // plan.entries_per_table
        return Seats(tables, len(field.active) - tables * plan.entries_per_table)
    return Seats(len(pairing.matches), len(pairing.byes))


def unfinished_matches(progress: Progress) -> dict[int, UnfinishedMatch]:
    """Return the open matches by table number. One is slow if it is over its time, or three quarters are done."""
    tournament, last = progress.tournament, progress.current_round
    if last is None or last.status == RoundStatus.FINISHED or tournament.self_scored:
        return {}
    table_ids = dict(last.matches.filter(result=None).values_list("table_number", "table_id"))
    is_running = tournament.status == TournamentStatus.RUNNING
    most_are_done = len(table_ids) <= (1 - _MOSTLY_FINISHED) * len(progress.history[-1].matches)
    elapsed = timezone.now() - (last.started_at or last.paired_at)
    hands_due = elapsed / timedelta(minutes=tournament.minutes_per_hand)
    if not tournament.is_online:
        is_slow = is_running and (most_are_done or hands_due > tournament.hands_per_round)
        return {number: UnfinishedMatch(number, is_slow) for number in table_ids}
    states = {row.id: store.from_row(row).state for row in TableRow.objects.filter(id__in=table_ids.values())}
    return {
        number: UnfinishedMatch(
            number,
            is_slow=is_running and (most_are_done or hands_due > len(state.results) + 1),
            hands_played=len(state.results),
            away=tuple(seat for seat in Seat if state.chair(seat).away),
            was_abandoned=state.status is Status.ABANDONED,
        )
        for number, table_id in table_ids.items()
        if (state := states.get(table_id))
    }


def tricks_unaccounted_for(progress: Progress) -> float | None:
    """Return how far the score cards' final totals are from the tricks played, or None if that can't be known."""
    plan, field = progress.plan, progress.field
    finals = [card.final for number in field.active if (card := field.cards.get(number)) and card.final is not None]
    all_played_all = (
        not field.withdrawn and len(finals) == len(field.active) and not len(finals) % plan.entries_per_table
    )
    if not (plan.self_scored and plan.counts_tricks and finals and all_played_all):
        return None
    return sum(finals) - len(finals) * rounds_of_play(plan) * plan.hands_per_round * TRICKS_IN_A_HAND // 2


# Names from release 1.0.
OpenTable = UnfinishedMatch
open_tables = unfinished_matches
