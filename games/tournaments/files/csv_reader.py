"""Reads rows from CSV text, and detects its separator."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from games.tournaments.files.headings import ROWS_SEARCHED, header_strength
from games.tournaments.files.language import gettext as _
from games.tournaments.files.refusals import BadFile
from games.tournaments.files.rows import MAX_COLUMNS, TOO_MUCH, Row, filled_rows

# The comma is last, so that under a lone "Name" heading "Berg, Kari" stays one name.
_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=([^\w\n"])"?[;,\t ]*(?=\n)', re.IGNORECASE)
_SAMPLE = 50_000
_MAX_LINES = 100_000
_MAX_CELLS = 600_000


def read_csv(text: str) -> list[Row]:
    return split_rows(text)[0]


def split_rows(text: str, separator: str | None = None) -> tuple[list[Row], str]:
    """Return the rows and their separator, which is detected unless it is given."""
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() :], separator or declared[1]
    separator = separator or _separator_of(text.lstrip("\n")[:_SAMPLE])
    # Excel writes every cell that was ever formatted, so a short list can have a million empty rows or 16,000 columns.
    too_wide = separator * (MAX_COLUMNS + 1)
    text = text.rstrip(f"{separator} \t\n")
    text = re.sub(f"{re.escape(too_wide)}+", lambda run: too_wide, text)
    if text.count("\n") > _MAX_LINES or text.count(separator) > _MAX_CELLS:
        raise BadFile(_(TOO_MUCH))
    return list(filled_rows(_records(text, separator))), separator


def _separator_of(sample: str) -> str:
    readings = {mark: _first_rows(sample, mark) for mark in _SEPARATORS}
    strength = {mark: max(map(header_strength, rows), default=(0,)) for mark, rows in readings.items()}
    best = max(_SEPARATORS, key=strength.__getitem__)
    if strength[best][0]:
        return best
    # No header. A comma that a space always follows was typed, and is part of the name.
    marks = _SEPARATORS if re.search(r'(?m),(?! )|", | , |^\d+, ', sample) else _SEPARATORS[:-1]
    return max(marks, key=lambda mark: sum(len(row.cells) > 1 for row in readings[mark]))


def _first_rows(sample: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    return list(islice(filled_rows(enumerate(reader)), ROWS_SEARCHED))


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            del cells[MAX_COLUMNS:]
            if reader.line_num > done + 1:
                # A stray quotation mark swallows the lines after it, and only a strict reading notices.
                list(csv.reader(lines[done : reader.line_num], reader.dialect, strict=True))
            if cells:
                yield done + 1, cells
            done = reader.line_num
    except csv.Error:
        if '"' in lines[done]:
            raise BadFile(_('A quotation mark (") opens here and is never closed. Remove it.'), done + 1) from None
        raise BadFile(_("This line is far too long for a list of names."), done + 1) from None
