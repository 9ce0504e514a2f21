"""Duplicate's results board by board."""

from collections import defaultdict

from msgspec import Struct

from games.rules.bidding import Bid
from games.rules.cards import Trump
from games.rules.seats import Seat, Team
from games.tournaments.formats.duplicate import board_numbers
from games.tournaments.formats.matchpoints import board_scores
from games.tournaments.formats.records import HandScore, Match
from games.tournaments.selectors.boards import dealers
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import side_view


class PairResult(Struct, frozen=True):
    """What a pair did on a board. In a walkover it has no tricks and no points."""

    team: Team
    number: int
    name: str
    tricks: int | None
    points: int | None
    percent: float


class TableResult(Struct, frozen=True):
    pairs: list[PairResult]
    """North-South, and then East-West."""
    contract: Bid | None
    bidder: Seat | None


class BoardResults(Struct, frozen=True):
    number: int
    dealer: Seat
    trump: Trump | None
    tables: list[TableResult]
    """North-South's best result first."""


def are_public(progress: Progress) -> bool:
    """Whether everyone may see the rounds that count. In a hall, other tables play their boards later."""
    return progress.tournament.is_online or progress.tournament.is_over


def board_results(progress: Progress, *, for_organiser: bool = False) -> list[BoardResults]:
    """List each board that counts in the standings. Only organisers see them early, since tricks hint at the cards."""
    if not (for_organiser or are_public(progress)):
        return []
    plan, history = progress.plan, progress.counted_rounds
    percents = {
        (entry, score.round_index, score.hand_index): score.percent
        for entry, scores in board_scores(plan, history).items()
        for score in scores
    }
    names = {number: side_view(progress, [number]).name for number in progress.entries}

    def result(match: Match, hand: HandScore | None, turn: int, index: int) -> TableResult:
        pairs = []
        for team in Team:
            number = match.side(team)[0]
            tricks, points = (hand.tricks[team], hand.points[team]) if hand else (None, None)
            pairs.append(PairResult(team, number, names[number], tricks, points, percents[number, turn, index]))
        return TableResult(pairs, hand.contract if hand else None, hand.bidder if hand else None)

    played = defaultdict(list)
    for turn, pairing in enumerate(history):
        for match, outcome in pairing.results():
            for index, board in enumerate(board_numbers(plan, match.board_set or 0)):
                hand = outcome.hands[index] if index < len(outcome.hands) else None
                if hand or outcome.forfeit:
                    played[board].append(result(match, hand, turn, index))
    dealer = dealers(progress.tournament, played.keys())
    return [
        BoardResults(board, dealer[board], progress.trump_of(board), sorted(tables, key=lambda t: -t.pairs[0].percent))
        for board, tables in sorted(played.items())
    ]


def top(boards: list[BoardResults]) -> int:
    """Return the matchpoints that 100% stands for: 2 for each other result on the board that was played most often."""
    return 2 * max([1, *(sum(table.pairs[0].tricks is not None for table in board.tables) for board in boards)]) - 2
