"""Reads a list of entrants from a spreadsheet or text file, skipping titles, totals and notes."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import dropwhile

from msgspec import Struct
from msgspec.structs import replace

from games.tournaments.files.attendance import is_unsure, stays_away
from games.tournaments.files.columns import Guess, guess_columns, guess_header, rows_set_apart, spare_columns
from games.tournaments.files.csv_reader import split_rows
from games.tournaments.files.heading_words import words_of
from games.tournaments.files.headings import Column, Fact
from games.tournaments.files.language import gettext as _
from games.tournaments.files.language import ngettext
from games.tournaments.files.partners import means_no_partner, names_in, without_missing_partner
from games.tournaments.files.refusals import MEGABYTE, BadFile, check_size, quoted
from games.tournaments.files.remarks import has_letters, is_remark, is_title
from games.tournaments.files.rows import SAVE_AGAIN, Row, Table
from games.tournaments.files.text import decode
from games.tournaments.files.xlsx_reader import read_sheet

ENTRANTS_MAX_BYTES = 5 * MEGABYTE
MAX_VALUE_LENGTH = 100
_BLANKS = {"-", "–", "—", "?", "n/a", "null"}
_SEED = re.compile(r"#?([0-9]+(?:[.,][0-9]*)?(?:[Ee]\+?0?[0-9])?)")
_FORMULA_ERROR = re.compile(r"#(?:N/A|I/T|[A-Z/0]+[!?])")
_LIST_MARK = re.compile(r"^(?:\d{1,4}[.)]|[-•]) (?=\w)")
_NO_NAME = re.compile(r"[\d\s.,_=*-]*")
_KEPT_AS_TEXT = re.compile(r"""'([=+\-@].*)|="(.*)\"""")
_NAME_TO_COME = "Info Requested"  # What Eventbrite writes for a guest whom the buyer has not named.

Columns = dict[Column, int]


class EntrantRow(Struct, frozen=True):
    """One player or one pair. `line` is the row number that the organiser sees in the spreadsheet."""

    line: int
    name: str
    partner: str = ""
    category: str = ""
    seed: int | None = None
    username: str = ""
    partner_username: str = ""
    user_id: str = ""
    """No file gives this or the next. They come from the API and from the admin's forms."""
    partner_user_id: str = ""


class EntrantSheet(Struct, frozen=True):
    """The entrants read from a file, with notes for the preview on what was skipped or looks doubtful."""

    rows: tuple[EntrantRow, ...]
    notes: tuple[str, ...]


class Choices(Struct, frozen=True):
    """What the organiser has said about a file. Whatever is None is guessed."""

    sheet: int | None = None
    separator: str | None = None
    header_line: int | None = None
    """0 if the list has no header."""
    columns: Columns | None = None
    put_in: frozenset[int] = frozenset()
    taken_out: frozenset[int] = frozenset()


class Line(Struct, frozen=True):
    """A line under the header. It has an `entrant`, or else a `problem` that keeps it from being read."""

    row: Row
    entrant: EntrantRow | None
    problem: BadFile | None
    left_out_because: str
    """Why the guess leaves it out, or empty."""
    is_in: bool
    says_no: bool = False


class Reading(Struct, frozen=True):
    """One way to read a file, with all that is wrong with it. `doubt` is what concerns the whole list."""

    table: Table
    header: Row | None
    columns: Columns
    lines: list[Line]
    notes: list[str]
    doubt: BadFile | None


def read_entrants(data: bytes) -> EntrantSheet:
    """Read a list by the best guess, and refuse it at the first doubt or problem."""
    reading = preview_entrants(data)
    lines = [line for line in reading.lines if line.is_in]
    if problem := reading.doubt or next((line.problem for line in lines if line.problem), None):
        raise problem
    return EntrantSheet(tuple(line.entrant for line in lines if line.entrant), tuple(reading.notes))


