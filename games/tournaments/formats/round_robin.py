"""Round robin: every pair meets every other once."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from games.rules.texts import gettext_noop
from games.tournaments.formats.base import Format, Measure, Score
from games.tournaments.formats.kept_seats import at_kept_tables
from games.tournaments.formats.match_play import DIFFERENCE, SCORED, Played, difference_and_scored, matches_by_pair
from games.tournaments.formats.matching import cheapest_matching, seat_in_turn, times_met
from games.tournaments.formats.plan import Plan
from games.tournaments.formats.records import Field, History, Pairing


class RoundRobin(Format):
    title = gettext_noop("Round robin")
    max_entries = 100
    plays_matches = True
    has_fixed_schedule = True

    def total_rounds(self, plan: Plan, field: Field, history: History) -> int:
        unmet = _unmet(field.active, history)
        busiest = max(Counter(entry for pair in unmet for entry in pair).values(), default=0)
        tables = max(1, len(field.active) // 2)
        needed = len(history) + max(busiest, -(-len(unmet) // tables))
        return min(needed, plan.rounds or needed)

    def pair(self, plan: Plan, field: Field, history: History) -> Pairing:
        """Pair by the circle method. If entries have changed, those with most matches left get priority."""
        lineup = history[0].lineup if history else field.active
        scheduled = _circle(lineup, len(history))
        available = field.available
        place = {entry: index for index, entry in enumerate(available)}
        unmet = _unmet(available, history)
        to_play = Counter(entry for pair in unmet for entry in pair)
        costs = {
            (place[a], place[b]): (2 * len(place) - to_play[a] - to_play[b]) * len(place) + ({a, b} not in scheduled)
            for a, b in unmet
        }
        opponents = [(available[a], available[b]) for a, b in cheapest_matching(len(place), costs)]
        return at_kept_tables(field.pairing(seat_in_turn(opponents, history), lineup), field, history, may_turn=True)

    def measures(self, plan: Plan) -> tuple[Measure, ...]:
        return (
            Measure(
                gettext_noop("Match points"),
                gettext_noop(
                    "1 for a win, ½ for a draw, nothing for a bye or against a pair that left "
                    "before it had met everyone."
                ),
            ),
            Measure(gettext_noop("Head to head"), gettext_noop("Match points won against those on the same score.")),
            DIFFERENCE,
            SCORED,
        )

    def scores(self, plan: Plan, field: Field, history: History) -> dict[int, Score]:
        played = _matches_that_count(field, history)
        total = {e: sum(match.earned for match in played[e]) for e in field.everyone}
        net = {e: total[e] - field.penalties.get(e, 0) for e in field.everyone}
        among_equals = {e: sum(m.earned for m in played[e] if net[m.opponent] == net[e]) for e in field.everyone}
        return {e: Score(total[e], (among_equals[e], *difference_and_scored(played[e]))) for e in field.everyone}

    def scores_in(self, plan: Plan, field: Field, history: History, part: range) -> dict[int, float]:
        played = _matches_that_count(field, history)
        return {e: sum(match.earned for match in played[e] if match.round_index in part) for e in field.everyone}


def _matches_that_count(field: Field, history: History) -> dict[int, list[Played]]:
    """Leave out matches against a pair that left early, or its opponents would have one more than the rest."""
    played, met = matches_by_pair(history), times_met(history)
    left_early = {gone for gone in field.withdrawn if not all(met[gone, entry] for entry in field.active)}
    for entry in field.active:
        played[entry] = [match for match in played[entry] if match.opponent not in left_early]
    return played


def _unmet(entries: Sequence[int], history: History) -> list[tuple[int, int]]:
    met = times_met(history)
    return [pair for pair in combinations(entries, 2) if pair not in met]


def _circle(lineup: Sequence[int | None], round_index: int) -> set[frozenset[int | None]]:
    pivot, *ring = [*lineup, None] if len(lineup) % 2 else lineup
    turn = round_index % len(ring)
    order = [pivot, *ring[turn:], *ring[:turn]]
    return {frozenset((order[i], order[-1 - i])) for i in range(len(order) // 2)}
