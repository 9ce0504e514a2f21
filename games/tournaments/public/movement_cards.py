"""Lays out a duplicate movement as a card for each pair and a card for each table."""

from itertools import zip_longest

from django.utils.translation import gettext as _
from msgspec import Struct

from games.rules.seats import Team
from games.tournaments.formats.duplicate import board_numbers
from games.tournaments.formats.records import Match, Pairing
from games.tournaments.public import wording
from games.tournaments.selectors.movement import whole_movement
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import side_view


class PairLine(Struct, frozen=True):
    """A pair's round. It has no table if the pair sits out."""

    round: int
    table: int | None = None
    side: str = ""
    opponents: str = ""
    boards: str = ""


class TableLine(Struct, frozen=True):
    """A table's round. It has no pairs if the table stands empty."""

    round: int
    pairs: list[str] = []
    boards: str = ""
    shared_with: list[int] = []
    moves: list[str] = []
    """Where North-South, East-West and the boards go next. Empty in the last round."""


def pair_cards(progress: Progress) -> list[tuple[str, list[PairLine]]]:
    names, rounds = _names(progress), [_seats(pairing) for pairing in whole_movement(progress)]

    def line(number: int, seat: tuple[Match, Team] | None) -> PairLine:
        if seat is None:
            return PairLine(number)
        match, team = seat
        opponents = names[match.side(team.other)[0]]
        return PairLine(number, match.table, wording.side_letters(team), opponents, _boards(progress, match))

    return [
        (names[entry], [line(number, seats.get(entry)) for number, seats in enumerate(rounds, 1)])
        for entry in sorted(progress.entries_to_pair)
    ]


def table_cards(progress: Progress) -> list[tuple[str, list[TableLine]]]:
    names, rounds = _names(progress), whole_movement(progress)
    tables = sorted({match.table for pairing in rounds for match in pairing.matches})
    cards = {table: [TableLine(number) for number in range(1, len(rounds) + 1)] for table in tables}
    for number, (pairing, following) in enumerate(zip_longest(rounds, rounds[1:]), 1):
        seats = _seats(following) if following else {}
        for match in pairing.matches:
            pairs = [*match.ns, *match.ew]
            moves = [_move(seats.get(entry)) for entry in pairs] + [_boards_move(match, following)] if following else []
            shared = [table for table in _tables_with(match.board_set, pairing) if table != match.table]
            line = TableLine(number, [names[entry] for entry in pairs], _boards(progress, match), shared, moves)
            cards[match.table][number - 1] = line
    return [(_("Table %(number)s") % {"number": table}, lines) for table, lines in cards.items()]


def _names(progress: Progress) -> dict[int, str]:
    return {number: f"{number}. {side_view(progress, [number]).name}" for number in progress.entries}


def _seats(pairing: Pairing) -> dict[int, tuple[Match, Team]]:
    return {match.side(team)[0]: (match, team) for match in pairing.matches for team in Team}


def _boards(progress: Progress, match: Match) -> str:
    return wording.board_range(board_numbers(progress.plan, match.board_set or 0))


def _tables_with(board_set: int | None, pairing: Pairing) -> list[int]:
    return [match.table for match in pairing.matches if match.board_set == board_set]


def _move(seat: tuple[Match, Team] | None) -> str:
    return wording.place(seat[0].table, wording.side_letters(seat[1])) if seat else _("Sits out")


def _boards_move(match: Match, following: Pairing) -> str:
    tables = _tables_with(match.board_set, following)
    return wording.tables(tables).capitalize() if tables else _("Put aside")
