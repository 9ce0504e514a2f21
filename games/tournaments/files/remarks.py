"""Lines in a list of names that are not names: titles, totals and notes."""

import re

from games.tournaments.files.rows import Row

_PEOPLE = r"(?:players|entrants|entries|participants|pairs|names|rows|spillere|delta[kg]ere|påmeldte|par)"
_TOTAL = re.compile(
    rf"(?:(?:grand |sub)?totalt?|totals|sum|antall|count|number of|i alt|til sammen"
    rf"|summa|antal|yhteensä|samtals|gesamt|summe|anzahl)(?: antall)?(?: {_PEOPLE})?"
    rf"[\s:=(\d)]*(?:{_PEOPLE})?|\d+ {_PEOPLE}(?: in all| in total| totalt| i alt)?\.?|{_PEOPLE}",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"^(?:\*|# |(?:note|notes|nb|ps|merk|obs|please|updated|printed|exported|generated|oppdatert|husk)[ !.:])"
    r"|:(?: |$)|\d{1,4}[-./]\d\d?[-./]\d{2,4}|^(?:page|side) \d|^(?:\S+ ){3,}\S{4,}[.!]$",
    re.IGNORECASE,
)
_LETTER = re.compile(r"[^\W\d_]")
_TITLE = re.compile(
    r"whist\b|whist(?:kveld|klubb|lag)|turnering|mesterskap|påmeld|liste\b|klubb"
    r"|\b(?:tournament|championship|drive|club|list|entrants|entries|report|20\d\d)\b",
    re.IGNORECASE,
)


def has_letters(cell: str) -> bool:
    return bool(_LETTER.search(cell))


def is_remark(row: Row, *, set_apart: bool) -> bool:
    """Whether a row is a total or a note. `set_apart` means that an empty line stands above it."""
    first, *others = row.filled
    if _TOTAL.fullmatch(first) or first.startswith("```"):
        return True
    # A form's time stamp or a tick may stand before the name, and says nothing of what the row is.
    words = next((cell for cell in row.filled if has_letters(cell) and not cell[0].isdigit()), first)
    return (set_apart or not any(map(has_letters, others))) and bool(_NOTE.search(words))


def is_title(row: Row) -> bool:
    return is_remark(row, set_apart=True) or bool(_TITLE.search(row.filled[0]))
