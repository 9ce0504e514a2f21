"""Writes rows as CSV or XLSX, keeping text as text and numbers as numbers."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from games.tournaments.files.text import one_line

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

Value = str | int | float | Decimal | Fraction | None
Sheet = tuple[str, Sequence[str], Iterable[Sequence[Value]]]
"""A title, a header and rows."""

# Also after a separator: a spreadsheet that expects the other one starts a new cell there.
_FORMULA_START = re.compile(r'(^|[;,])(?=[ "]*[=+\-@＝＋－＠])')
_NOT_IN_A_SHEET_NAME = re.compile(r"[\\/*?:\[\]]")
_MAX_SHEET_NAME_LENGTH = 31
_MAX_COLUMN_WIDTH = 50
_MAX_DECIMALS_SHOWN = 2


def write_csv(header: Sequence[str], rows: Iterable[Sequence[Value]], *, separator: Literal[",", ";"] = ",") -> bytes:
    """Write UTF-8 CSV with the byte-order mark that Excel needs. With semicolons, numbers get decimal commas."""

    def written(value: str | float | None) -> str:
        if isinstance(value, str):
            return _FORMULA_START.sub(r"\1'", value)
        return "" if value is None else str(value).replace(".", "," if separator == ";" else ".")

    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(written, row) for row in _plain_table(header, rows))
    return text.getvalue().encode("utf-8-sig")


def write_xlsx(
    title: str, header: Sequence[str], rows: Iterable[Sequence[Value]], *, more_sheets: Iterable[Sheet] = ()
) -> bytes:
    """Write a workbook whose first sheet is named `title`, with the header in its first row."""
    from openpyxl import Workbook

    book = Workbook()
    _fill(book.worksheets[0], title, header, rows)
    for sheet in more_sheets:
        _fill(book.create_sheet(), *sheet)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def _fill(sheet: "Worksheet", title: str, header: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    sheet.title = one_line(_NOT_IN_A_SHEET_NAME.sub(" ", title))[:_MAX_SHEET_NAME_LENGTH].strip("' ") or "Sheet"
    sheet.freeze_panes = "A2"
    widths: dict[int, int] = {}
    for line, row in enumerate(_plain_table(header, rows), start=1):
        for column, value in enumerate(row, start=1):
            cell = sheet.cell(line, column, value)
            if isinstance(value, str) and (cell.data_type != "s" or _FORMULA_START.match(value)):
                cell.data_type = "s"
                cell.quotePrefix = True  # It stays text even after someone edits the cell.
            if line == 1:
                cell.font = Font(name=cell.font.name, size=cell.font.size, bold=True)
            widths[column] = max(widths.get(column, 0), len(str(value)))
    for cells in sheet.iter_cols(min_row=2):
        decimals = max((len(str(c.value).partition(".")[2]) for c in cells if isinstance(c.value, float)), default=0)
        for each in cells if decimals else ():
            each.number_format = "0." + "0" * min(decimals, _MAX_DECIMALS_SHOWN)
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = min(width + 3, _MAX_COLUMN_WIDTH)


def _plain_table(header: Sequence[str], rows: Iterable[Sequence[Value]]) -> list[list[str | float | None]]:
    return [[_plain(value) for value in row] for row in (header, *rows)]


def _plain(value: Value) -> str | float | None:
    if isinstance(value, str):
        return one_line(value)
    if value is None or not math.isfinite(value):
        return None
    return int(value) if value == int(value) else float(value)
