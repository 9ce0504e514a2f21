"""The structs that the API returns for reviews and hints."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from games.rules.bidding import Bid
from games.rules.cards import Card
from games.rules.seats import Seat, Tally


class Mistake(Struct, frozen=True):
    """A play that cost its side tricks, with all cards known. In a pass hand they are tricks that it had to take."""

    index: Annotated[int, Meta(description="Its place in the scored hand's `plays`, from 0.")]
    trick: Annotated[int, Meta(description="From 1.")]
    seat: Seat
    card: Card
    cost: int
    better: Annotated[list[Card], Meta(description="Every card that would have cost nothing.")]


class ReviewStatus(StrEnum):
    """Whether a review is ready. While it is `pending`, ask again in a second."""

    PENDING = "pending"
    READY = "ready"


class HandReview(Struct, frozen=True):
    """A scored hand, set against perfect play with all cards known."""

    number: int
    status: ReviewStatus
    from_trick: Annotated[int, Meta(description="1, unless the first tricks were too hard to solve.")] | None = None
    best_tricks: Annotated[Tally, Meta(description="What perfect play from `from_trick` on ends in.")] | None = None
    mistakes: list[Mistake] = []


class Hint(Struct, frozen=True):
    """What the `club` bot would do in my seat: a card or a bid."""

    turn: int
    card: Card | None
    bid: Bid | None
    reason: Annotated[str, Meta(description="Why, in the language of `Accept-Language`: English or Norwegian.")]
    code: Annotated[
        str,
        Meta(description="Names the reason, such as `third_hand_high`. For one that you don't know, show `reason`."),
    ]
