"""The hooks that a variant may override."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from games.rules.bidding import Call, Contract
from games.rules.cards import Card, Trump
from games.rules.options import Rules
from games.rules.seats import Seat, Tally

BOOK = 6


class Variant(ABC):
    """Decides trumps, who moves first, the contract and the points. All other rules are shared."""

    name: ClassVar[str]
    title: ClassVar[str]
    defaults: ClassVar[Rules]
    """The options that it accepts, with their defaults. Every variant also accepts `hands`."""
    has_bidding: ClassVar[bool] = False
    has_trumps: ClassVar[bool] = False
    most_tricks_always_win: ClassVar[bool] = True
    """Whether a total of tricks ranks players fairly."""

    def trump(self, rules: Rules, hand_number: int, last_card: Card) -> tuple[Trump, Card | None]:
        """Returns a hand's trumps, and the card that is turned up to show them, if any."""
        return Trump.NT, None

    def first_to_move(self, dealer: Seat) -> Seat:
        return dealer.left

    def contract(self, bids: Sequence[Call]) -> Contract | None:
        """Returns the contract that these bids end in, or None while the bidding goes on."""
        return None

    @abstractmethod
    def points(self, rules: Rules, contract: Contract | None, tricks: Tally) -> Tally: ...


def over_book(tricks: Tally) -> Tally:
    return Tally(max(0, tricks.ns - BOOK), max(0, tricks.ew - BOOK))
