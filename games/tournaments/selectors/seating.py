"""Builds the views of rounds, their matches and the bracket."""

from collections.abc import Sequence

from django.utils import translation
from msgspec.structs import replace

from games.tournaments.formats.duplicate import board_numbers
from games.tournaments.formats.knockout import advancing, last_one_in, neighbours
from games.tournaments.formats.records import Outcome
from games.tournaments.models import Round, RoundStatus
from games.tournaments.models.entries import joined_names
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.views import (
    BracketRoundView,
    BracketTieView,
    MatchHandView,
    MatchResultView,
    MatchSeatView,
    MatchSideView,
    MatchView,
    RoundSummaryView,
    RoundView,
)
from games.tournaments.selectors.ways_back import not_paired
from games.tournaments.selectors.wording import knockout_round


def round_summary(played: Round) -> RoundSummaryView:
    return RoundSummaryView(played.number, RoundStatus(played.status), played.started_at, played.finished_at)


def round_view(progress: Progress, number: int, *, for_organiser: bool = False) -> RoundView:
    """Build a round's view. Only organisers see duplicate results early, since a score hints at the cards."""
    if not 1 <= number <= len(progress.rounds):
        raise not_paired(number)
    tournament, played, pairing = progress.tournament, progress.rounds[number - 1], progress.history[number - 1]
    boards_are_out = played.status == RoundStatus.FINISHED if tournament.is_online else tournament.is_over
    shows_results = for_organiser or boards_are_out or not tournament.system.uses_boards
    table_ids = dict(played.matches.values_list("table_number", "table_id"))
    views = [
        MatchView(
            table_number=match.table,
            table_id=table_ids.get(match.table) or None,
            ns=side_view(progress, match.ns),
            ew=side_view(progress, match.ew),
            seats=[
                MatchSeatView(seat, entry_number, player.name if player else "", player.user_id if player else None)
                for seat, entry_number, player in progress.seats(match.ns, match.ew)
            ],
            boards=list(board_numbers(progress.plan, match.board_set)) if match.board_set else [],
            trumps=progress.trumps_at(match.board_set, number),
            finished=match.outcome is not None,
            result=(
                result_view(progress, match.outcome, cut_short=match.cut_short)
                if match.outcome and shows_results
                else None
            ),
        )
        for match in pairing.matches
    ]
    byes = [side_view(progress, [entry]) for entry in pairing.byes]
    return RoundView(
        number, RoundStatus(played.status), played.started_at, played.finished_at, views, byes, played.left_out
    )


def side_view(progress: Progress, numbers: Sequence[int]) -> MatchSideView:
    names = [player.name for number in numbers for player in progress.players[progress.entries[number].pk]]
    return MatchSideView(list(numbers), joined_names(names))


def result_view(progress: Progress, outcome: Outcome, *, cut_short: bool = False) -> MatchResultView:
    by_tricks = progress.tournament.system.decides_by_tricks(progress.plan)
    return MatchResultView(
        score=outcome.tally(by_tricks=by_tricks),
        tricks=outcome.tricks,
        points=outcome.points,
        winner=outcome.winner(by_tricks=by_tricks),
        forfeit=outcome.forfeit,
        hands=[MatchHandView(h.tricks, h.points, h.contract, h.bidder, h.covers, h.honours) for h in outcome.hands],
        cut_short=cut_short,
    )


def bracket(progress: Progress) -> list[BracketRoundView]:
    """Build every round of a knockout's bracket, future ones included. It is empty before the first pairing."""
    if not (progress.tournament.system.eliminates and progress.history):
        return []

    def side(entry: int | None) -> MatchSideView | None:
        return None if entry is None else side_view(progress, [entry])

    counted = progress.counted_rounds
    winner_by_default = last_one_in(progress.field, counted)
    rounds: list[BracketRoundView] = []
    lines: Sequence[int | None] = progress.history[0].lineup
    while len(lines) > 1:
        through: Sequence[int | None] = [None] * (len(lines) // 2)
        scores = {}
        if len(rounds) < len(progress.history):
            pairing = progress.history[len(rounds)]
            if len(rounds) == len(counted):
                pairing = replace(pairing, meetings=())
            lines, through = pairing.lineup, advancing(pairing)
            scores = {match.ns[0]: outcome.points for match, outcome in pairing.results() if not outcome.forfeit}
        if winner_by_default:
            through = [
                winner_by_default if winner_by_default in two else w
                for two, w in zip(neighbours(lines), through, strict=True)
            ]
        ties = [
            BracketTieView(side(upper), side(lower), scores.get(upper or 0), winner)
            for (upper, lower), winner in zip(neighbours(lines), through, strict=True)
        ]
        with translation.override(None):
            rounds.append(BracketRoundView(len(rounds) + 1, knockout_round(len(lines)), ties))
        lines = through
    return rounds
