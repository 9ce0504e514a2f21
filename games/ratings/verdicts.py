"""Decides how a rated game counts for one player.

A rebuild runs this again on old games. So to change it, or the allowances, add a `Rule` and keep this one.
"""

from typing import NamedTuple

from games.ratings.attendance import Attendance
from games.ratings.models import RatingReason
from games.rules.seats import Seat
from games.rules.state import State
from games.rules.terms import EndReason

_TRICKS_OF_A_REAL_GAME = 7
_LAST_TURNS_OF_A_WALKOUT = 5
_TURNS_FORGIVEN = 2


class Verdict(NamedTuple):
    reason: RatingReason
    weight: float = 0.0
    """The share of the usual change that the player gets."""
    is_forfeit: bool = False
    """In place of that, the player pays for a loss."""
    must_fall: bool = False


IN_FULL = Verdict(RatingReason.FULL, 1.0)


def verdict_for(seat: Seat, state: State, attendance: Attendance, weight: float) -> Verdict:
    """`weight` is what the player's allowances leave for a game against these opponents."""
    turns, is_away, lost = attendance.turns[seat], state.chair(seat).away, state.winner is seat.team.other
    conceded = lost and state.end_reason is EndReason.CONCEDED
    if attendance.tricks < _TRICKS_OF_A_REAL_GAME and conceded:
        return _unplayed(RatingReason.CONCEDED_EARLY, pays=True)
    if is_away and turns.missed_at_end >= _LAST_TURNS_OF_A_WALKOUT:
        return _unplayed(RatingReason.WALKED_OUT, pays=True)
    if attendance.tricks < _TRICKS_OF_A_REAL_GAME:
        return _unplayed(RatingReason.TOO_SHORT, pays=False)
    if turns.missed > max(turns.taken, _TURNS_FORGIVEN):
        return _unplayed(RatingReason.ABSENT, pays=lost)
    if 2 * turns.taken < turns.total:
        return _unplayed(RatingReason.LATE_SUBSTITUTE, pays=conceded)
    if (
        not lost
        and sum(attendance.turns[each].taken for each in (seat.left, seat.partner.left)) < _TRICKS_OF_A_REAL_GAME
    ):
        return _unplayed(RatingReason.TOO_SHORT, pays=False)
    reason = {1.0: RatingReason.FULL, 0.0: RatingReason.REPEAT_LIMIT}.get(weight, RatingReason.REPEATED_OPPONENTS)
    return Verdict(reason, weight, must_fall=conceded or (lost and is_away))


def _unplayed(reason: RatingReason, *, pays: bool) -> Verdict:
    return Verdict(reason, is_forfeit=pays, must_fall=pays)
