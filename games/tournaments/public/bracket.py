"""Lays out a knockout's bracket for drawing."""

from django.utils.translation import gettext as _
from msgspec import Struct

from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import bracket
from games.tournaments.selectors.views import BracketRoundView, BracketTieView, MatchSideView
from games.tournaments.selectors.wording import bracket_title

_COLUMNS, _COLUMNS_WITH_LONG_NAMES = 4, 3
_LETTERS_ON_A_LINE = 32


class Line(Struct, frozen=True):
    name: str = ""
    score: int | None = None
    won: bool = False
    remark: str = ""


class Box(Struct, frozen=True):
    lines: tuple[Line, Line]
    table: int | None
    """Where it is being played."""


class Column(Struct, frozen=True):
    title: str
    boxes: list[Box]


class Sheet(Struct, frozen=True):
    columns: list[Column]
    winner: str
    """Who won the tournament, once that is known."""


def sheets(progress: Progress, *, for_projector: bool = False) -> list[Sheet]:
    """Cut the bracket into readable sheets. A sheet's last round is the first round of the sheets that follow.

    Names that need two lines would make a projector's type too small, so it gets sheets of half as many pairs.
    """
    columns = _columns(progress, bracket(progress))
    longest = max((len(line.name) for column in columns[:1] for box in column.boxes for line in box.lines), default=0)
    across = _COLUMNS_WITH_LONG_NAMES if for_projector and longest > _LETTERS_ON_A_LINE else _COLUMNS
    winner = next((line.name for final in columns[-1:] for line in final.boxes[0].lines if line.won), "")
    drawn: list[Sheet] = []
    for first in range(0, len(columns), across - 1):
        level = columns[first : first + across]
        parts = len(level[-1].boxes)
        drawn += [Sheet([_part(column, part, parts) for column in level], winner) for part in range(parts)]
        if parts == 1:
            break
    return drawn


def _part(column: Column, part: int, parts: int) -> Column:
    count = len(column.boxes) // parts
    return Column(column.title, column.boxes[part * count : (part + 1) * count])


def _columns(progress: Progress, rounds: list[BracketRoundView]) -> list[Column]:
    being_played = {
        (number, match.ns[0]): match.table
        for number, pairing in enumerate(progress.history, 1)
        for match in pairing.matches
        if match.outcome is None
    }
    columns: list[Column] = []
    came_through: list[MatchSideView | None] = []
    for played in rounds:
        boxes = []
        for index, tie in enumerate(played.ties):
            # A pair that withdrew between rounds is missing from the next draw, but keeps the line that it won.
            earned = came_through[2 * index : 2 * index + 2] or [None, None]
            sides = (tie.upper or earned[0], tie.lower or earned[1])
            table = being_played.get((played.number, tie.upper.entry_numbers[0])) if tie.upper else None
            boxes.append(Box(_lines(progress, tie, sides, is_first_round=not columns), table))
        columns.append(Column(bracket_title(played), boxes))
        came_through = [_winner(tie) for tie in played.ties]
    return columns


def _winner(tie: BracketTieView) -> MatchSideView | None:
    return next((side for side in (tie.upper, tie.lower) if side and tie.winner_number in side.entry_numbers), None)


def _lines(
    progress: Progress,
    tie: BracketTieView,
    sides: tuple[MatchSideView | None, MatchSideView | None],
    *,
    is_first_round: bool,
) -> tuple[Line, Line]:
    def line(side: MatchSideView | None, other: MatchSideView | None, score: int | None) -> Line:
        if side is None:
            return Line(remark=_("Bye") if is_first_round else "")
        if tie.winner_number in side.entry_numbers:
            is_walkover = score is None and (other is not None or not is_first_round)
            return Line(side.name, score, won=True, remark=_("Walkover") if is_walkover else "")
        has_left = score is None and not progress.is_active(side.entry_numbers[0])
        return Line(side.name, score, remark=_("Withdrawn") if has_left else "")

    upper, lower = (tie.score.ns, tie.score.ew) if tie.score else (None, None)
    return line(sides[0], sides[1], upper), line(sides[1], sides[0], lower)
