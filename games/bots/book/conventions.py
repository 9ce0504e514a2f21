"""What the expert keeps of the book, so that a partner can read its play."""

from games.bots.bits import TWOS, highest_equal, lowest_equal, suit_of
from games.bots.book.leading import usual_lead
from games.bots.position import Position, unseen

USUAL_LEADS_UNTIL = 7
"""While more tricks than this are left, the first suit that it opens gets the card that convention names."""


def readable(hand: int, at: Position, card: int) -> int:
    """Returns the card that convention plays in place of this one."""
    suit = suit_of(card)
    mine, out = hand & suit, (unseen(hand, at) | at.best) & suit
    if at.on_table or at.ducking:
        return lowest_equal(card, mine, out)
    if at.opened & (suit | TWOS << at.seat) or hand.bit_count() <= USUAL_LEADS_UNTIL:
        return highest_equal(card, mine, out)
    return usual_lead(hand, suit, at)
