"""The syntax of PBN 2.1: records of tags, among comments, `%` lines and sections."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from games.tournaments.files.refusals import BadFile, quoted

# Well above what the largest file of real boards has. They bound the work on a file of nothing but scraps.
MAX_RECORDS = 20_000
_MAX_TOKENS = 1_000_000
_MAX_VALUE_LENGTH = 255
_WANTED = {"board", "dealer", "deal", "trump"}
_TAG_START = r'\[\s*+\w++\s*+"'
# Nothing that is left open runs on over the start of a tag, so a fault loses no board, and the work stays linear.
_TOKEN = re.compile(
    rf"""
      \[ \s*+ (?P<name>\w++) \s*+ "
        (?P<value> (?:[^"\\\n]++|\\.)*+ (?="\s*+\])
                   # Some programs leave a quotation mark or a backslash unescaped.
                 | (?:[^"\[\n]++ | (?!{_TAG_START})\[ | "(?!\s*+\]))*+ )
        " \s*+ \]
    | (?P<gap> \n (?:[^\S\n]*+\n)++ )
    | ^%.* | ;.*
      # Comments don't nest. One that meets another brace, or would end inside a tag's value, was left open.
    | \{{ (?:[^{{}}\[]++ | (?!{_TAG_START}[^"\n{{}}]*+\}})\[)*+ \}}
    | (?P<open_comment> \{{ (?:[^{{}}\[]++ | (?!{_TAG_START})\[)*+ )
      # A string in a score table may hold brackets and braces.
    | (?P<string> " (?:[^"\\\[\n]++ | \\. | (?!{_TAG_START})\[)*+ "? )
    | (?P<broken_tag> \[ [^\[\]\n]*+ \]? )
    """,
    re.VERBOSE | re.MULTILINE,
)
_WANTED_TAG_START = re.compile(rf"\[\s*+(?:{'|'.join(sorted(_WANTED))})\b", re.IGNORECASE)
_CARDS_OF_A_DEAL = re.compile(r":\s*+(?:-\s++)?(?:[2-9AKQJT10]*+\.){3}[2-9AKQJT10]*+\s", re.IGNORECASE)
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
    stray_deal: re.Match[str] | None = None
    line, counted_to = 1, 0
    for count, token in enumerate(_TOKEN.finditer(text), start=1):
        if count > _MAX_TOKENS:
            raise BadFile(f"The file has more than {_MAX_TOKENS:,} tags and comments, which is the limit.")
        kind = token.lastgroup
        if kind == "value" and (name := token["name"].lower()) in _WANTED:
            line, counted_to = line + text.count("\n", counted_to, token.start()), token.start()
            tag = Tag(line, token["value"].strip())
            if len(tag.value) > _MAX_VALUE_LENGTH:
                raise BadFile(
                    f"{quoted(token[0])} is too long. A tag has at most {_MAX_VALUE_LENGTH} characters.", line
                )
            said_twice = name == "deal" and gaps_end_records and name in record and record[name].value == tag.value
            if name in record and not said_twice:
                _check_no_deal_is_lost(record, stray_deal)
                if "deal" in record:
                    yield record
                    record, stray_deal = {}, None
            record.setdefault(name, tag)
        elif kind == "gap" or (kind == "open_comment" and _ends_with_a_gap(token[0])):
            if gaps_end_records:
                _check_no_deal_is_lost(record, stray_deal)
                if record:
                    yield record
                record, stray_deal = {}, None
        elif kind in ("value", "string", "broken_tag"):
            if kind == "broken_tag":
                _check_can_be_skipped(token)
            if _CARDS_OF_A_DEAL.search(text, *token.span()):
                stray_deal = token
    _check_no_deal_is_lost(record, stray_deal)
    if record:
        yield record


def _ends_with_a_gap(comment: str) -> bool:
    return comment.count("\n", len(comment.rstrip())) > 1


def _check_can_be_skipped(broken_tag: re.Match[str]) -> None:
    if _WANTED_TAG_START.match(broken_tag.string, broken_tag.start()):
        raise _refusal(broken_tag, 'is not a complete tag. A tag looks like [Board "1"].')
    if broken_tag.end() == len(broken_tag.string) and not broken_tag[0].endswith("]"):
        raise _refusal(broken_tag, "is not a complete tag, and the file ends there. Export or download it again.")


def _check_no_deal_is_lost(record: Record, stray_deal: re.Match[str] | None) -> None:
    if stray_deal and "deal" not in record:
        raise _refusal(stray_deal, 'looks like a deal, but is not in a tag like [Deal "N:…"]. Correct the tag.')


def _refusal(token: re.Match[str], fault: str) -> BadFile:
    text, start = token.string, token.start()
    written = text[start : start + 100].partition("\n")[0]
    return BadFile(f"{quoted(written)} {fault}", text.count("\n", 0, start) + 1)
