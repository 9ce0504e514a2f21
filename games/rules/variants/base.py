"""The hooks that a variant may override."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import asdict

from games.rules.bidding import Bid, Call, Contract
from games.rules.cards import Card, Hands, Trump
from games.rules.options import Preset, Rules
from games.rules.seats import NOTHING, Seat, Tally, Team

BOOK = 6


class HandPoints(Struct, frozen=True):
    """All that a hand scores, and how much of that is for honours."""

    points: Tally
    honours: Tally = NOTHING


class Standing(Struct, frozen=True):
    """Where a table stands after a hand. If it is over, the leader of `score` has won."""

    is_over: bool
    score: Tally
    games: Tally
    game_won_by: Team | None = None
    """The team that has just won a game of a rubber."""


class Variant(ABC):
    """Decides trumps, the bidding, the points and the end of the game. All other rules are shared.

    Every hook is pure, so a bot may ask about a hand that it only imagines.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    defaults: ClassVar[Rules]
    """The options that it accepts, with their defaults. Every variant also accepts `hands`."""
    presets: ClassVar[tuple[Preset, ...]] = ()
    has_bidding: ClassVar[bool] = False
    has_trumps: ClassVar[bool] = False
    most_tricks_always_win: ClassVar[bool] = True
    """Whether a total of tricks ranks players fairly."""

    @property
    def options(self) -> list[str]:
        return [name for name, value in asdict(self.defaults).items() if name == "hands" or value is not None]

    def trump(self, rules: Rules, hand_number: int, last_card: Card) -> tuple[Trump, Card | None]:
        """Returns a hand's trumps, and the card that is turned up to show them, if any."""
        return Trump.NT, None

    def first_to_move(self, dealer: Seat) -> Seat:
        return dealer.left

    def legal_bids(self, rules: Rules, bids: Sequence[Call]) -> tuple[Bid, ...]:
        """Returns what the next seat may bid, after the bids that are face up."""
        return tuple(Bid)

    def bids_are_secret(self, rules: Rules) -> bool:
        return False

    def turned_up(self, secret_bids: Sequence[Call]) -> tuple[Call, ...]:
        """Returns the secret bids that are now shown, which make the contract. Empty while the bidding goes on."""
        return ()

    def contract(self, bids: Sequence[Call]) -> Contract | None:
        """Returns the contract that these bids end in, or None while the bidding goes on."""
        return None

    @abstractmethod
    def points(self, rules: Rules, contract: Contract | None, tricks: Tally) -> Tally:
        """Returns the points for tricks alone."""

    def honours_held(self, rules: Rules, trump: Trump, dealt: Hands) -> Tally:
        """Returns how many of the cards that score for being held were dealt to each team."""
        return NOTHING

    def score_hand(
        self, rules: Rules, contract: Contract | None, tricks: Tally, honours_held: Tally, score: Tally
    ) -> HandPoints:
        """Scores a whole hand, which began at `score`."""
        return HandPoints(self.points(rules, contract, tricks))

    def standing(self, rules: Rules, hand_number: int, score: Tally, games: Tally) -> Standing:
        """Says whether the game goes on, and from what score. `score` includes this hand's points."""
        is_over = reaches_target(rules, score) if rules.target else hand_number >= (rules.hands or 1)
        return Standing(is_over, score, games)


def reaches_target(rules: Rules, score: Tally) -> bool:
    return rules.target is not None and max(score.ns, score.ew) >= rules.target


def over_book(tricks: Tally) -> Tally:
    return Tally(max(0, tricks.ns - BOOK), max(0, tricks.ew - BOOK))
