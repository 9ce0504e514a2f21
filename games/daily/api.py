"""The daily deal: its boards, results, standings and streaks."""

from datetime import date
from typing import Annotated

from django.utils.translation import gettext as _
from msgspec import Meta

from accounts.communities import community_of_caller
from accounts.services import player, user_of
from games.daily import days
from games.daily.models import BOARDS_PER_DAY
from games.daily.selectors import players, results, standings
from games.daily.services import boards
from games.daily.services.results import count_own_results
from games.daily.views import DailyDealView, DailyResultView, DailyStandingView, DailyStreakView
from games.rules.scored_hands import ScoredHand
from games.rules.variants import VariantName
from games.social.selectors import require_visible
from games.tables.api.inputs import NewBotDelay
from games.tables.selectors import view_for
from games.tables.table import DEFAULT_BOT_DELAY_MS
from games.tables.views import TableView
from whist_service.kernel.api.inputs import MONTH
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal, invalid
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page

Day = Annotated[date, Meta(description="A day in UTC, such as 2027-01-31. By default, today.")]
Month = Annotated[str, MONTH, Meta(description="A month in UTC, such as 2027-01.")]
Number = Annotated[int, Meta(ge=1, le=BOARDS_PER_DAY, description="Which of the day's boards.")]
Friends = Annotated[bool, Meta(description="Leave out every player but me and my friends.")]


@operation("GET", "/daily/{variant}", Scope.READ)
def daily_deal(caller: Caller, variant: VariantName, day: Day | None = None) -> DailyDealView:
    """Get a day's boards, with my results, standings and streak."""
    count_own_results(user_id=caller.user_id)
    return players.deal_for(user_of(caller), variant, _day(day))


@operation("POST", "/daily/{variant}/boards/{number}/start", Scope.PLAY, errors=(Code.WRONG_PHASE,))
def start_daily_board(
    caller: Caller,
    variant: VariantName,
    number: Number,
    day: Day | None = None,
    bot_delay_ms: NewBotDelay = DEFAULT_BOT_DELAY_MS,
) -> TableView:
    """Begin one of today's boards. A board is played once, so asking again gives the same table."""
    table = boards.start_board(
        user_id=caller.user_id, variant=variant, day=_day(day), number=number, bot_delay_ms=bot_delay_ms
    )
    return view_for(table, caller.user_id)


@operation("GET", "/daily/{variant}/boards/{number}/results", Scope.READ)
def daily_results(
    caller: Caller,
    variant: VariantName,
    number: Number,
    day: Day | None = None,
    friends: Friends = False,
    cursor: Cursor | None = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[DailyResultView]:
    """List the results on a board that I have finished, best first, with the expert's among them."""
    count_own_results(user_id=caller.user_id)
    return results.results(caller.user_id, variant, _day(day), number, cursor, limit, friends=friends)


@operation("GET", "/daily/results/{result_id}/hand", Scope.READ)
def daily_hand(caller: Caller, result_id: Id) -> ScoredHand:
    """Get every bid and card behind a result, on a board that I have finished."""
    count_own_results(user_id=caller.user_id)
    if (hand := results.hands_of(caller.user_id, [result_id]).get(result_id)) is None:
        raise Refusal(Code.NOT_FOUND, _("No board that you have finished has such a result that was played out."))
    return hand


@operation("GET", "/daily/{variant}/standings", Scope.READ, servers="too")
def daily_standings(
    caller: Caller,
    variant: VariantName,
    day: Day | None = None,
    month: Month | None = None,
    friends: Friends = False,
    cursor: Cursor | None = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[DailyStandingView]:
    """List the accounts that played on a day or in a month, best first. Each board adds its percentage."""
    if day and month:
        raise invalid("month", _("give either a day or a month, not both."))
    if caller.is_server and friends:
        raise Refusal(Code.FORBIDDEN, "`friends` needs a player's token, not a server's.")
    period, community = month or _day(day).isoformat(), community_of_caller(caller)
    return standings.standings(variant, period, caller.user_id, cursor, limit, community=community, friends=friends)


@operation("GET", "/players/{user_id}/daily-streak", Scope.READ, servers="too")
def daily_streak(caller: Caller, user_id: Id) -> DailyStreakView:
    """Get how many days in a row a player has played the daily deal."""
    require_visible(user_id, caller)
    return players.streaks_of([player(user_id).id])[user_id]


def _day(asked: date | None) -> date:
    today = days.today()
    if asked and asked > today:
        raise invalid("day", _("it has not come yet. Today is %(today)s in UTC.") % {"today": today.isoformat()})
    return asked or today
