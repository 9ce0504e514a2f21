"""The few speeds by which players look for a game."""

from enum import StrEnum

from django.db.models import Q


class Pace(StrEnum):
    """A turn's time limit: `fast` up to 15 s, `normal` up to 60 s, `slow` up to 1 h, otherwise `correspondence`."""

    FAST = "fast"
    NORMAL = "normal"
    SLOW = "slow"
    CORRESPONDENCE = "correspondence"


MATCHED_TURN_SECONDS = {Pace.FAST: 10, Pace.NORMAL: 30, Pace.SLOW: 120, Pace.CORRESPONDENCE: 24 * 3600}
_RANGES = {Pace.FAST: (1, 15), Pace.NORMAL: (16, 60), Pace.SLOW: (61, 3600)}


def pace_of(turn_seconds: int | None) -> Pace:
    fitting = (pace for pace, (low, high) in _RANGES.items() if low <= (turn_seconds or 0) <= high)
    return next(fitting, Pace.CORRESPONDENCE)


def tables_at(pace: Pace) -> Q:
    if pace in _RANGES:
        return Q(turn_seconds__range=_RANGES[pace])
    return Q(turn_seconds=None) | Q(turn_seconds__gt=_RANGES[Pace.SLOW][1])
