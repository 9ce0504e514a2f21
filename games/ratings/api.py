"""Leaderboards, statistics and rating history."""

from games.ratings import selectors
from games.ratings.views import LeaderView, PlayerStatistics, RatingChange
from games.rules.variants import VariantName
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page


@operation("GET", "/leaderboards/{variant}", Scope.READ)
def leaderboard(
    caller: Caller, variant: VariantName, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[LeaderView]:
    """List everyone who has played a rated game of this variant, best first."""
    return selectors.leaderboard(variant, caller.user_id, cursor, limit)


@operation("GET", "/me/statistics", Scope.READ)
def my_statistics(caller: Caller) -> PlayerStatistics:
    """Get my rating, rank and totals in each variant."""
    return selectors.statistics(caller.user_id, caller.user_id)


@operation("GET", "/players/{user_id}/statistics", Scope.READ)
def player_statistics(caller: Caller, user_id: Id) -> PlayerStatistics:
    """Get a player's rating, rank and totals in each variant."""
    return selectors.statistics(user_id, caller.user_id)


@operation("GET", "/players/{user_id}/ratings/{variant}", Scope.READ)
def rating_history(
    caller: Caller, user_id: Id, variant: VariantName, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[RatingChange]:
    """List how each rated game changed a player's rating, newest first."""
    return selectors.history(user_id, variant, caller.user_id, cursor, limit)
