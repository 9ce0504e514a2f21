"""Lays out duplicate's boards: their cards for the hand records, and their results."""

from msgspec import Struct

from games.rules.cards import RANKS, SUITS, Trump
from games.rules.seats import SEATS, Seat
from games.tournaments.files import Board
from games.tournaments.public.tables import decimals_for, written
from games.tournaments.selectors import board_results
from games.tournaments.selectors.board_results import BoardResults, PairResult, TableResult
from games.tournaments.selectors.boards import board_view, released
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.standings import rounded


class Diagram(Struct, frozen=True):
    board: Board
    hands: dict[Seat, list[tuple[Trump, list[str]]]]
    """Each seat's ranks in each suit, from the highest."""


class Results(Struct, frozen=True):
    top: int
    boards: list[tuple[BoardResults, list[tuple[TableResult, list[tuple[PairResult, str]]]]]]
    """Each board with its tables, and each table with its pairs and their matchpoints."""


def diagrams(progress: Progress) -> list[Diagram]:
    def ranks(board: Board, seat: Seat, suit: str) -> list[str]:
        return [rank.replace("T", "10") for rank in reversed(RANKS) if suit + rank in board.cards[seat]]

    return [
        Diagram(board, {seat: [(Trump(suit), ranks(board, seat, suit)) for suit in SUITS] for seat in SEATS})
        for board in (board_view(progress, stored) for stored in released(progress.tournament))
    ]


def results(progress: Progress, *, for_organiser: bool = False) -> Results:
    boards = board_results.board_results(progress, for_organiser=for_organiser)
    top = board_results.top(boards)
    percents = {pair.percent for board in boards for table in board.tables for pair in table.pairs}
    matchpoints = {percent: rounded(percent * top / 100) for percent in percents}
    decimals = decimals_for(matchpoints.values())
    shown = {percent: written(value, decimals) for percent, value in matchpoints.items()}
    return Results(
        top,
        [
            (board, [(table, [(pair, shown[pair.percent]) for pair in table.pairs]) for table in board.tables])
            for board in boards
        ],
    )
