"""Predicts how the expert's own side will play on. A small trained network scores each card from a seat's knowledge."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from games.bots.bits import SPADES, above, below, highest, highest_equal, lowest, lowest_equal, suit_of
from games.bots.book import book_card
from games.bots.engine.jit import inner
from games.bots.engine.network import VALUES, score
from games.bots.position import Position, beating, is_void, mark, partner_is_winning, playable, unseen

Weights = NDArray[np.int16]
Facts = tuple[int, ...]

FILE = Path(__file__).with_name("instinct.npy")
"""Made by `python -m benchmarks.train_instinct`, which must run again whenever a fact changes."""
AIMS = 3
"""To win without trumps, to win with them, and to lose."""
ROLES = 3
"""To lead, to follow, and to be out of the suit led."""
FACTS = 22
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
        card = lowest(cards)
        cards ^= card
        worth = score(weights, first_row, of_hand + card_facts(hand, at, card, booked))
        if worth > best or not choice:
            choice, best = card, worth
    return choice


@inner
def first_row_of(hand: int, at: Position) -> int:
    """Returns where the weights for this position start. Each aim and role has its own network."""
    aim = 2 if at.ducking else int(at.trumps != 0)
    role = 0 if at.on_table == 0 else 1 if hand & at.led else 2
    return (ROLES * aim + role) * FACTS * VALUES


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
    sure_winners = sure_losers = 0
    for shift in range(0, 64, 16):
        mine, out = hand & SPADES << shift, others & SPADES << shift
        sure_winners += (above(mine, highest(out)) if out else mine).bit_count()
        sure_losers += below(mine, lowest(out)).bit_count() if out else 0
    return (
        hand.bit_count(),
        sure_winners,
        sure_losers,
        above(others & at.led, at.best).bit_count(),
        _shown_out(at, at.led),
        (hand & at.trumps).bit_count(),
        (others & at.trumps).bit_count(),
        _shown_out(at, at.trumps),
    )


@inner
def card_facts(hand: int, at: Position, card: int, booked: int) -> Facts:
    suit = suit_of(card)
    mine, out = hand & suit, unseen(hand, at) & suit
    top, bottom = highest(mine), lowest(mine)
    opener = 0
    for steps in range(4):
        opener += (steps + 1) * (at.opened & mark(at.seat + steps, suit) != 0)
    standing = 4 * partner_is_winning(at) + 8 * (card & beating(at.best, at.trumps) != 0) if at.on_table else 0
    return (
        at.on_table + standing,
        (card == booked) + 2 * (booked & suit != 0) + 4 * (suit == at.trumps) + 8 * (at.best & at.trumps != 0),
        above(out, card).bit_count(),
        below(out, card).bit_count(),
        above(mine, highest_equal(card, mine, out)).bit_count(),
        below(mine, card).bit_count(),
        mine.bit_count(),
        out.bit_count(),
        above(out, top).bit_count(),
        above(out, highest(mine ^ top)).bit_count() if mine != top else _NONE,
        below(out, bottom).bit_count(),
        below(out, lowest(mine ^ bottom)).bit_count() if mine != bottom else _NONE,
        _shown_out(at, suit),
        opener,
    )


@inner
def _shown_out(at: Position, suit: int) -> int:
    return is_void(at, 1, suit) + 2 * is_void(at, 2, suit) + 4 * is_void(at, 3, suit)
