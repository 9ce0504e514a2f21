"""Lays out a knockout's bracket for drawing."""

from msgspec import Struct

from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import bracket
from games.tournaments.selectors.views import BracketRoundView, BracketTieView, MatchSideView

_COLUMNS = 4
_BOX_WIDTH, _BOX_HEIGHT, _GAP, _PITCH, _TOP = 270, 50, 24, 58, 28
_LETTERS_THAT_FIT, _MAX_LETTERS = 28, 40


class Line(Struct, frozen=True):
    name: str
    is_squeezed: bool
    score: int | None
    won: bool


class Box(Struct, frozen=True):
    x: int
    y: int
    lines: tuple[Line, Line]
    path_onwards: str
    table: int | None


class Sheet(Struct, frozen=True):
    width: int
    height: int
    headings: list[tuple[int, str]]
    boxes: list[Box]


def sheets(progress: Progress) -> list[Sheet]:
    """Cut the bracket into readable sheets. A sheet's last round is the first round of the sheets that follow."""
    rounds = bracket(progress)
    being_played = {
        (number, match.ns[0]): match.table
        for number, pairing in enumerate(progress.history, 1)
        for match in pairing.matches
        if match.outcome is None
    }
    drawn: list[Sheet] = []
    for first in range(0, len(rounds), _COLUMNS - 1):
        level = rounds[first : first + _COLUMNS]
        drawn += [_sheet(level, part, being_played) for part in range(len(level[-1].ties))]
        if level[-1] is rounds[-1]:
            break
    return drawn


def _sheet(rounds: list[BracketRoundView], part: int, being_played: dict[tuple[int, int], int]) -> Sheet:
    rows = 2 ** (len(rounds) - 1)
    headings, boxes = [], []
    for column, played in enumerate(rounds):
        x, count, pitch = column * (_BOX_WIDTH + _GAP), rows >> column, _PITCH << column
        headings.append((x, played.title))
        for index, tie in enumerate(played.ties[part * count : (part + 1) * count]):
            middle = _TOP + index * pitch + pitch // 2
            onwards = f"M{x + _BOX_WIDTH} {middle}h{_GAP // 2}v{-pitch // 2 if index % 2 else pitch // 2}h{_GAP // 2}"
            table = being_played.get((played.number, tie.upper.entry_numbers[0])) if tie.upper else None
            top = middle - _BOX_HEIGHT // 2
            boxes.append(Box(x, top, _lines(tie, played.number), onwards if count > 1 else "", table))
    return Sheet(len(rounds) * (_BOX_WIDTH + _GAP) - _GAP, _TOP + rows * _PITCH, headings, boxes)


def _lines(tie: BracketTieView, round_number: int) -> tuple[Line, Line]:
    def line(side: MatchSideView | None, score: int | None) -> Line:
        if side is None:
            return Line("Bye" if round_number == 1 else "", False, None, False)
        name = side.name if len(side.name) <= _MAX_LETTERS else f"{side.name[: _MAX_LETTERS - 1]}…"
        return Line(name, len(name) > _LETTERS_THAT_FIT, score, tie.winner_number in side.entry_numbers)

    upper, lower = (tie.score.ns, tie.score.ew) if tie.score else (None, None)
    return line(tie.upper, upper), line(tie.lower, lower)
