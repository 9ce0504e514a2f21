"""Rows from an Excel workbook.

openpyxl builds an object for every style and every cell, with no limit, so only the values are read here.
A date is therefore the number that Excel stores for it.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from string import ascii_uppercase, digits

from games.tournaments.files import xlsx_package
from games.tournaments.files.headings import find_header
from games.tournaments.files.language import gettext as _
from games.tournaments.files.refusals import BadFile, quoted
from games.tournaments.files.rows import MAX_COLUMNS, SAVE_AGAIN, TOO_MUCH, Row, Table, filled_rows
from games.tournaments.files.text import one_line
from games.tournaments.files.xlsx_package import Attributes, Package

MAX_UNPACKED = xlsx_package.MAX_UNPACKED
COLUMN_LETTERS = [*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))][:MAX_COLUMNS]
_PLACES = {letters: place for place, letters in enumerate(COLUMN_LETTERS)}
_SHEETS_SEARCHED = 10
_SHEETS_OFFERED = 100
_MIN_ROWS_OF_A_LIST = 4
_MAX_ROWS_WITH_VALUES = 20_000  # More than a list may have, since some hold only spaces.
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")


def read_xlsx(data: bytes) -> tuple[list[Row], list[str]]:
    """Return the rows of the sheet that holds the list, and a note if there were other sheets."""
    table = read_sheet(data)
    if table.problem:
        raise table.problem
    return table.rows, table.notes


def read_sheet(data: bytes, sheet: int | None = None) -> Table:
    """Read the visible sheet with this index, or else the one that seems to hold the list."""
    with _damage_as_bad_file():
        book = _Workbook(data)
    chosen = [sheet] if sheet is not None and 0 <= sheet < len(book.titles) else range(len(book.titles))
    found = Table([], [], book.titles, next(iter(chosen), None))
    for place in chosen[:_SHEETS_SEARCHED]:
        try:
            with _damage_as_bad_file():
                rows = book.rows(place)
        except BadFile as problem:
            if len(book.titles) == 1:
                raise
            return Table([], [], book.titles, place, problem=problem)
        note = _("Only the sheet %(sheet)s was read.") % {"sheet": quoted(book.titles[place])}
        table = Table(rows, [note] if len(book.titles) > 1 else [], book.titles, place)
        if len(rows) >= _MIN_ROWS_OF_A_LIST or find_header(rows):
            return table
        # A short sheet is a cover, unless no list follows it.
        if rows and not found.rows:
            found = table
    return found


@contextmanager
def _damage_as_bad_file() -> Iterator[None]:
    try:
        yield
    except BadFile:
        raise
    except Exception as error:  # On a damaged file, zipfile and expat raise whatever they happen to hit.
        raise BadFile(_("The workbook is damaged and cannot be opened.") + " " + _(SAVE_AGAIN)) from error


class _Workbook:
    def __init__(self, data: bytes) -> None:
        self._package = package = Package(data)
        main = dict(package.links("").values())["officeDocument"]
        links = package.links(main)
        sheets = []
        for sheet in package.elements(main, "sheet"):
            kind, part = next((links[link] for name, link in sheet.items() if name.endswith(":id")), ("", ""))
            if kind == "worksheet" and sheet.get("state", "visible") == "visible":
                sheets.append((sheet["name"], part))
        self.titles = tuple(one_line(title[:100]) for title, _ in sheets[:_SHEETS_OFFERED])
        self._parts = [part for _, part in sheets]
        shared = dict(links.values()).get("sharedStrings")
        self._strings = _Values(package, shared, []).strings if shared else []

    def rows(self, place: int) -> list[Row]:
        lines = _Values(self._package, self._parts[place], self._strings).lines
        width = 1 + max((max(cells) for cells in lines.values()), default=0)
        return list(filled_rows((line, _spread(cells, width)) for line, cells in lines.items()))


def _spread(cells: dict[int, str], width: int) -> list[str]:
    row = [""] * width
    for place, value in cells.items():
        row[place] = value
    return row


class _Values:
    """Collects the cells of a sheet, or the texts that the sheets share."""

    def __init__(self, package: Package, part: str, shared: list[str]) -> None:
        self.strings: list[str] = []
        self.lines: dict[int, dict[int, str]] = {}
        self._shared = shared
        self._line, self._place, self._kind = 0, -1, ""
        self._pieces: list[str] = []
        self._in_value = self._in_pronunciation = False
        package.parse(part, self._start, self._text, self._end)

    def _start(self, tag: str, attributes: Attributes) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "c":
            self._kind, address = attributes.get("t", "n"), attributes.get("r")
            self._place = _PLACES.get(address.rstrip(digits), MAX_COLUMNS) if address else self._place + 1
        elif tag in ("v", "t"):
            self._in_value = not self._in_pronunciation
        elif tag == "row":
            self._line, self._place = max(self._line + 1, int(attributes.get("r", "0")[:15])), -1
        elif tag == "rPh":
            self._in_pronunciation = True

    def _text(self, piece: str) -> None:
        if self._in_value:
            self._pieces.append(piece)

    def _end(self, tag: str) -> None:
        self._in_value = False
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "c" and self._pieces:
            self._end_cell(self._take_text())
        elif tag == "si":
            self.strings.append(self._take_text())
        elif tag == "rPh":
            self._in_pronunciation = False

    def _take_text(self) -> str:
        text = "".join(self._pieces)
        self._pieces.clear()
        return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), text[:1000]) if "_x" in text else text

    def _end_cell(self, value: str) -> None:
        if self._kind == "s":
            value = self._shared[int(value[:15])]
        elif self._kind == "b":
            value = "FALSE" if value == "0" else "TRUE"
        if value and self._place < MAX_COLUMNS:
            self.lines.setdefault(self._line, {})[self._place] = value
            if len(self.lines) > _MAX_ROWS_WITH_VALUES:
                raise BadFile(_(TOO_MUCH))
