"""What is under the daily deal, and the fields that lead to it."""

from datetime import date

from accounts.models import User
from accounts.views import UserView
from games.daily import api
from games.daily.selectors import players, results
from games.daily.views import DailyBoardView, DailyResultView, DailyStreakView
from games.graph.tables import tables
from games.rules.scored_hands import ScoredHand
from games.social.selectors import visible_ids
from whist_service.kernel.api.nested_fields import like, link, nest
from whist_service.kernel.callers import Caller
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page


@like(api.daily_results)
def results_on(
    caller: Caller,
    ids: list[str],
    friends: api.Friends = False,
    cursor: Cursor | None = None,
    limit: Limit = DEFAULT_LIMIT,
) -> dict[str, Page[DailyResultView]]:
    """Its results, best first, with the expert's among them. Null until I have finished it."""
    pages = {}
    for key in ids:
        variant, day, number = key.split()
        pages[key] = results.results(
            caller.user_id, variant, date.fromisoformat(day), int(number), cursor, limit, friends=friends
        )
    return pages


@like(api.daily_hand, slow=True)
def hands(caller: Caller, ids: list[str]) -> dict[str, ScoredHand]:
    """Every bid and card behind it. Null if it was not played out."""
    return results.hands_of(caller.user_id, ids)


@like(api.daily_streak)
def streaks(caller: Caller, ids: list[str]) -> dict[str, DailyStreakView]:
    """How many days in a row they have played the daily deal."""
    return players.streaks_of(visible_ids(ids, caller))


def _key_if_finished(board: DailyBoardView) -> str | None:
    return f"{board.variant} {board.day} {board.number}" if board.result else None


nest(UserView, "daily_deal", api.daily_deal)
link(User, "daily_streak", streaks)
link(DailyBoardView, "table", tables, "table_id")
link(DailyBoardView, "results", results_on, _key_if_finished)
link(DailyResultView, "hand", hands)
