"""One player's day, streak and history."""

from collections.abc import Collection
from datetime import date

from accounts.communities import community_of
from accounts.models import User
from games.daily import days
from games.daily.matchpoints import GIVEN_UP
from games.daily.models import Attempt
from games.daily.selectors.results import boards_for
from games.daily.selectors.standings import standing_of
from games.daily.views import DailyDealView, DailyStreakView
from games.rules.variants import VariantName


def deal_for(user: User, variant: VariantName, day: date) -> DailyDealView:
    boards, community = boards_for(user.id, variant, day), community_of(user.id)
    return DailyDealView(
        variant=variant,
        day=day,
        ends_at=days.end_of(day),
        closes_at=days.end_of(day) + days.TIME_TO_FINISH,
        is_ranked=not user.is_guest,
        score=round(sum((board.result.percent for board in boards if board.result), 0.0), 2),
        standing=standing_of(user.id, variant, day.isoformat(), community),
        month_standing=standing_of(user.id, variant, days.month_of(day), community),
        streak=streaks_of([user.id])[user.id],
        boards=boards,
    )


def streaks_of(user_ids: Collection[str]) -> dict[str, DailyStreakView]:
    played: dict[str, set[date]] = {user_id: set() for user_id in user_ids}
    played_out = Attempt.objects.filter(user_id__in=user_ids, net__gt=GIVEN_UP)
    for user_id, day in played_out.values_list("user_id", "board__day__date").distinct():
        played[user_id].add(day)
    today = days.today()
    return {each: DailyStreakView(*days.streaks(own, today), today in own) for each, own in played.items()}


def boards_of(user_id: str) -> list[dict[str, object]]:
    """Every board that a player has begun, for their data export."""
    mine = Attempt.objects.filter(user_id=user_id).order_by("board__day__date", "board__day__variant", "board__number")
    rows = mine.values_list("board__day__date", "board__day__variant", "board__number", "table_id")
    return [dict(zip(("day", "variant", "number", "table_id"), row, strict=True)) for row in rows]


def tables_at_same_boards(guest_id: str, user_id: str) -> list[str]:
    """The guest's tables at the boards that the user has begun too."""
    begun = Attempt.objects.filter(user_id=user_id).values("board_id")
    return list(Attempt.objects.filter(user_id=guest_id, board_id__in=begun).values_list("table_id", flat=True))