def preview_entrants(
    data: bytes,
    choices: Choices | None = None,
    *,
    needs_usernames: bool = False,
    also_read: re.Pattern[str] | None = None,
) -> Reading:
    """Read a list as the organiser says. This raises `BadFile` only where no choice could help.

    No note calls a column unused if its heading matches `also_read`.
    """
    choices = choices or Choices()
    check_size(data, ENTRANTS_MAX_BYTES)
    table = read_sheet(data, choices.sheet) if data.startswith(b"PK\x03\x04") else _read_text(data, choices.separator)
    rows = table.rows
    if choices.header_line is None:
        header = guess_header(rows)
    else:
        header = next((row for row in rows if row.line == choices.header_line), None)
    body = rows[rows.index(header) + 1 :] if header else rows
    titles = 0 if header else len(rows) - len(list(dropwhile(is_title, rows)))
    if choices.columns is None:
        guess = guess_columns(header, body[titles:], needs_usernames=needs_usernames)
    else:
        guess = Guess(choices.columns, [])
    spare = spare_columns(header, body, guess.columns) if header else {}

    notes = [*table.notes, *guess.notes]
    if header:
        used = {place for place, heading in enumerate(header.cells) if also_read and also_read.fullmatch(heading)}
        notes += _unused_columns(header, body, used.union(guess.columns.values(), *spare.values()))
        notes += [_skipped(row) for row in rows[: rows.index(header)]]
    lines, doubt = [], table.problem or guess.doubt
    read = []
    for place, (row, set_apart) in enumerate(rows_set_apart(body)):
        is_other = place < titles or is_remark(row, set_apart=set_apart) or _repeats_header(row, header, guess.columns)
        read.append((row, set_apart, _line(row, header, guess.columns, spare, is_other)))
    overruled = dict(_overruled([line for _row, _set_apart, line in read if line]))
    for row, set_apart, line in read:
        if not line:
            notes += [_skipped(row)] if any(map(has_letters, row.filled)) else []
            continue
        if reason := overruled.get(row.line):
            line = replace(line, left_out_because=reason, is_in=False)
        if row.line in choices.put_in or row.line in choices.taken_out:
            line = replace(line, is_in=row.line in choices.put_in)
        elif line.left_out_because:
            notes.append(line.left_out_because)
        elif line.entrant and set_apart and len(row.filled) == 1 and row is body[-1]:
            note = _("Line %(line)d stands alone under the list. Check that %(name)s plays.")
            notes.append(note % {"line": row.line, "name": quoted(line.entrant.name)})
        if line.is_in and header and choices.columns is None and any(row.cells[len(header.cells) :]):
            doubt = doubt or _too_wide(row)
        lines.append(line)
    lines = _with_one_spelling_of_each_category(list(_with_each_username_once(lines)))
    if not any(line.is_in for line in lines):
        doubt = doubt or _nobody(lines)
    notes += [
        *_unsure(lines, header, guess.columns),
        *_repeats([line for line in lines if line.is_in or line.row.line not in overruled]),
    ]
    return Reading(table, header, guess.columns, lines, notes, doubt)


def _read_text(data: bytes, separator: str | None) -> Table:
    text, guessed = decode(data, _(SAVE_AGAIN))
    if text.startswith('[Deal "') or '\n[Deal "' in text:
        raise BadFile(_("This is a PBN file of boards, not a list of entrants."))
    note = _("The file was read as %(encoding)s text. If any letters look wrong, save it as an Excel workbook (.xlsx).")
    rows, separator = split_rows(text, separator)
    return Table(rows, [note % {"encoding": guessed}] if guessed else [], separator=separator)


def _line(
    row: Row, header: Row | None, columns: Columns, spare: dict[Column, list[int]], is_other: bool
) -> Line | None:
    entrant = problem = None
    try:
        if not (entrant := _entrant(row, columns, spare)):
            return None
    except BadFile as bad:
        problem = bad.with_traceback(None)
    reason = _skipped(row) if is_other else ""
    if entrant and entrant.name.startswith(_NAME_TO_COME):
        reason = _("Line %(line)d was left out, as the ticket has no name yet: %(text)s.")
        reason %= {"line": row.line, "text": quoted(_NAME_TO_COME)}
    for column in (Column("coming"), Column("absent")):
        answer = row.at(columns.get(column))
        if answer and not reason and stays_away(answer, asks_who_is_absent=column.fact == "absent"):
            said = {"line": f"{row.line} ({entrant.name})" if entrant else row.line, "answer": quoted(answer)}
            if header:
                said["heading"] = quoted(header.at(columns[column]))
                reason = _("Line %(line)s was left out, as it says %(answer)s under %(heading)s.") % said
            else:
                reason = _("Line %(line)s was left out, as it says %(answer)s.") % said
            return Line(row, entrant, problem, reason, is_in=False, says_no=True)
    return Line(row, entrant, problem, reason, is_in=not reason)


