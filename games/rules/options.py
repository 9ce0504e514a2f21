"""The options of a game."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from games.rules.cards import Trump

MAX_HANDS = 100


class Partners(StrEnum):
    """Whether players cut for partners or stay where they sat."""

    CUT = "cut"
    SEATS = "seats"


class TrumpRule(StrEnum):
    """Whether the dealer's last card or `trump_order` sets trumps."""

    TURNED = "turned"
    ROTATION = "rotation"


class Rules(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A game's options. In a request each may be left out; a table shows all that apply."""

    partners: Partners | None = None
    target: Annotated[int, Meta(ge=1, le=100, description="The score that ends the game.")] | None = None
    hands: Annotated[int, Meta(ge=1, le=MAX_HANDS, description="Hands to play, instead of `target`.")] | None = None
    trump: TrumpRule | None = None
    trump_order: Annotated[tuple[Trump, ...], Meta(max_length=10, description="Empty is as if left out.")] | None = None
    pass_book: Annotated[int, Meta(ge=6, le=7, description="A pass hand pays for each trick under it.")] | None = None
    open_tricks: Annotated[bool, Meta(description="Leave finished tricks face up, for teaching.")] | None = None

    def __post_init__(self) -> None:
        if self.trump_order == ():  # What a generated client sends for a list that was never set.
            force_setattr(self, "trump_order", None)


# Names from release 1.0.
MOST_HANDS = MAX_HANDS
