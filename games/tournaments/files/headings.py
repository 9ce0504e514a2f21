"""Which row is the header, and what each of its columns holds."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from games.tournaments.files.refusals import BadFile, quoted
from games.tournaments.files.rows import Row

Fact = Literal["name", "first", "last", "username", "category", "seed"]

ROWS_SEARCHED = 50
_MAX_HEADING_LENGTH = 100
# Where a sheet has two headings for one fact, the earlier spelling here wins.
_SPELLINGS: dict[Fact, str] = {
    "name": "fullname fulltnavn name navn namn names nameof navnpå yourname dittnavn firstandlastname"
    " fornavnogetternavn surnamefirstname lastnamefirstname etternavnfornavn",
    "first": "firstname fornavn førenamn forename givenname christianname firstnames first",
    "last": "lastname surname etternavn etternamn familyname last",
    "username": "username brukernavn brukarnamn login user bruker",
    "category": "category kategori class klasse group gruppe gender kjønn sex",
    "seed": "seed seeding seedning seednumber seedno seednummer seednr rangering",
}
_MEANINGS = {word: (fact, rank) for fact, words in _SPELLINGS.items() for rank, word in enumerate(words.split())}
_PERSON = re.compile(r"(?:player|entrant|participant|member|competitor)s?|(?:spiller|delta[kg]er)e?|spelar|medlem")
_SECOND = re.compile(r"(?:partner|makker)s?|medspiller|2")
_PAIR = {"pair", "pairs", "par", "team", "lag", "teamname", "lagnavn", "pairname"}


class Column(NamedTuple):
    fact: Fact
    of_partner: bool = False


def meaning_of(heading: str) -> tuple[Column, int] | None:
    """Return the column that a heading names, with a rank: the lower, the surer."""
    whole = re.sub(r"[\W_]", "", re.sub(r"\([^(]*\)$", "", heading[:_MAX_HEADING_LENGTH].casefold()))
    rest, second = _SECOND.subn("", whole)
    rest, person = _PERSON.subn("", rest.replace("1", "", 1))
    if rest in _MEANINGS:
        fact, rank = _MEANINGS[rest]
        return Column(fact, bool(second)), rank
    if not rest and whole.strip("12") and (person or second):
        return Column("name", bool(second)), 100
    return (Column("name"), 200) if whole in _PAIR else None


def header_strength(row: Row) -> tuple[int, int]:
    """Rate how much a row looks like the header. The first number is 0 if it can't be one."""
    filled = row.filled
    columns = {meaning[0] for cell in filled if (meaning := meaning_of(cell))}
    names_a_player = any(column.fact not in ("category", "seed") and not column.of_partner for column in columns)
    # "Players | 22" is a total, and a lone "Player 1" is somebody in a list that goes on with "Player 2".
    is_numbered = any(map(str.isdigit, filled)) or (len(filled) == 1 and filled[0][-1].isdigit())
    is_total = len(columns) == 1 and is_numbered and len(filled) <= 2
    return (len(columns), len(filled)) if names_a_player and not is_total else (0, 0)


def find_header(rows: Sequence[Row]) -> Row | None:
    best = max(rows[:ROWS_SEARCHED], key=header_strength, default=None)
    return best if best and header_strength(best)[0] else None


def columns_of(header: Row) -> dict[Column, int]:
    meanings = [(meaning, place) for place, cell in enumerate(header.cells) if (meaning := meaning_of(cell))]
    chosen: dict[Column, tuple[int, int]] = {}
    for (column, rank), place in sorted(meanings):
        best_rank, best_place = chosen.setdefault(column, (rank, place))
        if best_rank == rank and best_place != place:
            raise BadFile(
                f"The columns {quoted(header.cells[best_place])} and {quoted(header.cells[place])} mean the same. "
                "Remove one or, if it holds the second player of each pair, call it “Partner”.",
                header.line,
            )
    if Column("first") in chosen and Column("last") in chosen:
        chosen.pop(Column("name"), None)
    return {column: place for column, (_, place) in chosen.items()}
