"""Swiss: pairs on the same score meet, and nobody is eliminated."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, islice

from msgspec.structs import replace

from games.rules.texts import gettext_noop
from games.tournaments.formats.base import Format, Measure, Score
from games.tournaments.formats.drive import round_scores
from games.tournaments.formats.kept_seats import at_kept_tables
from games.tournaments.formats.look_ahead import Edge, cheapest_first, rounds_short
from games.tournaments.formats.match_play import DIFFERENCE, DRAW, SCORED, WIN, difference_and_scored, matches_by_pair
from games.tournaments.formats.matching import cheapest_matching, seat_in_turn, times_met
from games.tournaments.formats.plan import Plan, RanksBy
from games.tournaments.formats.records import Field, History, Pairing

_WHOLE_GRAPH_UP_TO = 128
_FIRST_REACH = 8
_LOOK_AHEAD_UP_TO = 32
_DRAWS_TO_TRY = 30
_GAME_POINTS = Measure(
    gettext_noop("Points"),
    gettext_noop(
        "Game points scored. A hand that a pair could not play earns the round's average, "
        "unless it asked for the bye or gave the match away."
    ),
)


class Swiss(Format):
    title = gettext_noop("Swiss")
    is_seeded = True
    plays_matches = True

    def total_rounds(self, plan: Plan, field: Field, history: History) -> int:
        starters = len(history[0].seated) + len(history[0].byes) if history else len(field.active)
        return plan.rounds or max(1, (starters - 1).bit_length())

    def pair(self, plan: Plan, field: Field, history: History) -> Pairing:
        available, ranking = set(field.available), self.ranking(plan, field, history)
        ranked = [entry for entry in ranking if entry in available]
        draw = _Draw(ranked, [ranking[entry].total for entry in ranked], history)
        rounds_after = self.total_rounds(plan, field, history) - len(history) - 1
        resting = [entry for entry in field.active if entry in field.excused]
        pairing = field.pairing(seat_in_turn(draw.opponents(rounds_after, resting), history))
        return at_kept_tables(pairing, field, history, may_turn=True)

    def measures(self, plan: Plan) -> tuple[Measure, ...]:
        if plan.scoring_version == 1:
            score = gettext_noop("1 for a win or a bye, ½ for a draw.")
            buchholz = gettext_noop("The match points of all opponents met (Buchholz).")
        else:
            score = gettext_noop("1 for a win or a bye, ½ for a draw. Nothing for a bye that the pair asked for.")
            buchholz = gettext_noop(
                "The match points of all opponents met (Buchholz). "
                "A round without an opponent adds the pair's own, and one that an opponent missed adds ½."
            )
        wins, opponents = Measure(gettext_noop("Match points"), score), Measure(gettext_noop("Opponents"), buchholz)
        if plan.ranks_by is RanksBy.POINTS:
            return _GAME_POINTS, wins, opponents, DIFFERENCE
        return wins, opponents, DIFFERENCE, SCORED

    def scores(self, plan: Plan, field: Field, history: History) -> dict[int, Score]:
        played, total = matches_by_pair(history), _match_points(plan, field, history, range(len(history)))
        buchholz = {e: sum(total[match.opponent] for match in played[e]) for e in field.everyone}
        if plan.scoring_version > 1:
            seated = Counter(entry for pairing in history for entry in pairing.seated)
            byes = Counter(entry for winners in _byes_that_score(plan, history) for entry in winners)
            for e in field.everyone:
                missed = sum(len(history) - seated[match.opponent] - byes[match.opponent] for match in played[e])
                buchholz[e] += DRAW * missed + total[e] * (len(history) - seated[e])
        if plan.ranks_by is RanksBy.POINTS:
            points = _game_points(plan, field, history, range(len(history)))
            return {e: Score(points[e], (total[e], buchholz[e], difference_and_scored(played[e])[0])) for e in points}
        return {e: Score(total[e], (buchholz[e], *difference_and_scored(played[e]))) for e in field.everyone}

    def scores_in(self, plan: Plan, field: Field, history: History, part: range) -> dict[int, float]:
        return (_game_points if plan.ranks_by is RanksBy.POINTS else _match_points)(plan, field, history, part)


def _match_points(plan: Plan, field: Field, history: History, part: range) -> dict[int, float]:
    played = matches_by_pair(history[part.start : part.stop])
    byes = Counter(e for winners in _byes_that_score(plan, history)[part.start : part.stop] for e in winners)
    return {e: sum(match.earned for match in played[e]) + WIN * byes[e] for e in field.everyone}


def _game_points(plan: Plan, field: Field, history: History, part: range) -> dict[int, float]:
    """Score each round as a drive for points would, but credit only those byes that count as a win."""
    as_a_drive = replace(plan, counts_tricks=False, sit_out_credit=None)
    rounds = list(zip(history, _byes_that_score(plan, history), strict=True))[part.start : part.stop]
    earned = [round_scores(as_a_drive, replace(pairing, byes=tuple(byes))) for pairing, byes in rounds]
    return {e: sum(scores.get(e, 0) for scores in earned) for e in field.everyone}


def _byes_that_score(plan: Plan, history: History) -> list[set[int]]:
    """List each round's byes that count as a win: not those asked for, nor a latecomer's before its first match."""
    if plan.scoring_version == 1:
        return [set(pairing.byes) for pairing in history]
    scoring, begun = [], set(history[0].byes) - set(history[0].excused) if history else set()
    for pairing in history:
        scoring.append(begun.intersection(pairing.byes).difference(pairing.excused))
        begun.update(pairing.seated)
    return scoring


def _rounds_off(history: History) -> Counter[int]:
    """Count each pair's byes, and the walkovers that it was given."""
    byes = Counter(entry for pairing in history for entry in pairing.byes)
    walkovers = (m.side(won.forfeit.other)[0] for pairing in history for m, won in pairing.results() if won.forfeit)
    return byes + Counter(walkovers)


