"""Which row is the header, and what each heading says that its column holds."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from games.tournaments.files.heading_words import (
    AND,
    EMAIL,
    FILLER,
    TIMESTAMP,
    YOU,
    without_aside,
    without_number,
    words_of,
)
from games.tournaments.files.language import gettext as _
from games.tournaments.files.refusals import BadFile, quoted
from games.tournaments.files.rows import Row

Fact = Literal["name", "first", "last", "username", "category", "seed", "coming", "absent"]

ROWS_SEARCHED = 50
# The ranks of a heading, from the surest.
FULL, ASKED, PLAIN, SECOND_BEST, PERSON, PAIR, MENTIONED, BUYER = 0, 1, 2, 50, 100, 200, 300, 400

_OTHER_FACTS: list[tuple[Fact, int, str]] = [
    ("username", PLAIN, "username bru[kg]ernavn brukarnamn användarnamn käyttäjänimi käyttäjätunnus notandanafn"),
    ("username", PLAIN, "notendanafn (?:be)?nutzername"),
    ("username", SECOND_BEST, "login user bruker"),
    ("category", PLAIN, "category kategori[ae]? luokka sarja flokkur"),
    ("category", SECOND_BEST, "class klasse?"),
    ("category", SECOND_BEST + 1, "group gruppe? ryhmä hópur"),
    ("category", SECOND_BEST + 2, "gender sex kjønn køn kön sukupuoli kyn geschlecht"),
    ("seed", PLAIN, "seed(?:n?ing)? setzplatz setzung sijoitus"),
    ("seed", SECOND_BEST, "seed(?:number|no|nummer|nr) rangering"),
]
_OTHER_HEADINGS = [(fact, rank, re.compile(words.replace(" ", "|"))) for fact, rank, words in _OTHER_FACTS]
_NAME = r"(?:name[ns]?|navne?t?|namn(?:et)?|nimi|nimet|nimesi|nafn(?:ið)?|nöfn)"
# Each part of a heading about a name is one of these. "Etu- ja sukunimi" has a first, a last and a name.
_NAME_PARTS = re.compile(
    r"(?P<full>full(?:ständigt?a?|stendige?|[aet])?|fulde?|hele|hela|koko|voll(?:ständige)?[rn]?)"
    r"|(?P<first>first|given|christian|f[oøö]re?|vor|ruf|etu|eigin|skírnar)"
    r"|(?P<last>last|sur|family|e[tf]ter|eftir|slekts|nach|familien|zu|suku|kenni|föður|ættar)"
    rf"|(?P<name>{_NAME}|hei?ter|hedder|heitir|heiss(?:t|en))|(?P<other>.)"
)
_NAME_WORD = re.compile(rf"(?P<first>first|f[oøö]re?|vor|etu)?(?P<last>last|sur|e[tf]ter|nach|suku)?{_NAME}")
_PERSON = re.compile(
    r"(?:player|entrant|participant|attendee|member|competitor|guest|person)s?|(?:spiller|delta[kg]er)(?:en|e)?s?"
    r"|(?:spelar|deltagar)(?:en|e)?s?|medlem|(?:pelaaja|osallistuja)[nt]?|þátttakand[ia]|keppand[ia]|spilar[ia]"
    r"|leikma(?:ður|nns)|(?:teilnehmer|spieler)(?:in(?:nen)?|s)?"
)
_SECOND = re.compile(
    r"(?:spiel|spille|spel|whist)?(?:partner|makker)(?:en|in|n)?s?|(?:medspiller|medspelare?|mitspieler)(?:en|in|n)?s?"
    r"|teammates?|(?:peli)?pari(?:si|n)?|meðspilar[ia]|(?:spila)?félag[ia]|second(?=player)|2"
)
_BUYER = re.compile(
    r"(?:buyer|purchaser)s?|(?:kjøper|køber|köpare?|käufer|bestiller)(?:en|in|n)?s?|ostajan?|kaupand[ia]"
)
_PAIRS = re.compile(rf"(?:pairs?|par|team|lag|hold|paar|joukkue(?:en)?){_NAME}?|{_NAME}(?:pair|team|lag)")
_NOT_THE_PLAYER = re.compile(
    r"club|klub|verein|seura|félag|event|arrangement|evenemang|veranstalt|tapahtum|ticket|billet|biljett|lippu|list"
    r"|company|firma|organi[sz]|venue|emergency|contact|kontakt|kin\b|pårør|anhörig|notfall|parent|guardian|foresatt"
    r"|team|\blag|group|grupp|billing|credit|street|mail|post|score$|points|feedback|school|nick|middle|user|file|[3-9]"
)
_ANSWER = re.compile(r"[^@\s]+@[^@\s]+\.\w+|[\d./-]{8,10},? (?:kl\.? ?)?\d\d?[:.]\d\d.*")


class Column(NamedTuple):
    fact: Fact
    of_partner: bool = False


OWN_NAME = (Column("name"), Column("first"), Column("last"))


@lru_cache(maxsize=2048)
def meaning_of(heading: str) -> tuple[Column, int] | None:
    """Return the column that a heading names, with a rank: the lower, the surer."""
    if re.match(r"[A-Z]\. ", heading):  # "A. Player" is somebody.
        return None
    heading = without_number(heading)
    words, short = words_of(heading), without_aside(heading)
    return _exactly(words) or (_exactly(words_of(short)) if short != heading else None) or _mentioned(words)


def _exactly(words: list[str]) -> tuple[Column, int] | None:
    """Read a heading of which every word is known."""
    joined = not AND.isdisjoint(words)
    # In "for- og etternavn", "for" is half a word.
    whole = "".join([word for word in words if (word not in FILLER or (joined and word == "for")) and word not in AND])
    if not whole or len(whole) > 60:
        return None
    if _PAIRS.fullmatch(whole):
        return Column("name"), PAIR
    rest, second = _SECOND.subn("", whole)
    rest, person = _PERSON.subn("", rest.replace("1", "", 1))
    rest, buyer = _BUYER.subn("", rest)
    for fact, rank, pattern in _OTHER_HEADINGS:
        if pattern.fullmatch(rest):
            return Column(fact, bool(second)), rank
    parts = set()
    for part in _NAME_PARTS.finditer(rest):
        if part.lastgroup == "other":
            return None
        parts.add(part.lastgroup)
    if parts == {"full"} or not (parts or (whole.strip("12") and (person or second))):
        return None
    both = "last" in parts and (joined or "first" in parts)
    if second and joined and not both:
        return Column("name"), PAIR
    fact = "name" if both else "first" if "first" in parts else "last" if "last" in parts else "name"
    ranks = {
        BUYER: buyer,
        PERSON: not parts,
        SECOND_BEST: "guest" in whole,
        FULL: both or "full" in parts,
        ASKED: person or not YOU.isdisjoint(words),
    }
    return Column(fact, bool(second)), next((rank for rank, fits in ranks.items() if fits), PLAIN)


def _mentioned(words: list[str]) -> tuple[Column, int] | None:
    """Read a longer question, such as "Which name shall we put on your score card?"."""
    text = " ".join(words)
    if re.match(r"who .*play(?:ing)? with|(?:hvem|kven|vem) .*sp[ie]l.* med|mit wem .*spiel|kenen kanssa pelaa", text):
        return Column("name", True), MENTIONED
    if re.match(r"(?:in )?(?:which|what|h?vilken|welcher?) (?:category|class|kategori[e]?|klasse?)\b", text):
        return Column("category"), MENTIONED
    if not (named := [found for found in map(_NAME_WORD.fullmatch, words) if found]) or _NOT_THE_PLAYER.search(text):
        return None
    first = any(found["first"] for found in named) or "first" in words
    last = any(found["last"] for found in named) or "last" in words
    fact: Fact = "name" if first == last else "first" if first else "last"
    return Column(fact, any(map(_SECOND.fullmatch, words))), BUYER if _BUYER.search(text) else MENTIONED


def is_about_something_else(heading: str) -> bool:
    return bool(_NOT_THE_PLAYER.search(" ".join(words_of(heading))))


def is_from_a_form(row: Row) -> bool:
    """Whether a row has a heading that forms add by themselves, or a question."""
    short = ("".join(words_of(cell)) for cell in row.filled if len(cell) < 25 and "@" not in cell)
    asks = any(cell.endswith("?") and " " in cell for cell in row.filled)
    return asks or any(EMAIL.match(cell) or TIMESTAMP.match(cell) for cell in short)


def holds_answers(row: Row) -> bool:
    """Whether a row has an email address or a time stamp, as no header has."""
    return any(map(_ANSWER.fullmatch, row.filled))


def header_strength(row: Row) -> tuple[int, int]:
    """Rate how much a row looks like the header. The first number is 0 if it can't be one."""
    filled = row.filled
    meanings = [] if holds_answers(row) else [meaning for cell in filled if (meaning := meaning_of(cell))]
    if any(rank == MENTIONED for _, rank in meanings) and not is_from_a_form(row):
        meanings = [meaning for meaning in meanings if meaning[1] != MENTIONED]
    columns = {column for column, _ in meanings}
    names_a_player = any(column.fact not in ("category", "seed") and not column.of_partner for column in columns)
    # "Players | 22" is a total, and a lone "Player 1" is somebody in a list that goes on with "Player 2".
    has_count = any(cell.isdigit() and len(cell) < 5 for cell in filled)
    is_numbered = has_count or (len(filled) == 1 and filled[0][-1].isdigit())
    is_total = len(columns) == 1 and is_numbered and len(filled) <= 2
    return (len(columns), len(filled)) if names_a_player and not is_total else (0, 0)


