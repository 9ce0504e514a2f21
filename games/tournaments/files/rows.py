"""The filled rows of a sheet, whichever kind of file it came from."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from games.tournaments.files.refusals import BadFile
from games.tournaments.files.text import one_line

MAX_ROWS = 5000
MAX_COLUMNS = 100
_MAX_CELL_LENGTH = 1000
SAVE_AGAIN = "Save the list as an Excel workbook (.xlsx) or as CSV, and upload that."


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def filled_rows(lines: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Row]:
    count = 0
    for line, cells in lines:
        if not "".join(cells).strip():
            continue
        if (count := count + 1) > MAX_ROWS:
            raise BadFile(f"The list has more than {MAX_ROWS:,} filled lines, which is the limit.", line)
        row = Row(line, tuple(cell and one_line(cell[:_MAX_CELL_LENGTH]) for cell in cells[:MAX_COLUMNS]))
        if row.filled:
            yield row
