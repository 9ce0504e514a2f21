"""Reads boards and played hands. Hidden cards are never returned, even to an organiser."""

from collections.abc import Collection, Iterator

from django.db.models import QuerySet

from games.rules.seats import Seat
from games.tables import access, store
from games.tables.selectors import hand_record
from games.tournaments import files
from games.tournaments.formats.duplicate import board_numbers, usual_dealer
from games.tournaments.models import Board, Match, RoundStatus, Tournament
from games.tournaments.selectors.progress import Progress


def released(tournament: Tournament) -> QuerySet[Board]:
    return tournament.boards.filter(released=True)


def dealers(tournament: Tournament, numbers: Collection[int]) -> dict[int, Seat]:
    """Return each board's dealer. This is not secret, since players need it to know who leads."""
    given = dict(tournament.boards.filter(number__in=numbers).values_list("number", "data__dealer"))
    return {number: Seat(given.get(number) or usual_dealer(number)) for number in numbers}


def board_view(progress: Progress, board: Board) -> files.Board:
    return files.Board(board.number, board.deal.dealer, board.deal.cards, progress.trump_of(board.number))


def played_boards(progress: Progress) -> Iterator[files.PlayedBoard]:
    """Yield the hands for a PBN export: each play of a released board, or each hand of a finished online round."""
    tournament = progress.tournament
    shown = {board.number: board_view(progress, board) for board in released(tournament)}
    matches = Match.objects.filter(round__tournament=tournament, round__status=RoundStatus.FINISHED)
    dealt = 0
    for match in matches.select_related("round", "result").order_by("round__number", "table_number"):
        names = {seat: player.name for seat, _, player in progress.seats(match.ns, match.ew) if player}
        if match.board_set and match.result:
            numbers = board_numbers(progress.plan, match.board_set)
            for number, hand in zip(numbers, match.result.outcome.hands, strict=False):
                if number in shown:
                    yield files.PlayedBoard(shown[number], names, match.round.number, match.table_number, hand.tricks)
        elif match.table_id:
            table = store.load(match.table_id)
            for number in range(1, len(table.state.results) + 1):
                scored, dealt = hand_record(table, access.onlooker(table), number), dealt + 1
                board = files.Board(dealt, scored.dealer, scored.cards, scored.trump)
                yield files.PlayedBoard(board, names, match.round.number, match.table_number, scored.tricks)
