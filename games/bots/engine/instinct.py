"""Predicts how the expert's own side will play on. A small trained network scores each card from a seat's knowledge."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from games.bots.bits import SPADES, above, below, highest, lowest, lowest_equal, rank_of, suit_of
from games.bots.book import book_card
from games.bots.engine.jit import inner
from games.bots.engine.network import VALUES, score
from games.bots.position import Position, beating, is_void, partner_is_winning, playable, unseen

Weights = NDArray[np.int16]
Facts = tuple[int, ...]

FILE = Path(__file__).with_name("instinct.npy")
"""Made by `python -m benchmarks.train_instinct`, which must run again whenever a fact changes."""
AIMS = 3
"""To win without trumps, to win with them, and to lose."""
ROLES = 3
"""To lead, to follow, and to be out of the suit led."""
FACTS = 28
ROWS = AIMS * ROLES * FACTS * VALUES
_NONE = VALUES - 1


@inner
def instinct_card(weights: Weights, hand: int, at: Position) -> int:
    cards = choices(hand, at)
    if cards == lowest(cards):
        return cards
    first_row, booked, of_hand = first_row_of(hand, at), booked_choice(hand, at, cards), hand_facts(hand, at)
    choice = best = 0
    while cards:
        suit = suit_of(cards)
        shared, left = of_hand + suit_facts(hand, at, suit), cards & suit
        cards ^= left
        while left:
            card = lowest(left)
            left ^= card
            worth = score(weights, first_row, shared + rank_facts(hand, at, card, booked))
            if worth > best or not choice:
                choice, best = card, worth
    return choice


@inner
def first_row_of(hand: int, at: Position) -> int:
    """Returns where the weights for this position start."""
    return network_of(hand, at) * FACTS * VALUES


@inner
def network_of(hand: int, at: Position) -> int:
    """Each aim and role has its own network."""
    aim = 2 if at.ducking else int(at.trumps != 0)
    return ROLES * aim + (0 if at.on_table == 0 else 1 if hand & at.led else 2)


@inner
def choices(hand: int, at: Position) -> int:
    """Returns the cards worth considering: the lowest of each run of equal legal cards."""
    legal, others, chosen = playable(hand, at), unseen(hand, at) | at.best, 0
    while legal:
        card = highest(legal)
        card = lowest_equal(card, legal & suit_of(card), others & suit_of(card))
        chosen |= card
        legal &= card - 1
    return chosen


@inner
def booked_choice(hand: int, at: Position, cards: int) -> int:
    return highest(below(cards, book_card(hand, at) << 1))


@inner
def hand_facts(hand: int, at: Position) -> Facts:
    others = unseen(hand, at)
    sure_winners = sure_losers = exits = 0
    for shift in range(0, 64, 16):
        mine, out = hand & SPADES << shift, others & SPADES << shift
        sure_winners += (above(mine, highest(out)) if out else mine).bit_count()
        sure_losers += below(mine, lowest(out)).bit_count() if out else 0
        exits += (mine == 0) * 4 + (mine.bit_count() == 1)
    trumps = hand & at.trumps
    of_hand = (
        sure_winners,
        sure_losers,
        exits,
        trumps.bit_count(),
        above(others & at.trumps, highest(trumps)).bit_count() if trumps else _NONE,
        _opener(at, at.trumps),
    )
    return table_facts(hand, at) + of_hand


@inner
def table_facts(hand: int, at: Position) -> Facts:
    others = unseen(hand, at)
    return (
        at.played.bit_count() >> 2,
        above(others & at.led, at.best).bit_count(),
        (others & at.led).bit_count(),
        _shown_out(at, at.led),
        (others & at.trumps).bit_count(),
        _shown_out(at, at.trumps),
    )


@inner
def card_facts(hand: int, at: Position, card: int, booked: int) -> Facts:
    return suit_facts(hand, at, suit_of(card)) + rank_facts(hand, at, card, booked)


@inner
def suit_facts(hand: int, at: Position, suit: int) -> Facts:
    mine, out = hand & suit, unseen(hand, at) & suit
    top, bottom = highest(mine), lowest(mine)
    second = highest(mine ^ top)
    third = highest(mine ^ top ^ second)
    return (
        mine.bit_count(),
        out.bit_count(),
        above(out, top).bit_count(),
        above(out, second).bit_count() if second else _NONE,
        above(out, third).bit_count() if third else _NONE,
        below(out, bottom).bit_count(),
        below(out, lowest(mine ^ bottom)).bit_count() if second else _NONE,
        _shown_out(at, suit),
        _opener(at, suit),
    )


@inner
def rank_facts(hand: int, at: Position, card: int, booked: int) -> Facts:
    suit = suit_of(card)
    mine, out = hand & suit, unseen(hand, at) & suit
    standing = 4 * partner_is_winning(at) + 8 * (card & beating(at.best, at.trumps) != 0) if at.on_table else 0
    higher = above(mine, card)
    equals = below(higher, lowest(above(out, card)))
    return (
        at.on_table + standing,
        (card == booked) + 2 * (booked & suit != 0) + 4 * (suit == at.trumps) + 8 * (at.best & at.trumps != 0),
        above(out, card).bit_count(),
        below(out, card).bit_count(),
        min(3, (higher ^ equals).bit_count()) + 4 * min(3, equals.bit_count()),
        below(mine, card).bit_count(),
        rank_of(card),
    )


@inner
def _shown_out(at: Position, suit: int) -> int:
    return is_void(at, 1, suit) + 2 * is_void(at, 2, suit) + 4 * is_void(at, 3, suit)


@inner
def _opener(at: Position, suit: int) -> int:
    """How many seats to the mover's left sits whoever first led the suit, plus one. 0 if nobody has."""
    opened = at.opened & suit
    return ((rank_of(opened) - at.seat) & 3) + 1 if opened else 0
