"""Limits what games with the same people can do to a rating.

A player has an allowance of games with each other player. Games use it up, and time refills it.
All that is stored is when it will be full again.
"""

from collections.abc import Iterable
from datetime import datetime
from heapq import nlargest

from games.ratings.models import Allowances

_GAMES = 3
_SECONDS_TO_REGAIN_A_GAME = 7 * 24 * 3600
_WEIGHTS = ((2, 1.0), (1, 0.5), (0.5, 0.25))
"""With at least so many games left, a game has this weight."""
_PLAYERS_REMEMBERED = 200
"""Keeps a busy player's row small. The allowances that are nearest to full are dropped first."""


def weight_against(own: Allowances, opponents: Iterable[int], at: datetime) -> float:
    """Goes by the better-known opponent, so that swapping in one new account changes nothing."""
    now = int(at.timestamp())
    wait = max((own.full_at.get(str(each), now) - now for each in opponents), default=0)
    left = _GAMES - wait / _SECONDS_TO_REGAIN_A_GAME
    return next((weight for needed, weight in _WEIGHTS if left >= needed), 0.0)


def spend(own: Allowances, others: Iterable[int], weight: float, at: datetime) -> None:
    """`others` includes the partner, so that changing partners changes nothing."""
    now = int(at.timestamp())
    full_at = {other: when for other, when in own.full_at.items() if when > now}
    if_empty = now + _GAMES * _SECONDS_TO_REGAIN_A_GAME
    for other in map(str, others):
        was = full_at.get(other, now)
        # A game that is counted late must not refill what later games have used.
        full_at[other] = max(was, min(was + round(weight * _SECONDS_TO_REGAIN_A_GAME), if_empty))
    own.full_at = dict(nlargest(_PLAYERS_REMEMBERED, full_at.items(), key=lambda each: (each[1], each[0])))
