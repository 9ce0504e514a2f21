"""The book: the rules of thumb of textbook whist, which choose a card from one hand and the cards played.

`club` runs it as Python. The expert compiles the same functions, so they use only integers and `Position`.
"""

from games.bots.bits import ACES, JACKS, KINGS, QUEENS, TENS, TWOS
from games.bots.book.ducking import follow_to_lose, lead_to_lose
from games.bots.book.following import follow_to_win
from games.bots.book.leading import lead_to_win
from games.bots.position import Position, playable

GRAND_STRENGTH = 28
SMALL_CARDS = TWOS * 0b111


def book_card(hand: int, at: Position) -> int:
    legal = playable(hand, at)
    if legal & (legal - 1) == 0:
        return legal
    if at.ducking:
        return follow_to_lose(hand, at) if at.on_table else lead_to_lose(hand, at)
    return follow_to_win(hand, at) if at.on_table else lead_to_win(hand, at)


def high_card_points(hand: int) -> int:
    aces, kings = (hand & ACES).bit_count(), (hand & KINGS).bit_count()
    return 4 * aces + 3 * kings + 2 * (hand & QUEENS).bit_count() + (hand & JACKS).bit_count()


def strength(hand: int) -> int:
    """How much better a hand is for a grand than for a pass, where small cards are the good ones."""
    return 2 * high_card_points(hand) + (hand & TENS).bit_count() + 3 - (hand & SMALL_CARDS).bit_count()


def bids_grand(hand: int) -> bool:
    return strength(hand) >= GRAND_STRENGTH
