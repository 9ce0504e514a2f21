"""The structs that the API returns for ratings and statistics."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from games.ratings import bot_games
from games.ratings.models import Entry, MonthRecord, Outcome, RatingReason, Record
from games.ratings.scale import PROVISIONAL_GAMES
from games.rules.terms import BotLevel
from games.rules.variants import VariantName


class GameCounts(Struct, frozen=True):
    """How many games a player has played, and how they ended."""

    played: int
    won: int
    drawn: int
    lost: int


class RatingView(Struct, frozen=True):
    """A player's rating in one variant."""

    rating: Annotated[int, Meta(description="The number to show. A newcomer has 1000.")]
    rank: Annotated[int | None, Meta(description="Equal ratings share a rank. Null before the first rated game.")]
    provisional: Annotated[bool, Meta(description=f"True for the first {PROVISIONAL_GAMES} rated games.")]
    best: int
    mu: float
    sigma: float
    games: GameCounts


class MonthView(Struct, frozen=True):
    """A player's rated games in one month."""

    gain: Annotated[int, Meta(description="What they added to the rating. It may be negative.")]
    games: GameCounts


class LeaderView(Struct, frozen=True):
    """One line of a leaderboard."""

    user_id: str
    name: str
    is_bot: bool
    rating: RatingView
    rank: Annotated[int, Meta(description="On this leaderboard. `rating.rank` is on the one of all time.")]
    month: Annotated[MonthView | None, Meta(description="Null unless the leaderboard is a month's.")]


class BotStatistics(Struct, frozen=True):
    """A player's games against two bots. Where their levels differ, the game counts under the weaker."""

    level: BotLevel
    games: GameCounts
    hands: int
    tricks: int
    points_for: int
    points_against: int


class VariantStatistics(Struct, frozen=True):
    """A player's totals in one variant. All but `rating` include unrated games. Tricks and points are the team's."""

    variant: VariantName
    rating: RatingView
    games: GameCounts
    walkouts: Annotated[int, Meta(description="Games that ended with this player away.")]
    winning_streak: int
    best_winning_streak: int
    hands: int
    tricks: int
    points_for: int
    points_against: int
    grands_bid: int
    grands_made: int
    against_bots: Annotated[list[BotStatistics], Meta(description="A row for each level. The totals include them.")]


class PlayerStatistics(Struct, frozen=True):
    """A player's statistics, with a row for every variant, played or not."""

    user_id: str
    name: str
    is_bot: bool
    variants: list[VariantStatistics]


class RatingChange(Struct, frozen=True):
    """What one rated game did to a rating."""

    table_id: Annotated[str | None, Meta(description="Null in another player's history.")]
    at: datetime
    outcome: Outcome
    before: int
    after: int
    reason: RatingReason


def view_rating(record: Record, rank: int | None) -> RatingView:
    games = _counts(record.rated_games, record.rated_wins, record.rated_draws)
    provisional = record.rated_games < PROVISIONAL_GAMES
    return RatingView(record.rating, rank, provisional, record.best_rating, record.mu, record.sigma, games)


def view_month(month: MonthRecord) -> MonthView:
    return MonthView(month.gain, _counts(month.games, month.wins, month.draws))


def view_statistics(record: Record, rank: int | None) -> VariantStatistics:
    return VariantStatistics(
        variant=VariantName(record.variant),
        rating=view_rating(record, rank),
        games=_counts(record.games, record.wins, record.draws),
        walkouts=record.walkouts,
        winning_streak=record.streak,
        best_winning_streak=record.best_streak,
        hands=record.hands,
        tricks=record.tricks,
        points_for=record.points_for,
        points_against=record.points_against,
        grands_bid=record.grands_bid,
        grands_made=record.grands_made,
        against_bots=[_view_against(level, bot_games.totals_at(record.against_bots, level)) for level in BotLevel],
    )


def view_change(entry: Entry, *, own: bool) -> RatingChange:
    table_id = entry.table_id if own else None
    outcome, reason = Outcome(entry.outcome), RatingReason(entry.reason)
    return RatingChange(table_id, entry.at, outcome, entry.rating_before, entry.rating_after, reason)


def _view_against(level: BotLevel, totals: bot_games.Totals) -> BotStatistics:
    games = _counts(totals.games, totals.wins, totals.draws)
    return BotStatistics(level, games, totals.hands, totals.tricks, totals.points_for, totals.points_against)


def _counts(played: int, won: int, drawn: int) -> GameCounts:
    return GameCounts(played, won, drawn, played - won - drawn)
