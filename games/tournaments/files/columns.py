"""Guesses which column is which, from the headings and from what stands under them."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from games.rules.texts import gettext_noop
from games.tournaments.files import headings
from games.tournaments.files.attendance import answer_of, question_of, stays_away
from games.tournaments.files.heading_words import EMAIL, words_of
from games.tournaments.files.headings import Column, meaning_of
from games.tournaments.files.language import gettext as _
from games.tournaments.files.refusals import BadFile, listed, quoted
from games.tournaments.files.remarks import has_letters, is_remark
from games.tournaments.files.rows import Row

Columns = dict[Column, int]

ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_SAMPLE = 30
_MAX_QUESTIONS = 4
_ADD_HEADER = gettext_noop("Add a first line that names each column, such as “Name” and “Partner”.")


class Guess(NamedTuple):
    """`columns` has no "first": a first name goes under "name", and "last" is added to it."""

    columns: Columns
    notes: list[str]
    doubt: BadFile | None = None


def guess_header(rows: Sequence[Row]) -> Row | None:
    """Find the header, even one that has no heading for the names."""

    def has_other_headings(row: Row) -> bool:
        if len(row.filled) < 2 or headings.holds_answers(row):
            return False
        return sum(bool(meaning_of(cell)) for cell in row.filled) > 1 or headings.is_from_a_form(row)

    wide = (row for row in rows[: headings.ROWS_SEARCHED] if len(row.filled) > 1)
    return headings.find_header(rows) or next(filter(has_other_headings, islice(wide, 2)), None)


def guess_columns(header: Row | None, body: Sequence[Row], *, needs_usernames: bool) -> Guess:
    if header is None:
        return _without_headings(body)
    notes: list[str] = []
    meanings = []
    addresses: Columns = {}
    for place, heading in enumerate(header.cells):
        if (meaning := meaning_of(heading)) and (values := _sample(body, place)):
            column, rank = meaning
            if column.fact == "username" and _mostly([bool(ADDRESS.fullmatch(value)) for value in values]):
                addresses[column] = place
            elif column.fact in ("username", "category", "seed") or _may_be_names(values, rank):
                meanings.append((column, headings.SECOND_BEST if _is_built_in(header, place) else rank, place))
    chosen, ties = headings.surest([_unnumbered(header, body, *meaning) for meaning in meanings])
    columns = _with_first_names_as_names(chosen) | _attendance(header, body, chosen, notes)
    doubt = next((headings.same_meaning(header, *tie) for tie in ties if not _agree(body, *tie)), None)
    is_known = any(
        column in (Column("name"), Column("first")) and rank < headings.MENTIONED for column, rank, _ in meanings
    )
    name, username = Column("name"), Column("username")
    if not {name, username} & columns.keys() and (likely := _only_column_like_names(header, body, columns)) is not None:
        columns[name] = likely
    # Google Forms puts addresses under "Username". But an account's username may be an address too.
    if needs_usernames or (name not in columns and len(addresses) == len(header.filled)):
        columns = addresses | columns
    for place in set(addresses.values()) - set(columns.values()):
        note = _("The column %(heading)s holds email addresses, so it was not read as usernames.")
        notes.append(note % {"heading": quoted(header.at(place))})
    if name in columns and not is_known:
        note = _("The names were taken from the column %(heading)s. Check them.")
        notes.append(note % {"heading": quoted(header.at(columns[name]))})
    if body and not {name, username} & columns.keys():
        doubt = BadFile(_("The header has no column of names. Call that column “Name”."), header.line)
    return Guess(columns, notes, doubt)


def spare_columns(header: Row, body: Sequence[Row], columns: Columns) -> dict[Column, list[int]]:
    """Find the columns that can fill a gap in a name. A form with branches asks for the name once in each."""
    spare: dict[Column, list[int]] = {}
    for column, place in columns.items():
        if column.fact in ("name", "last") and (meaning := meaning_of(header.at(place).rstrip("0123456789"))):
            alike = [
                other
                for other, heading in enumerate(header.cells)
                if other not in columns.values()
                and (found := meaning_of(heading))
                and found[0] == meaning[0]
                and found[1] < headings.PERSON
            ]
            spare[column] = [other for other in alike[:_MAX_QUESTIONS] if _agree(body, place, other)]
    return spare


def _sample(body: Sequence[Row], place: int) -> list[str]:
    return list(islice(filter(None, (row.at(place) for row in body)), _SAMPLE))


def _mostly(findings: Sequence[bool]) -> bool:
    return 2 * sum(findings) > len(findings)


def _may_be_names(values: Sequence[str], rank: int) -> bool:
    """Tell "Partner" over names from "Partner" over yes and no, and "Player" over names from one over numbers."""
    if rank < headings.PERSON:
        return True
    return not _mostly(
        [
            not has_letters(value) or "@" in value or answer_of(value.partition(",")[0]) == "yes"
            for value in values
            if answer_of(value) != "no"
        ]
        or [True]
    )


def _is_built_in(header: Row, place: int) -> bool:
    """Microsoft Forms begins with an id, two times, and the address and name of whoever was signed in."""
    return (
        place == 4 and bool(EMAIL.match("".join(words_of(header.at(3))))) and not any(map(meaning_of, header.cells[:3]))
    )


def _unnumbered(header: Row, body: Sequence[Row], column: Column, rank: int, place: int) -> tuple[Column, int, int]:
    """Excel numbers a repeated heading. So "Name2" is a partner only if "Name" holds somebody else."""
    heading = header.at(place)
    if column.of_partner and heading.endswith("2") and (plain := heading[:-1].rstrip(" ._")) in header.cells:
        earlier = header.cells.index(plain)
        is_third = any(cell.endswith("1") and cell[:-1].rstrip(" ._") == plain for cell in header.cells)
        # A partner may well have the same surname, but not the same first name too.
        if (own := meaning_of(plain)) and not is_third and column.fact != "last" and _agree(body, earlier, place):
            return own[0], headings.FULL, place
    return column, rank, place


def _agree(body: Sequence[Row], one: int, other: int) -> bool:
    """Whether two columns name the same people, in most of the rows that have both."""

    def same(a: str, b: str) -> bool:
        first, second = words_of(a), words_of(b)
        return (
            set(first) <= set(second) or set(second) <= set(first) or (first[0], first[-1]) == (second[0], second[-1])
        )

    both = islice((row for row in body if row.at(one) and row.at(other)), _SAMPLE)
    return not _mostly([not same(row.at(one), row.at(other)) for row in both])


def _with_first_names_as_names(chosen: Columns) -> Columns:
    columns = dict(chosen)
    for of_partner in (False, True):
        name, first, last = Column("name", of_partner), Column("first", of_partner), Column("last", of_partner)
        if first in columns:
            if name in columns:  # Beside "Vorname", "Name" is the surname.
                columns[last] = columns[name]
            columns[name] = columns.pop(first)
        elif last in columns and name not in columns:
            columns[name] = columns.pop(last)
    return {
        column: place
        for column, place in columns.items()
        if column not in (Column("category", True), Column("seed", True))
    }


def _attendance(header: Row, body: Sequence[Row], taken: Columns, notes: list[str]) -> Columns:
    """Choose the columns that say who stays away. Where that is not certain, nobody is left out, and a note says so."""
    asked = [
        (place, kind)
        for place, cell in enumerate(header.cells)
        if place not in taken.values() and (kind := question_of(cell))
    ]
    several = sum(kind == "coming" for _, kind in asked) > 1
    columns: Columns = {}
    for place, kind in sorted(asked, key=lambda question: question[1])[:_MAX_QUESTIONS]:
        if row := next(
            (row for row in body if row.at(place) and stays_away(row.at(place), asks_who_is_absent=kind == "absent")),
            None,
        ):
            # A status such as "Cancelled" is read alike in either column.
            free = [Column("absent")] if kind == "absent" else [Column("coming")]
            if kind == "status" and answer_of(row.at(place)) == "away":
                free.append(Column("absent"))
            free = [column for column in free if column not in columns]
            if free and kind != "unclear" and not (several and kind == "coming"):
                columns[free[0]] = place
            else:
                note = _(
                    "Line %(line)d says %(answer)s under %(heading)s, but nobody was "
                    "left out for that. If this column says who is coming, choose it."
                )
                notes.append(
                    note % {"line": row.line, "answer": quoted(row.at(place)), "heading": quoted(header.at(place))}
                )
    return columns


def _only_column_like_names(header: Row, body: Sequence[Row], taken: Columns) -> int | None:
    def is_full_name(value: str) -> bool:
        words = value.split()
        return (
            2 <= len(words) <= 5 and words[0][0].isupper() and words[-1][0].isupper() and not re.search(r"[\d@]", value)
        )

    def are_names(values: list[str]) -> bool:
        return _mostly([is_full_name(value) for value in values]) and 2 * len(set(values)) > len(values)

    found = [
        place
        for place, heading in enumerate(header.cells)
        if place not in taken.values()
        and not headings.is_about_something_else(heading)
        and are_names(_sample(body, place))
    ]
    return found[0] if len(found) == 1 else None


def rows_set_apart(rows: Sequence[Row]) -> Iterator[tuple[Row, bool]]:
    """Pair each row with whether an empty line stands above it."""
    for place, row in enumerate(rows):
        yield row, place > 0 and row.line > rows[place - 1].line + 1


def _without_headings(body: Sequence[Row]) -> Guess:
    """Find the column of names in a list with no header. Other columns may hold only numbers and emails."""
    notes = [_("No header was found, so each line was read as a name. Check the first and the last.")]
    found: int | None = None
    rows = [row for row, set_apart in rows_set_apart(body) if not is_remark(row, set_apart=set_apart)]
    for row in rows:
        for place, cell in enumerate(row.cells):
            if cell and place != found and "@" not in cell and has_letters(cell):
                if found is not None:
                    cells = listed([quoted(each) for each in (row.at(found), cell) if each])
                    doubt = _("It is not clear which column holds the names: %(cells)s.") % {"cells": cells}
                    return Guess({Column("name"): found}, [], BadFile(f"{doubt} {_(_ADD_HEADER)}", row.line))
                found = place
    columns = {Column("name"): found or 0}
    two_full_names = [row for row in rows if re.search(r"\w \w+, \w+ \w", row.at(found))]
    if len(two_full_names) > len(rows) / 2:
        row = two_full_names[0]
        doubt = _("%(name)s could be one player or two.") % {"name": quoted(row.at(found))}
        return Guess(columns, [], BadFile(f"{doubt} {_(_ADD_HEADER)}", row.line))
    return Guess(columns, notes)