def _overruled(lines: Sequence[Line]) -> Iterator[tuple[int, str]]:
    """Yield the lines that another line makes void, with why: a yes before a no, and a pair's second answer."""
    by_name: defaultdict[str, list[EntrantRow]] = defaultdict(list)
    pairs: dict[frozenset[str], EntrantRow] = {}
    for line in lines:
        if not (entrant := line.entrant):
            continue
        names = _names(entrant)
        first = pairs.get(frozenset(names))
        if line.says_no:
            for earlier in dict.fromkeys(by_name.pop(names[0], []) + ([first] if first else [])):
                if (pair := frozenset(_names(earlier))) in pairs and pairs[pair] is earlier:
                    del pairs[pair]
                why = _(
                    "Line %(line)d (%(name)s) was left out, as %(other)s says no later, "
                    "on line %(later)d. If that is someone else, tick line %(line)d."
                )
                values = {"line": earlier.line, "name": earlier.name, "other": entrant.name, "later": entrant.line}
                yield earlier.line, why % values
        elif line.is_in:
            # Even if the first answer of a pair stands for both, either partner may take it back.
            by_name[names[0]].append(first or entrant)
            if first:
                why = _("Line %(line)d (%(name)s) was left out, as the same pair is on line %(first)d.")
                yield entrant.line, why % {"line": entrant.line, "name": entrant.name, "first": first.line}
            elif len(names) == 2:
                pairs[frozenset(names)] = entrant


def _names(entrant: EntrantRow) -> list[str]:
    """The names on a line, for comparing. Whoever answered comes first."""
    names = [entrant.name, entrant.partner] if entrant.partner else names_in(entrant.name)
    return [name.casefold() for name in names]


def _skipped(row: Row) -> str:
    note = _("Line %(line)d was skipped, as it is not an entrant: %(text)s.")
    return note % {"line": row.line, "text": quoted(" ".join(row.filled))}


def _too_wide(row: Row) -> BadFile:
    cause = _(
        "%(text)s has more columns than the header. Give each column a heading, "
        "and put quotation marks around a name that has a comma in it."
    )
    return BadFile(cause % {"text": quoted(" | ".join(row.filled))}, row.line)


def _nobody(lines: Sequence[Line]) -> BadFile:
    if lines:
        return BadFile(_("No names are left to add.") + f" {lines[0].left_out_because}".rstrip())
    return BadFile(_("No names were found. Put one entrant on each line, under the heading “Name”."))


def _repeats_header(row: Row, header: Row | None, columns: Columns) -> bool:
    """Whether a row is the header again, as on a second page."""
    if header is None or not columns:
        return False
    return all(row.at(place) and words_of(row.at(place)) == words_of(header.at(place)) for place in columns.values())


def _unused_columns(header: Row, body: Sequence[Row], used: set[int]) -> list[str]:
    with_data = {place for row in body for place, cell in enumerate(row.cells) if cell}
    unused = [
        quoted(header.at(place)) if header.at(place) else _("column %(number)d (no heading)") % {"number": place + 1}
        for place in sorted(with_data - used)
    ]
    return [_("These columns were not used: %(columns)s.") % {"columns": ", ".join(unused)}] if unused else []


def _entrant(row: Row, columns: Columns, spare: dict[Column, list[int]]) -> EntrantRow | None:
    def value(fact: Fact, of_partner: bool = False) -> str:
        if (column := Column(fact, of_partner)) not in columns:
            return ""
        cell = row.at(columns[column]) or next(filter(None, map(row.at, spare.get(column, ()))), "")
        return "" if of_partner and means_no_partner(cell) else _checked(cell, row.line)

    def person(of_partner: bool) -> str:
        name, last = value("name", of_partner), value("last", of_partner)
        # Of two columns, either may hold the whole name.
        parts = ("" if last.startswith(f"{name} ") else name, "" if name.endswith(f" {last}") else last)
        whole = _LIST_MARK.sub("", " ".join(filter(None, parts))).strip(",; ")
        return _checked(whole, row.line) or value("username", of_partner)

    name, partner, category = without_missing_partner(person(False)), person(True), value("category")
    if not name and (stray := partner or category):
        cause = _("There is %(text)s but no name. Fill in the name, or leave the line out.")
        raise BadFile(cause % {"text": quoted(stray)}, row.line)
    if _NO_NAME.fullmatch(name) and not (partner or category or value("username")):
        return None
    seed = _seed(value("seed"), row.line)
    return EntrantRow(row.line, name, partner, category, seed, value("username"), value("username", True))


