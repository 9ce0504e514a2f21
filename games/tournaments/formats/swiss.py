"""Swiss: pairs on the same score meet, and nobody is eliminated."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from games.tournaments.formats.base import Format, Measure, Score
from games.tournaments.formats.match_play import DIFFERENCE, SCORED, WIN, difference_and_scored, matches_by_pair
from games.tournaments.formats.matching import cheapest_matching, seat_in_turn, times_met
from games.tournaments.formats.plan import Plan
from games.tournaments.formats.records import Field, History, Pairing

_WHOLE_GRAPH_UP_TO = 128
_FIRST_REACH = 8


class Swiss(Format):
    title = "Swiss"
    is_seeded = True
    plays_matches = True

    def total_rounds(self, plan: Plan, field: Field, history: History) -> int:
        starters = len(history[0].seated) + len(history[0].byes) if history else len(field.active)
        return plan.rounds or max(1, (starters - 1).bit_length())

    def pair(self, plan: Plan, field: Field, history: History) -> Pairing:
        available, ranking = set(field.available), self.ranking(plan, field, history)
        ranked = [entry for entry in ranking if entry in available]
        draw = _Draw(ranked, [ranking[entry].total for entry in ranked], history)
        return field.pairing(seat_in_turn(draw.opponents(), history))

    def measures(self, plan: Plan) -> tuple[Measure, ...]:
        return (
            Measure("Match points", "1 for a win or a bye, ½ for a draw."),
            Measure("Opponents", "The match points of all opponents met (Buchholz)."),
            DIFFERENCE,
            SCORED,
        )

    def scores(self, plan: Plan, field: Field, history: History) -> dict[int, Score]:
        played, byes = matches_by_pair(history), _byes(history)
        total = {e: sum(match.earned for match in played[e]) + WIN * byes[e] for e in field.everyone}
        return {
            e: Score(total[e], (sum(total[match.opponent] for match in played[e]), *difference_and_scored(played[e])))
            for e in field.everyone
        }


def _byes(history: History) -> Counter[int]:
    return Counter(entry for pairing in history for entry in pairing.byes)


class _Draw:
    """Finds one round's opponents, as a matching over places in the standings. An extra place stands for the bye.

    The costs, each outweighing all later ones together: a second bye, a rematch, a bye high in the standings,
    gaps in score, and straying from "the top half of a score group plays its bottom half".
    """

    def __init__(self, ranked: Sequence[int], totals: Sequence[float], history: History) -> None:
        self.ranked, self.size = ranked, len(ranked)
        self.half_points = [round(2 * total) for total in totals]
        self.met, self.byes = times_met(history), _byes(history)
        self.natural = list(self._natural_opponents())
        spread = max(self.half_points, default=0) - min(self.half_points, default=0)
        self.gap_cost = self.size**2 + 1
        self.bye_cost = self.gap_cost * (self.size * spread**2 + 1)
        self.rematch_cost = self.bye_cost * (self.size + 1)
        self.second_bye_cost = self.rematch_cost * (self.size * len(history) + 1)

    def opponents(self) -> list[tuple[int, int]]:
        # The algorithm is cubic, so a large field first tries near opponents only, and widens if that breaks a rule.
        reach = self.size if self.size <= _WHOLE_GRAPH_UP_TO else _FIRST_REACH
        while True:
            matched = cheapest_matching(self.size + self.size % 2, self._costs(reach))
            if reach >= self.size or self._is_flawless(matched):
                return [(self.ranked[a], self.ranked[b]) for a, b in matched if b < self.size]
            reach *= 4

    def _natural_opponents(self) -> Iterator[int]:
        for _, group in groupby(range(self.size), key=self.half_points.__getitem__):
            places = list(group)
            half = len(places) // 2
            yield from places[half : 2 * half] + places[:half] + places[2 * half :]

    def _costs(self, reach: int) -> dict[tuple[int, int], int]:
        costs = {
            (a, b): self._cost(a, b)
            for a in range(self.size)
            for centre in (a, self.natural[a])
            for b in range(max(a + 1, centre - reach), min(self.size, centre + reach + 1))
        }
        if self.size % 2:
            for place, entry in enumerate(self.ranked):
                height = self.size - 1 - place
                costs[place, self.size] = self.byes[entry] * self.second_bye_cost + height * self.bye_cost
        return costs

    def _cost(self, a: int, b: int) -> int:
        gap = self.half_points[a] - self.half_points[b]
        straying = b - a if gap else abs(b - self.natural[a])
        return self.met[self.ranked[a], self.ranked[b]] * self.rematch_cost + gap**2 * self.gap_cost + straying

    def _is_flawless(self, matched: list[tuple[int, int]]) -> bool:
        due_a_bye = min(reversed(range(self.size)), key=lambda place: self.byes[self.ranked[place]])
        return 2 * len(matched) >= self.size and all(
            a == due_a_bye if b == self.size else not self.met[self.ranked[a], self.ranked[b]] for a, b in matched
        )
