"""The pack, and who holds what."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

from games.rules.seats import POSITION, Seat

SUITS = "SHDC"
RANKS = "23456789TJQKA"
# The two variation selectors follow a suit symbol that was typed on a phone.
_SYMBOLS = str.maketrans("♠♥♦♣♤♡♢♧", SUITS * 2, " \ufe0e\ufe0f")


class Trump(StrEnum):
    """The trump suit, or NT for none."""

    S = "S"
    H = "H"
    D = "D"
    C = "C"
    NT = "NT"


class Card(StrEnum):
    """A card, written as its suit and then its rank. REST also accepts `sa`, `S10`, `♠A` and `AS`."""

    S2 = "S2"
    S3 = "S3"
    S4 = "S4"
    S5 = "S5"
    S6 = "S6"
    S7 = "S7"
    S8 = "S8"
    S9 = "S9"
    ST = "ST"
    SJ = "SJ"
    SQ = "SQ"
    SK = "SK"
    SA = "SA"
    H2 = "H2"
    H3 = "H3"
    H4 = "H4"
    H5 = "H5"
    H6 = "H6"
    H7 = "H7"
    H8 = "H8"
    H9 = "H9"
    HT = "HT"
    HJ = "HJ"
    HQ = "HQ"
    HK = "HK"
    HA = "HA"
    D2 = "D2"
    D3 = "D3"
    D4 = "D4"
    D5 = "D5"
    D6 = "D6"
    D7 = "D7"
    D8 = "D8"
    D9 = "D9"
    DT = "DT"
    DJ = "DJ"
    DQ = "DQ"
    DK = "DK"
    DA = "DA"
    C2 = "C2"
    C3 = "C3"
    C4 = "C4"
    C5 = "C5"
    C6 = "C6"
    C7 = "C7"
    C8 = "C8"
    C9 = "C9"
    CT = "CT"
    CJ = "CJ"
    CQ = "CQ"
    CK = "CK"
    CA = "CA"

    def __init__(self, spelled: str) -> None:
        self.suit = spelled[0]
        self.rank = RANKS.index(spelled[1])  # From 0 for the two to 12 for the ace.

    @classmethod
    def _missing_(cls, value: object) -> "Card | None":
        spelled = str(value).translate(_SYMBOLS).upper().replace("10", "T")
        # No rank shares a letter with a suit, so either order is unambiguous.
        return cls.__members__.get(spelled) or cls.__members__.get(spelled[::-1])


PACK = tuple(Card)
_DISPLAY_ORDER = {card: (SUITS.index(card.suit), -card.rank) for card in PACK}


def in_order(cards: Iterable[Card]) -> tuple[Card, ...]:
    """Sorts cards by suit, high to low. This also hides the order in which they were dealt."""
    return tuple(sorted(cards, key=_DISPLAY_ORDER.__getitem__))


class Hands(Struct, frozen=True, forbid_unknown_fields=True):
    """The cards of each seat."""

    N: tuple[Card, ...]
    E: tuple[Card, ...]
    S: tuple[Card, ...]
    W: tuple[Card, ...]

    def __getitem__(self, seat: Seat) -> tuple[Card, ...]:
        held: tuple[Card, ...] = getattr(self, seat)
        return held

    def without(self, seat: Seat, card: Card) -> "Hands":
        hands, position = [self.N, self.E, self.S, self.W], POSITION[seat]
        held = hands[position]
        index = held.index(card)
        hands[position] = held[:index] + held[index + 1 :]
        return Hands(*hands)
