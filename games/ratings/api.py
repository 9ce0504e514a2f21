"""Leaderboards, statistics and rating history."""

from typing import Annotated

from msgspec import Meta

from accounts.communities import community_of_caller
from games.ratings import selectors
from games.ratings.views import LeaderView, PlayerStatistics, RatingChange
from games.rules.variants import VariantName
from games.social.selectors import require_visible
from whist_service.kernel.api.inputs import MONTH
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page

Month = Annotated[str, MONTH, Meta(description="Rank by the rating gained in this month, such as 2026-12, in UTC.")]


@operation("GET", "/leaderboards/{variant}", Scope.READ, servers="too")
def leaderboard(
    caller: Caller,
    variant: VariantName,
    month: Month | None = None,
    friends: Annotated[bool, Meta(description="Rank only me and my friends.")] = False,
    around_me: Annotated[bool, Meta(description="Start with the page that has me in its middle.")] = False,
    cursor: Cursor | None = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[LeaderView]:
    """List everyone who has played a rated game of this variant, best first."""
    if caller.is_server and (friends or around_me):
        raise Refusal(Code.FORBIDDEN, "`friends` and `around_me` need a player's token, not a server's.")
    community = community_of_caller(caller)
    return selectors.leaderboard(
        variant, caller.user_id, cursor, limit, community=community, month=month, friends=friends, around_me=around_me
    )


@operation("GET", "/me/statistics", Scope.READ)
def my_statistics(caller: Caller) -> PlayerStatistics:
    """Get my rating, rank and totals in each variant."""
    return selectors.statistics(caller.user_id, caller.user_id)


@operation("GET", "/players/{user_id}/statistics", Scope.READ, servers="too")
def player_statistics(caller: Caller, user_id: Id) -> PlayerStatistics:
    """Get a player's rating, rank and totals in each variant."""
    require_visible(user_id, caller)
    return selectors.statistics(user_id, caller.user_id)


@operation("GET", "/players/{user_id}/ratings/{variant}", Scope.READ, servers="too")
def rating_history(
    caller: Caller, user_id: Id, variant: VariantName, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[RatingChange]:
    """List how each rated game changed a player's rating, newest first."""
    require_visible(user_id, caller)
    return selectors.history(user_id, variant, caller.user_id, cursor, limit)
