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


class Bidding(StrEnum):
    """Whether each bid is heard as it is made, or all four are made in secret and then turned up."""

    OPEN = "open"
    SECRET = "secret"


class Rules(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A game's options. In a request each may be left out; a table shows all that apply."""

    partners: Partners | None = None
    target: Annotated[int, Meta(ge=1, le=100, description="The score that ends the game.")] | None = None
    hands: Annotated[int, Meta(ge=1, le=MAX_HANDS, description="Hands to play, instead of `target`.")] | None = None
    trump: TrumpRule | None = None
    trump_order: Annotated[tuple[Trump, ...], Meta(max_length=10, description="Empty is as if left out.")] | None = None
    pass_book: Annotated[int, Meta(ge=6, le=7, description="A pass hand pays for each trick under it.")] | None = None
    open_tricks: Annotated[bool, Meta(description="Leave finished tricks face up, for teaching.")] | None = None
    honours: Annotated[bool, Meta(description="Three of the top four trumps score 2, and all four 4.")] | None = None
    rubber: Annotated[bool, Meta(description="The first team to win two games wins. Not with `hands`.")] | None = None
    bidding: Bidding | None = None
    failed_grand: Annotated[int, Meta(ge=1, le=2, description="Points a trick for defeating a grand.")] | None = None

    def __post_init__(self) -> None:
        if self.trump_order == ():  # What a generated client sends for a list that was never set.
            force_setattr(self, "trump_order", None)


class Preset(Struct, frozen=True):
    """A named set of options."""

    name: str
    title: str
    rules: Rules


EXCLUSIVE = (("target", "hands"), ("hands", "rubber"))
"""Pairs of options that can't both be on."""
NEEDS = {"trump_order": ("trump", TrumpRule.ROTATION)}
"""Options that apply only while another has this value."""

# Names from release 1.0.
MOST_HANDS = MAX_HANDS