class _Draw:
    """Finds one round's opponents, as a matching over places in the standings. An extra place stands for the bye.

    The costs, each outweighing all later ones together: a bye for a pair that has just come in, a second bye,
    a rematch, a bye high in the standings, gaps in score, and straying from "the top half of a score group plays
    its bottom half".
    """

    def __init__(self, ranked: Sequence[int], totals: Sequence[float], history: History) -> None:
        self.ranked, self.size = ranked, len(ranked)
        self.half_points = [round(2 * total) for total in totals]
        self.met, self.rounds_off = times_met(history), _rounds_off(history)
        arrived = set(ranked).difference(history[-1].seated, history[-1].byes) if history else set()
        self.byes = {entry: self.rounds_off[entry] + (len(history) + 1) * (entry in arrived) for entry in ranked}
        self.natural = list(self._natural_opponents())
        spread = max(self.half_points, default=0) - min(self.half_points, default=0)
        self.gap_cost = self.size**2 + 1
        self.bye_cost = self.gap_cost * (self.size * spread**2 + 1)
        self.rematch_cost = self.bye_cost * (self.size + 1)
        self.second_bye_cost = self.rematch_cost * (self.size * len(history) + 1)

    def opponents(self, rounds_after: int, resting: Sequence[int]) -> list[tuple[int, int]]:
        """Pair the round. The pairs in `resting` sit it out, and play in the `rounds_after` it."""
        is_small = 2 < self.size <= _LOOK_AHEAD_UP_TO
        matched = self._looking_ahead(rounds_after, resting) if is_small else self._cheapest()
        return [(self.ranked[a], self.ranked[b]) for a, b in matched if b < self.size]

    def _cheapest(self) -> list[Edge]:
        # The algorithm is cubic, so a large field first tries near opponents only, and widens if that breaks a rule.
        reach = self.size if self.size <= _WHOLE_GRAPH_UP_TO else _FIRST_REACH
        while True:
            matched = cheapest_matching(self.size + self.size % 2, self._costs(reach))
            if reach >= self.size or self._is_flawless(matched):
                return matched
            reach *= 4

    def _looking_ahead(self, rounds_after: int, resting: Sequence[int]) -> list[Edge]:
        """Take the cheapest draw that forces no rematch or second bye later, or else the one that forces fewest."""
        tried: list[tuple[int, int, list[Edge]]] = []
        draws = cheapest_first(self.size + self.size % 2, self._costs(self.size))
        for cost, matched in islice(draws, _DRAWS_TO_TRY):
            if tried and cost // self.rematch_cost > tried[0][1] // self.rematch_cost:
                break
            if not (short := rounds_short(*self._left_after(matched, resting), rounds_after)):
                return matched
            tried.append((short, cost, matched))
        return min(tried)[2]

    def _left_after(self, matched: list[Edge], resting: Sequence[int]) -> tuple[int, set[Edge]]:
        """Return the number of places in later rounds, and which of them could still meet."""
        pairs = [*self.ranked, *resting]
        unmet = {(a, b) for a, b in combinations(range(len(pairs)), 2) if not self.met[pairs[a], pairs[b]]}
        unmet -= {(a, b) for a, b in matched if b < self.size}
        if len(pairs) % 2:
            playing = (place for edge in matched if edge[1] < self.size for place in edge)
            unmet |= {(place, len(pairs)) for place in playing if not self.rounds_off[pairs[place]]}
        return len(pairs) + len(pairs) % 2, unmet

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