def find_header(rows: Sequence[Row]) -> Row | None:
    best = max(rows[:ROWS_SEARCHED], key=header_strength, default=None)
    return best if best and header_strength(best)[0] else None


def columns_of(header: Row) -> dict[Column, int]:
    """Read the columns from their headings alone. `columns.guess_columns` also looks at what they hold."""
    meanings = [(*meaning, place) for place, cell in enumerate(header.cells) if (meaning := meaning_of(cell))]
    chosen, rivals = surest(meanings)
    if rivals:
        raise same_meaning(header, *rivals[0])
    return chosen


def surest(meanings: Sequence[tuple[Column, int, int]]) -> tuple[dict[Column, int], list[tuple[int, int]]]:
    """Choose a place for each column from (column, rank, place). Also return the pairs of places that tie."""
    if any(column in OWN_NAME and rank < BUYER for column, rank, _ in meanings):
        meanings = [meaning for meaning in meanings if meaning[1] != BUYER]
    chosen: dict[Column, tuple[int, int]] = {}
    ties = []
    for column, rank, place in sorted(meanings):
        best_rank, best_place = chosen.setdefault(column, (rank, place))
        if best_rank == rank and best_place != place:
            ties.append((best_place, place))
    for of_partner in (False, True):
        name, first, last = Column("name", of_partner), Column("first", of_partner), Column("last", of_partner)
        halves = [half for half in (first, last) if half in chosen]
        if name in chosen and halves:
            worst = max(chosen[half][0] for half in halves)
            if worst >= MENTIONED > chosen[name][0]:
                chosen = {column: found for column, found in chosen.items() if column not in halves}
            elif len(halves) == 2 or (halves == [first] and chosen[name][0] >= PERSON):
                del chosen[name]
    places = {column: place for column, (_, place) in chosen.items()}
    return places, [tie for tie in ties if tie[0] in places.values()]


def same_meaning(header: Row, one: int, other: int) -> BadFile:
    cause = _(
        "The columns %(one)s and %(other)s mean the same. "
        "Remove one or, if it holds the second player of each pair, call it “Partner”."
    )
    return BadFile(cause % {"one": quoted(header.cells[one]), "other": quoted(header.cells[other])}, header.line)
