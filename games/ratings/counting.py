"""Works out how one finished game changes its players' records, without touching the database."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from games.ratings import allowances, bot_games, scale
from games.ratings.attendance import Attendance
from games.ratings.models import Allowances, MonthRecord, Outcome, RatingReason, Record
from games.ratings.verdicts import IN_FULL, Verdict, verdict_for
from games.rules.seats import SEATS, Seat
from games.rules.state import State
from games.rules.terms import Status
from games.tables.table import Table


class Change(NamedTuple):
    """The fields of an entry that follow from the log."""

    outcome: Outcome
    rated: bool
    rating_before: int
    rating_after: int
    reason: RatingReason


def is_countable(table: Table) -> bool:
    return table.state.status is Status.FINISHED and not table.state.preset


def count_game(
    table: Table,
    records: Mapping[Seat, Record],
    at: datetime,
    attendance: Attendance | None,
    met: Mapping[int, Allowances],
) -> dict[Seat, Change]:
    """Adds a game to the records and to their allowances in `met`, in memory.

    With no `attendance`, only the result counts. In a rated game, a seat with no record counts as a newcomer.
    """
    state, rated = table.state, table.is_rated
    beliefs = {seat: records[seat].belief if seat in records else scale.NEWCOMER for seat in SEATS}
    usual = scale.after_game(beliefs, state.winner) if rated else beliefs
    changes = {}
    for seat, record in records.items():
        outcome = Outcome.DRAWN if state.winner is None else Outcome.WON if state.winner is seat.team else Outcome.LOST
        add_statistics(record, state, seat, outcome)
        verdict = _judge(seat, state, records, at, attendance, met[record.pk]) if rated and attendance else IN_FULL
        if rated:
            _add_rating(record, _belief_after(seat, verdict, beliefs, usual[seat]), outcome, verdict.reason)
        changes[seat] = Change(outcome, rated, beliefs[seat].rating, record.belief.rating, verdict.reason)
    return changes


def add_to_month(month: MonthRecord, change: Change) -> None:
    month.gain += change.rating_after - change.rating_before
    if change.reason.earns_a_game:
        month.games += 1
        month.wins += change.outcome is Outcome.WON
        month.draws += change.outcome is Outcome.DRAWN


def _judge(
    seat: Seat, state: State, records: Mapping[Seat, Record], at: datetime, attendance: Attendance, own: Allowances
) -> Verdict:
    opponents = [record.pk for other, record in records.items() if other.team is not seat.team]
    verdict = verdict_for(seat, state, attendance, allowances.weight_against(own, opponents, at))
    if verdict.weight:
        allowances.spend(own, [record.pk for other, record in records.items() if other is not seat], verdict.weight, at)
    return verdict


def _belief_after(
    seat: Seat, verdict: Verdict, beliefs: Mapping[Seat, scale.Belief], usual: scale.Belief
) -> scale.Belief:
    before = beliefs[seat]
    if verdict.is_forfeit:
        # Sigma stays, since a smaller one would raise the rating.
        after = scale.Belief(scale.after_game(beliefs, seat.team.other)[seat].mu, before.sigma)
    else:
        after = before.towards(usual, verdict.weight)
    return after.at_most(before.rating - 1) if verdict.must_fall else after


def _add_rating(record: Record, belief: scale.Belief, outcome: Outcome, reason: RatingReason) -> None:
    record.mu, record.sigma, record.rating = belief.mu, belief.sigma, belief.rating
    record.best_rating = max(record.best_rating, record.rating)
    if reason.earns_a_game:
        record.rated_games += 1
        record.rated_wins += outcome is Outcome.WON
        record.rated_draws += outcome is Outcome.DRAWN


def add_statistics(record: Record, state: State, seat: Seat, outcome: Outcome) -> None:
    team = seat.team
    record.games += 1
    record.wins += outcome is Outcome.WON
    record.draws += outcome is Outcome.DRAWN
    record.walkouts += state.chair(seat).away
    record.streak = record.streak + 1 if outcome is Outcome.WON else 0
    record.best_streak = max(record.best_streak, record.streak)
    points = state.points_scored()
    record.points_for += points[team]
    record.points_against += points[team.other]
    record.against_bots = bot_games.with_game(record.against_bots, state, seat)
    for hand in state.results:
        record.hands += 1
        record.tricks += hand.tricks[team]
        if hand.contract and hand.contract.bidder is seat:
            record.grands_bid += 1
            record.grands_made += hand.tricks.leader is team
