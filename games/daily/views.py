"""The structs that the API returns for the daily deal."""

from datetime import date, datetime
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from games.daily.matchpoints import Award, net_points
from games.daily.models import Attempt, Standing
from games.rules.bidding import Bid
from games.rules.seats import Seat, Tally
from games.rules.variants import VariantName
from games.tables import store


class DailyBoardStatus(StrEnum):
    """How far the caller has come with a board. One that was conceded or ran out of time is finished."""

    UNPLAYED = "unplayed"
    PLAYING = "playing"
    FINISHED = "finished"


class DailyResultView(Struct, frozen=True):
    """How one player, or the expert, did on a board. They sat South."""

    id: str
    user_id: str | None
    name: Annotated[str | None, Meta(description="Null for the expert.")]
    is_bot: bool
    is_expert: bool
    played_out: Annotated[bool, Meta(description="False if it was conceded, or unfinished when the day closed.")]
    contract: Bid | None
    bidder: Seat | None
    tricks: Tally | None
    points: Tally | None
    net: Annotated[int | None, Meta(description="North-south's points less east-west's. Results are compared by it.")]
    matchpoints: Annotated[int, Meta(description="2 for each other result that it beats, and 1 for each that it ties.")]
    top: Annotated[int, Meta(description="The matchpoints for beating every other result that was played out.")]
    percent: float


class DailyBoardView(Struct, frozen=True):
    """One of a day's boards. `players`, `result` and `expert` are null until the caller has finished it."""

    variant: VariantName
    day: date
    number: int
    status: DailyBoardStatus
    table_id: str | None = None
    players: Annotated[int | None, Meta(description="How many have finished it, apart from the expert.")] = None
    result: DailyResultView | None = None
    expert: Annotated[
        DailyResultView | None,
        Meta(description="Also null until the expert has finished. Unless it is `played_out`, there is none to beat."),
    ] = None


class DailyStandingView(Struct, frozen=True):
    """One line of the standings for a day or a month."""

    rank: Annotated[int, Meta(description="Equal scores share a rank.")]
    user_id: str
    name: str
    is_bot: bool
    score: Annotated[float, Meta(description="The sum of the boards' percentages.")]
    boards: Annotated[int, Meta(description="How many boards they have finished.")]


class DailyStreakView(Struct, frozen=True):
    """Days in a row on which a player played a daily board to its last trick, in any variant."""

    current: Annotated[int, Meta(description="It lasts until a whole day has been missed.")]
    best: int
    played_today: bool


class DailyDealView(Struct, frozen=True):
    """One day's boards in one variant, and how the caller has done."""

    variant: VariantName
    day: date
    ends_at: Annotated[datetime, Meta(description="No board can be begun after this.")]
    closes_at: Annotated[datetime, Meta(description="A board that is unfinished then scores nothing.")]
    is_ranked: Annotated[bool, Meta(description="False for a guest.")]
    score: Annotated[float, Meta(description="The sum of my boards' percentages, as they are now.")]
    standing: Annotated[DailyStandingView | None, Meta(description="It follows a result by a few seconds.")]
    month_standing: DailyStandingView | None
    streak: DailyStreakView
    boards: list[DailyBoardView]


def as_percent(score: int) -> float:
    return score / 100


def view_result(attempt: Attempt, awards: dict[int, Award], names: dict[str, str]) -> DailyResultView:
    state, user = store.from_row(attempt.table).state, attempt.user
    hand, net = state.results[0] if state.results else None, net_points(state)
    contract = hand.contract if hand else None
    return DailyResultView(
        id=attempt.id,
        user_id=attempt.user_id,
        name=names.get(user.id, user.name) if user else None,
        is_bot=user.is_bot if user else True,
        is_expert=attempt.is_expert,
        played_out=hand is not None,
        contract=contract.bid if contract else None,
        bidder=contract.bidder if contract else None,
        tricks=hand.tricks if hand else None,
        points=hand.points if hand else None,
        net=net if hand else None,
        matchpoints=awards[net].matchpoints,
        top=awards[net].top,
        percent=as_percent(awards[net].score),
    )


def view_standing(row: Standing, rank: int, names: dict[str, str]) -> DailyStandingView:
    user = row.user
    return DailyStandingView(
        rank, user.id, names.get(user.id, user.name), user.is_bot, as_percent(row.score), row.boards
    )
