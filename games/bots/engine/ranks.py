"""Relative ranks. The solver closes the gaps that played cards leave, so the best card left in a suit is its ace."""

from games.bots.bits import highest, lowest, suit_of
from games.bots.engine.jit import inner

Hands = tuple[int, int, int, int]
"""The mover's cards, and then those of each seat to the left."""


@inner
def close_gap(cards: int, gap: int) -> int:
    lower = cards & suit_of(gap) & (gap - 1)
    return cards + lower


@inner
def close_gaps(hands: Hands, gaps: int) -> Hands:
    me, left, partner, right = hands
    while gaps:
        gap = lowest(gaps)
        gaps ^= gap
        me, left = close_gap(me, gap), close_gap(left, gap)
        partner, right = close_gap(partner, gap), close_gap(right, gap)
    return me, left, partner, right


@inner
def reopen_gaps(top_cards: int, gaps: int) -> int:
    """Take the top cards of each suit back to the ranks that they had before `close_gaps`."""
    while gaps:
        gap = highest(gaps)
        gaps ^= gap
        if top_cards & gap:
            top_cards |= (top_cards & suit_of(gap)) >> 1
    return top_cards


@inner
def top_run(hand: int, suit: int) -> int:
    """A hand's unbroken run from the ace of a suit."""
    missing = highest(suit & ~hand)
    return suit & -(missing << 1) if missing else suit
