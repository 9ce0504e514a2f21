"""Chooses a Swiss round after which the later rounds can still be paired without a rematch."""

from collections import Counter
from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from random import Random

from games.tournaments.formats.matching import cheapest_matching

Edge = tuple[int, int]

_ATTEMPTS = 20


def cheapest_first(size: int, costs: Mapping[Edge, int]) -> Iterator[tuple[int, list[Edge]]]:
    """Yield the ways to pair all of `range(size)` with their costs, cheapest first (Murty's method)."""
    queue: list[tuple[int, list[Edge], int, dict[Edge, int]]] = []

    def add(kept: list[Edge], open_edges: dict[Edge, int]) -> None:
        matched = kept + cheapest_matching(size, open_edges)
        if 2 * len(matched) == size:
            heappush(queue, (sum(costs[edge] for edge in matched), matched, len(kept), open_edges))

    add([], dict(costs))
    while queue:
        cost, matched, fixed, open_edges = heappop(queue)
        yield cost, sorted(matched)
        for index, edge in enumerate(matched[fixed:], fixed):
            add(matched[:index], {other: each for other, each in open_edges.items() if other != edge})
            open_edges = {other: each for other, each in open_edges.items() if not set(other) & set(edge)}


def rounds_short(size: int, unmet: set[Edge], rounds: int) -> int:
    """Count how many of the next `rounds` can't pair all of `range(size)` along `unmet`, each edge used once.

    Rounds for which someone has too few opponents left are not counted. The search is by seeded trial, so the count
    may be too high, but never too low.
    """
    opponents = Counter(place for edge in unmet for place in edge)
    fewest = min(opponents[place] for place in range(size))
    rounds = min(rounds, fewest)
    # By Dirac's theorem, all can be paired while each has half of the field left to meet.
    if 2 * (fewest - rounds + 1) >= size:
        return 0
    random, short = Random(0), rounds
    for _ in range(_ATTEMPTS):
        if not (short := min(short, rounds - _rounds_by_chance(size, unmet, rounds, random))):
            break
    return short


def _rounds_by_chance(size: int, unmet: set[Edge], rounds: int, random: Random) -> int:
    for paired in range(rounds):
        matched = cheapest_matching(size, {edge: int(1000 * random.random()) for edge in sorted(unmet)})
        if 2 * len(matched) < size:
            return paired
        unmet = unmet.difference(matched)
    return rounds
