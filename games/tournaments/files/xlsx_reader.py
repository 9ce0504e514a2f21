"""Rows from an Excel workbook."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from games.tournaments.files.headings import find_header
from games.tournaments.files.refusals import MEGABYTE, BadFile, quoted
from games.tournaments.files.rows import MAX_COLUMNS, SAVE_AGAIN, Row, filled_rows

MAX_UNPACKED = 10 * MEGABYTE
_SHEETS_SEARCHED = 10
_LAST_ROW_IN_EXCEL = 1_048_576
_MIN_ROWS_OF_A_LIST = 4
_OTHER_PACKAGES = {
    "content.xml": "an OpenDocument file (such as .ods)",
    "Index/Document.iwa": "a Numbers or Pages file",
    "Index.zip": "a Numbers or Pages file",
    "word/document.xml": "a Word document",
    "xl/workbook.bin": "a binary Excel file (.xlsb)",
}


def read_xlsx(data: bytes) -> tuple[list[Row], list[str]]:
    """Return the rows of the sheet that holds the list, and a note if there were other sheets."""
    try:
        _check_package(data)
        with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)) as book:
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            title, rows = _pick_sheet(shown[:_SHEETS_SEARCHED])
    except BadFile:
        raise
    except Exception as error:  # On a damaged file, zipfile and openpyxl raise whatever they happen to hit.
        raise BadFile(f"The workbook is damaged and cannot be opened. {SAVE_AGAIN}") from error
    return rows, [f"Only the sheet {quoted(title)} was read."] if len(shown) > 1 else []


def _check_package(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        sizes = {part.filename: part.file_size for part in package.infolist()}
    for part, kind in _OTHER_PACKAGES.items():
        if part in sizes:
            raise BadFile(f"This is {kind}. {SAVE_AGAIN}")
    if "[Content_Types].xml" not in sizes:
        raise BadFile(f"This is a zip archive, not a workbook. {SAVE_AGAIN}")
    # zipfile never gives out more than a part's declared size, so a false size gains nothing.
    if sum(sizes.values()) > MAX_UNPACKED:
        raise BadFile(
            f"The workbook holds more than {MAX_UNPACKED // MEGABYTE} MB when unpacked, which is the limit. "
            "Copy just the list into a new workbook, or save it as CSV."
        )


def _pick_sheet(sheets: list[Any]) -> tuple[str, list[Row]]:
    """Pick the first sheet with data, passing over a short cover sheet if a list follows it."""
    cover: tuple[str, list[Row]] | None = None
    for sheet in sheets:
        rows = list(filled_rows(_lines_of(sheet)))
        if find_header(rows) or len(rows) >= _MIN_ROWS_OF_A_LIST:
            return sheet.title, rows
        if rows and not cover:
            cover = sheet.title, rows
    return cover or ("", [])


def _lines_of(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # The size that a sheet claims is often wrong, in either direction.
    rows = islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), _LAST_ROW_IN_EXCEL)
    empty = (None,) * MAX_COLUMNS
    for line, values in enumerate(rows, start=1):
        if values is empty or values == empty:
            empty = values  # openpyxl fills a gap with one tuple over and over, which `is` skips at once.
        else:
            yield line, ["" if value is None else unescape(str(value)) for value in values]
