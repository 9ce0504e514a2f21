"""The syntax of PBN 2.1: records of tags, among comments, `%` lines and sections."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from games.tournaments.files.refusals import BadFile, quoted

# Well above what the largest file of real boards has. They bound the work on a file of nothing but scraps.
MAX_RECORDS = 20_000
_MAX_TOKENS = 1_000_000
_WANTED = {"board", "dealer", "deal", "trump"}
_TOKEN = re.compile(
    r"""
      \[ \s*+ (?P<name>\w++) \s*+ "
        (?P<value> (?:[^"\\\n]++|\\.)*+ (?="\s*+\])
                 | .{0,255}? (?="\s*+\]) )  # Some programs leave a quotation mark or a backslash unescaped.
        " \s*+ \]
    | (?P<gap> \n (?:[^\S\n]*+\n)++ )
    | ^%.* | ;.* | \{[^}]*+\}
    | "(?:[^"\\\n]++|\\.)*+"?               # A string in a score table may hold brackets and braces.
    | (?P<unfinished> [\[{] )
    """,
    re.VERBOSE | re.MULTILINE,
)
_TAGS_TOGETHER = re.compile(r"\][^\S\n]*+\n?[^\S\n]*+\[")


class Tag(NamedTuple):
    line: int
    value: str


Record = dict[str, Tag]


def records_in(text: str) -> Iterator[Record]:
    """Yield each record's board tags, under lower-case names, with inherited values filled in."""
    previous: dict[str, str] = {}
    lasting: Record = {}
    for count, record in enumerate(_records_as_written(text), start=1):
        if count > MAX_RECORDS:
            start = min(record.values()).line
            raise BadFile(f"The file has more than {MAX_RECORDS:,} records, which is the limit.", start)
        for name, (line, value) in record.items():
            if value.startswith("##"):
                record[name] = lasting[name] = Tag(line, value[2:])
            elif value == "#":
                if name == "deal" and name not in previous:
                    raise BadFile("“#” stands for the deal before this one, but there is none.", line)
                record[name] = Tag(line, previous.get(name, "?"))
            previous[name] = record[name].value
        yield lasting | record


def _records_as_written(text: str) -> Iterator[Record]:
    # Mail and editors can put an empty line after every line, or take them all out. Then a repeated tag ends a record.
    gaps_end_records = bool(_TAGS_TOGETHER.search(text))
    record: Record = {}
    line, counted_to = 1, 0
    for count, token in enumerate(_TOKEN.finditer(text), start=1):
        if count > _MAX_TOKENS:
            raise BadFile(f"The file has more than {_MAX_TOKENS:,} tags and comments, which is the limit.")
        kind = token.lastgroup
        if kind == "gap" and record and gaps_end_records:
            yield record
            record = {}
        elif kind == "unfinished":
            raise _unfinished(text, token.start())
        elif kind == "value" and (name := token["name"].lower()) in _WANTED:
            line, counted_to = line + text.count("\n", counted_to, token.start()), token.start()
            tag = Tag(line, token["value"].strip())
            said_twice = name == "deal" and gaps_end_records and name in record and record[name].value == tag.value
            if name in record and "deal" in record and not said_twice:
                yield record
                record = {}
            record.setdefault(name, tag)
    if record:
        yield record


def _unfinished(text: str, start: int) -> BadFile:
    line = text.count("\n", 0, start) + 1
    if text[start] == "{":
        return BadFile("A comment opens with { and is never closed. Add } where it ends.", line)
    written = text[start : start + 100].partition("\n")[0]
    return BadFile(f'{quoted(written)} is not a complete tag. A tag looks like [Board "1"].', line)
