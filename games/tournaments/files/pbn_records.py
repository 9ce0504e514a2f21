"""The syntax of PBN 2.1: records of tags, among comments, `%` lines and sections."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from games.tournaments.files.language import gettext as _
from games.tournaments.files.language import thousands
from games.tournaments.files.refusals import BadFile, quoted

# Well above what the largest file of real boards has. They bound the work on a file of nothing but scraps.
MAX_RECORDS = 20_000
_MAX_TOKENS = 1_000_000
_MAX_FAULTS = 20_000
_MIN_DEAL_LENGTH, _MAX_VALUE_LENGTH = 40, 255
_WANTED = r"(?i:board|dealer|deal|trump)\b"
_TAG_START = r'\[\s*+\w++\s*+"'
# Nothing that is left open runs on over the start of a tag, so a fault loses no board, and the work stays linear.
_TOKEN = re.compile(
    rf"""
      # Tags and strings that are plain, and too short for a deal, have no group. That is quickest to pass over.
      \[ (?!{_WANTED}) \w++ [ ]?+ " [^"\\\n]{{0,{_MIN_DEAL_LENGTH}}}+ " \]
    | \[ \s*+ (?: (?P<name>{_WANTED}) | \w++ ) \s*+ "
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
    | " [^"\\\[\n]{{0,{_MIN_DEAL_LENGTH}}}+ "
    | (?P<string> " (?:[^"\\\[\n]++ | \\. | (?!{_TAG_START})\[)*+ "? )
    | (?P<broken_tag> \[ [^\[\]\n]*+ \]? )
    """,
    re.VERBOSE | re.MULTILINE,
)
_WANTED_TAG_START = re.compile(rf"\[\s*+{_WANTED}")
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
            cause = _("The file has more than %(limit)s records, which is the limit.")
            raise BadFile(cause % {"limit": thousands(MAX_RECORDS)}, start)
        for name, (line, value) in record.items():
            if value.startswith("##"):
                record[name] = lasting[name] = Tag(line, value[2:])
            elif value == "#":
                if name == "deal" and name not in previous:
                    raise BadFile(_("“#” stands for the deal before this one, but there is none."), line)
                record[name] = Tag(line, previous.get(name, "?"))
            previous[name] = record[name].value
        yield lasting | record


def _records_as_written(text: str) -> Iterator[Record]:
    # Mail and editors can put an empty line after every line, or take them all out. Then a repeated tag ends a record.
    gaps_end_records = bool(_TAGS_TOGETHER.search(text))
    record: Record = {}
    stray_deal: re.Match[str] | None = None
    line, counted_to = 1, 0
    for kind, token in _tokens(text):
        if kind == "tag":
            name = token["name"].lower()
            if name in record:
                if "deal" not in record:
                    _check_no_deal_is_lost(record, stray_deal)
                    continue
                if name == "deal" and gaps_end_records and record[name].value == token["value"].strip():
                    continue
                yield record
                record, stray_deal = {}, None
            line, counted_to = line + text.count("\n", counted_to, token.start()), token.start()
            record[name] = Tag(line, token["value"].strip())
            if len(record[name].value) > _MAX_VALUE_LENGTH:
                fault = _("%(text)s is too long. A tag has at most %(limit)d characters.")
                raise _refusal(token, fault, limit=_MAX_VALUE_LENGTH)
        elif kind == "stray_deal":
            stray_deal = token
        elif gaps_end_records and (record or stray_deal):
            _check_no_deal_is_lost(record, stray_deal)
            yield record
            record, stray_deal = {}, None
    _check_no_deal_is_lost(record, stray_deal)
    if record:
        yield record


def _tokens(text: str) -> Iterator[tuple[Literal["tag", "gap", "stray_deal"], re.Match[str]]]:
    """Yield the wanted tags, the empty lines, and any cards that stand outside a comment and a `Deal` tag."""
    faults = 0
    tokens = _TOKEN.finditer(text)
    for token in islice(tokens, _MAX_TOKENS):
        if (kind := token.lastgroup) is None:
            continue
        if kind == "gap":
            yield "gap", token
            continue
        if token["name"]:
            yield "tag", token
            continue
        if kind in ("open_comment", "broken_tag") and (faults := faults + 1) > _MAX_FAULTS:
            cause = _("The file has more than %(limit)s broken tags and comments, which is the limit.")
            raise BadFile(cause % {"limit": thousands(_MAX_FAULTS)})
        written = token[0]
        if kind == "open_comment":
            if written.count("\n", len(written.rstrip())) > 1:
                yield "gap", token
            continue
        if kind == "broken_tag":
            _check_can_be_skipped(token)
        if len(written) > _MIN_DEAL_LENGTH and _CARDS_OF_A_DEAL.search(written):
            yield "stray_deal", token
    if next(tokens, None):
        cause = _("The file has more than %(limit)s tags and comments, which is the limit.")
        raise BadFile(cause % {"limit": thousands(_MAX_TOKENS)})


def _check_can_be_skipped(broken_tag: re.Match[str]) -> None:
    if _WANTED_TAG_START.match(broken_tag.string, broken_tag.start()):
        raise _refusal(broken_tag, _('%(text)s is not a complete tag. A tag looks like [Board "1"].'))
    if broken_tag.end() == len(broken_tag.string) and not broken_tag[0].endswith("]"):
        fault = _("%(text)s is not a complete tag, and the file ends there. Export or download it again.")
        raise _refusal(broken_tag, fault)


def _check_no_deal_is_lost(record: Record, stray_deal: re.Match[str] | None) -> None:
    if stray_deal and "deal" not in record:
        fault = _('%(text)s looks like a deal, but is not in a tag like [Deal "N:…"]. Correct the tag.')
        raise _refusal(stray_deal, fault)


def _refusal(token: re.Match[str], fault: str, **values: int) -> BadFile:
    text, start = token.string, token.start()
    written = text[start : start + 100].partition("\n")[0]
    return BadFile(fault % {"text": quoted(written), **values}, text.count("\n", 0, start) + 1)
