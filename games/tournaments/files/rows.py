"""The filled rows of a sheet, whichever kind of file it came from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from games.rules.texts import gettext_noop
from games.tournaments.files.language import gettext as _
from games.tournaments.files.language import thousands
from games.tournaments.files.refusals import BadFile
from games.tournaments.files.text import one_line

MAX_ROWS = 5000
MAX_COLUMNS = 100
_MAX_CELL_LENGTH = 300
_MAX_FILLED_CELLS = 250_000
_MAX_LETTERS = 5_500_000  # More than the largest CSV file holds. A workbook can show one text in any number of cells.
# Composing a pile of accents takes quadratic time.
_PILE = re.compile(r"([^\w\s]{20})[^\w\s]+")
SAVE_AGAIN = gettext_noop("Save the list as an Excel workbook (.xlsx) or as CSV, and upload that.")
TOO_MUCH = gettext_noop(
    "The file holds far more than a list of entrants. Copy just the list into a new workbook, and upload that."
)


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Table(NamedTuple):
    """One sheet of a workbook, or a text file cut at one separator."""

    rows: list[Row]
    notes: list[str]
    sheets: tuple[str, ...] = ()
    sheet: int | None = None
    separator: str | None = None
    problem: BadFile | None = None
    """Why this sheet has no rows. Another sheet may still be read."""


def filled_rows(lines: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Row]:
    count = filled = letters = 0
    for line, cells in lines:
        if not any(cells):
            continue
        cells = cells[:MAX_COLUMNS]
        filled += len(cells) - cells.count("")
        letters += sum(map(len, cells))
        if filled > _MAX_FILLED_CELLS or letters > _MAX_LETTERS:
            raise BadFile(_(TOO_MUCH))
        tidy = tuple([cell and _tidy(cell[:_MAX_CELL_LENGTH]) for cell in cells])
        if any(tidy):
            if (count := count + 1) > MAX_ROWS:
                cause = _("The list has more than %(limit)s filled lines, which is the limit.")
                raise BadFile(cause % {"limit": thousands(MAX_ROWS)}, line)
            yield Row(line, tidy)


def _tidy(cell: str) -> str:
    is_long = len(cell) > 60 and not cell.isascii()
    return one_line(_PILE.sub(r"\1", cell) if is_long else cell)
