"""The simple ways in which people look through their cards."""

from games.bots.bits import ACES, SPADES, TWOS, highest, lowest, suit_number
from games.bots.position import Position, unseen
from games.bots.styles.traits import MEMORY, habit


def smallest(cards: int) -> int:
    """The card of the lowest rank, whatever its suit."""
    return lowest(cards & TWOS * lowest(_ranks(cards)))


def biggest(cards: int) -> int:
    return lowest(cards & TWOS * highest(_ranks(cards)))


def longest(cards: int) -> int:
    """Returns those of the cards that are in the longest suit."""
    found = 0
    for number in range(4):
        if (cards & suit_number(number)).bit_count() > found.bit_count():
            found = cards & suit_number(number)
    return found


def shortest(cards: int) -> int:
    found = cards
    for number in range(4):
        if 0 < (cards & suit_number(number)).bit_count() < found.bit_count():
            found = cards & suit_number(number)
    return found


def masters(hand: int, at: Position, player: int) -> int:
    """The top card of each suit, where this player knows that nothing higher is left. Some know that only of aces."""
    if habit(player, MEMORY) == 0:
        return hand & ACES
    others, found = unseen(hand, at), 0
    for number in range(4):
        top = highest(hand & suit_number(number))
        if top > others & suit_number(number):
            found |= top
    return found


def _ranks(cards: int) -> int:
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & SPADES
