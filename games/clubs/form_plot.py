"""Lays out the plot of a member's form: their percentage in each evening."""

from collections.abc import Sequence
from math import ceil

from msgspec import Struct

from games.clubs.league import AVERAGE_PERCENT
from games.clubs.selectors.views import MemberResultView

WIDTH, HEIGHT = 480, 200
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 14, 12, 28
_STEP = 5


class Plot(Struct, frozen=True):
    points: list[tuple[int, int, MemberResultView]]
    lines: list[tuple[int, int]]
    """The height and the percentage of each line across. The average is the middle one."""
    left: int = _LEFT
    right: int = WIDTH - _RIGHT
    width: int = WIDTH
    height: int = HEIGHT


def form_plot(results: Sequence[MemberResultView]) -> Plot:
    reach = _STEP * max(1, *(ceil(abs(result.percent - AVERAGE_PERCENT) / _STEP) for result in results))
    low, high = max(0, AVERAGE_PERCENT - reach), AVERAGE_PERCENT + reach

    def x(index: int) -> int:
        return _LEFT + round((WIDTH - _LEFT - _RIGHT) * (index + 0.5) / len(results))

    def y(percent: float) -> int:
        return _TOP + round((HEIGHT - _TOP - _BOTTOM) * (high - percent) / (high - low))

    points = [(x(index), y(result.percent), result) for index, result in enumerate(results)]
    return Plot(points, [(y(percent), percent) for percent in (high, AVERAGE_PERCENT, low)])