def _checked(cell: str, line: int) -> str:
    if _FORMULA_ERROR.fullmatch(cell):
        cause = _("%(text)s is a formula that has failed. Type the value in its place.")
        raise BadFile(cause % {"text": quoted(cell)}, line)
    if len(cell) > MAX_VALUE_LENGTH:
        cause = _("%(text)s is longer than %(limit)d letters. Shorten it, or leave the line out.")
        raise BadFile(cause % {"text": quoted(cell), "limit": MAX_VALUE_LENGTH}, line)
    if text := _KEPT_AS_TEXT.fullmatch(cell):
        return (text[1] or text[2]).strip()
    return "" if cell.casefold() in _BLANKS else cell


def _seed(cell: str, line: int) -> int | None:
    if cell in ("", "0"):
        return None
    if written := _SEED.fullmatch(unicodedata.normalize("NFKC", cell)):
        number = Decimal(written[1].replace(",", "."))
        if 1 <= number <= 9999 and number == int(number):
            return int(number)
    cause = _("The seed %(text)s is not a whole number from 1 to 9999. Correct it, or leave it empty.")
    raise BadFile(cause % {"text": quoted(cell)}, line)


def _with_one_spelling_of_each_category(lines: list[Line]) -> list[Line]:
    """Give each category its commonest spelling, so that "Ladies" and "ladies" share a prize list."""
    by_use = Counter(line.entrant.category for line in lines if line.entrant).most_common()
    keys = {spelling: unicodedata.normalize("NFKC", spelling).casefold().rstrip(".") for spelling, _uses in by_use}
    commonest = {keys[spelling]: spelling for spelling, _uses in reversed(by_use)}
    return [
        replace(line, entrant=replace(line.entrant, category=commonest[keys[line.entrant.category]]))
        if line.entrant
        else line
        for line in lines
    ]


def _with_each_username_once(lines: Sequence[Line]) -> Iterator[Line]:
    seen: dict[str, int] = {}
    for line in lines:
        if line.is_in and (entrant := line.entrant):
            for username in filter(None, (entrant.username, entrant.partner_username)):
                if earlier := seen.get(username.casefold()):
                    cause = _("The username %(username)s is already used on line %(line)d. Remove one of them.")
                    cause %= {"username": quoted(username), "line": earlier}
                    line = replace(line, entrant=None, problem=BadFile(cause, entrant.line))
                seen.setdefault(username.casefold(), entrant.line)
        yield line


def _unsure(lines: Sequence[Line], header: Row | None, columns: Columns) -> Iterator[str]:
    if header is None or (place := columns.get(Column("coming"))) is None:
        return
    if unsure := [str(line.row.line) for line in lines if line.is_in and is_unsure(line.row.at(place))]:
        note = ngettext(
            "Kept in, though there is no clear answer under %(heading)s: line %(lines)s.",
            "Kept in, though there is no clear answer under %(heading)s: lines %(lines)s.",
            len(unsure),
        )
        yield note % {"heading": quoted(header.at(place)), "lines": ", ".join(unsure)}


def _repeats(lines: Sequence[Line]) -> Iterator[str]:
    """Yield a note for each repeated name or seed. It is no error, since two people can share a name.

    Lines that are left out count too: someone who said no may be named as a partner.
    """
    found: defaultdict[str | int, list[Line]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for line in lines:
        if entrant := line.entrant:
            for name in filter(None, (entrant.name, entrant.partner)):
                found[spellings.setdefault(name.casefold(), name)].append(line)
            if entrant.seed and line.is_in:
                found[entrant.seed].append(line)
    for fact, places in found.items():
        if len(places) > 1 and any(line.is_in for line in places):
            numbers = ", ".join(str(line.row.line) for line in places)
            if isinstance(fact, str):
                yield _("The name “%(name)s” appears more than once: lines %(lines)s.") % {
                    "name": fact,
                    "lines": numbers,
                }
            else:
                yield _("Seed %(seed)d appears more than once: lines %(lines)s.") % {"seed": fact, "lines": numbers}


# Names from release 1.0.
LONGEST_VALUE = MAX_VALUE_LENGTH
