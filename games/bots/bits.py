"""Sets of cards as integers: 16 bits to a suit, and a higher card is a higher bit.

A card is a set of one, and a suit is the set of its thirteen, so cards of one suit compare as numbers.
"""

from collections.abc import Iterable

from games.rules.cards import PACK, SUITS, Card

LANE = 16  # Bits per suit.
SPADES = 0x1FFF
TWOS = 0x0001_0001_0001_0001
WHOLE_PACK = TWOS * SPADES
TENS, JACKS, QUEENS, KINGS, ACES = (TWOS << rank for rank in range(8, 13))
HONOURS = TENS | JACKS | QUEENS | KINGS | ACES

BIT = {card: 1 << (LANE * SUITS.index(card.suit) + card.rank) for card in PACK}
CARD = {bit: card for card, bit in BIT.items()}


def as_bits(cards: Iterable[Card]) -> int:
    return sum(BIT[card] for card in cards)


def lowest(cards: int) -> int:
    return cards & -cards


def highest(cards: int) -> int:
    return 1 << (cards.bit_length() - 1) if cards else 0


def suit_number(number: int) -> int:
    return SPADES << (LANE * number)


def suit_of(card: int) -> int:
    return SPADES << ((card.bit_length() - 1) & 48)


def rank_of(card: int) -> int:
    """Returns a card's rank, from 0 for the two to 12 for the ace."""
    return (card.bit_length() - 1) & 15


def above(cards: int, card: int) -> int:
    return cards & -(card << 1)


def below(cards: int, card: int) -> int:
    return cards & (card - 1)


def lowest_equal(card: int, mine: int, others: int) -> int:
    """The lowest card of `mine` that no card of `others` separates from `card`. Both sets are of its suit."""
    gap = highest(below(others, card))
    return lowest(above(mine, gap) if gap else mine)


def highest_equal(card: int, mine: int, others: int) -> int:
    return highest(below(mine, lowest(above(others, card))))
