"""A player's totals against bots, kept apart for each level."""

from operator import add
from typing import NamedTuple

from games.rules.seats import Seat
from games.rules.state import State
from games.rules.terms import BotLevel

Stored = dict[str, list[int]]
"""`Totals` by level, as `Record.against_bots` holds them."""


class Totals(NamedTuple):
    """Stored by position, so add a field only at the end."""

    games: int = 0
    wins: int = 0
    draws: int = 0
    hands: int = 0
    tricks: int = 0
    points_for: int = 0
    points_against: int = 0


def totals_at(stored: Stored, level: BotLevel) -> Totals:
    return Totals(*stored.get(level, ()))


def with_game(stored: Stored, state: State, seat: Seat) -> Stored:
    """Returns the totals with a finished game added, if both of this seat's opponents were bots."""
    levels = [level for opponent in (seat.left, seat.right) if (level := state.chair(opponent).level)]
    if len(levels) < 2:
        return stored
    level, team, points = min(levels, key=list(BotLevel).index), seat.team, state.points_scored()
    game = Totals(
        games=1,
        wins=state.winner is team,
        draws=state.winner is None,
        hands=len(state.results),
        tricks=sum(hand.tricks[team] for hand in state.results),
        points_for=points[team],
        points_against=points[team.other],
    )
    return stored | {level.value: list(map(add, totals_at(stored, level), game))}
