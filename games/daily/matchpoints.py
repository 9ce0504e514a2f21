"""Scores one board, from how many results there are of each size."""

from collections import Counter
from typing import NamedTuple

from games.rules.seats import Seat
from games.rules.state import State

SEAT = Seat.S
GIVEN_UP = -1000
"""The net points of a board that was not played out. It sorts last, and is compared with no other result."""
FULL_SCORE = 10_000
"""A score is in hundredths of a per cent, so that sums and ties are exact."""


class Award(NamedTuple):
    matchpoints: int
    top: int
    score: int


def net_points(state: State) -> int:
    """What the player's side scored at a table that is over, less what the other side scored."""
    if not state.results:
        return GIVEN_UP
    points = state.results[0].points
    return points[SEAT.team] - points[SEAT.team.other]


def awards(field: Counter[int]) -> dict[int, Award]:
    """Gives each net result 2 matchpoints for every other that it beats, and 1 for every other that it ties."""
    # Otherwise those who open a board and leave would make it worth more than the day's other boards.
    played_out = Counter({net: count for net, count in field.items() if net != GIVEN_UP})
    top = 2 * max(played_out.total() - 1, 0)
    beaten, found = 0, {GIVEN_UP: Award(0, top, 0)}
    for net, count in sorted(played_out.items()):
        earned = 2 * beaten + count - 1
        score = (FULL_SCORE * earned + top // 2) // top if top else FULL_SCORE // 2
        found[net] = Award(earned, top, score)
        beaten += count
    return found
