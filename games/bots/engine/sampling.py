"""Imagine the hidden cards and their players: a Metropolis walk over the deals that fit what one seat has seen.

Voids and the turned card are certain. Bids and plays are evidence, both of a seat's cards and of its style.
"""

from math import exp
from random import getrandbits, random
from random import seed as seed_random

import numpy as np
from numba import types

from games.bots.bits import lowest
from games.bots.book import GRAND_STRENGTH, strength
from games.bots.engine import reading
from games.bots.engine.jit import DEALS, FLOATS, INT, INTS, VOID, WEIGHTS, Floats, Ints, entry, inner
from games.bots.engine.reading import BID, KNOWN, POSSIBLE, ROW_SIZE, Notes, new_notes, read_hand
from games.bots.styles.traits import BOOK, HABIT_BITS, INSTINCT, STYLE_BITS, STYLES

SAID_PASS, SAID_GRAND = -1, 1
BID_VAGUENESS, STRANGERS_BID_VAGUENESS = 1.2, 2.5

# The chance of each style before a card is played: the book, instinct, and the others.
PARTNERS = np.array([0.2, 0.4] + [0.05] * 8)
OPPONENTS = np.array([0.32, 0.08] + [0.075] * 8)
OPPONENTS_ARE_ALIKE = 0.5

_PROPOSED = 4 * STYLES  # `chances` holds each seat's likelihood in each style, and from here the same for a swap.
_NOTES = types.NamedTuple((WEIGHTS, INTS, INTS, types.float64[:, ::1]), Notes)
READING = np.load(reading.FILE)


@inner
def _any_of(cards: int) -> int:
    for _ in range(int(random() * cards.bit_count())):
        cards &= cards - 1
    return lowest(cards)


@inner
def _chance_of_bid(bid: int, hand: int, vagueness: float) -> float:
    return 0.01 + 0.98 / (1 + exp(bid * (GRAND_STRENGTH - 0.5 - strength(hand)) / vagueness))


@inner
def _weigh_hand(notes: Notes, evidence: Ints, seat: int, dealt: int, chances: Floats) -> None:
    first = _PROPOSED + seat * STYLES
    read_hand(notes, evidence, seat, dealt, chances, first)
    bid = evidence[seat * ROW_SIZE + BID]
    if bid != 0:
        by_the_book = _chance_of_bid(bid, dealt, BID_VAGUENESS)
        otherwise = _chance_of_bid(bid, dealt, STRANGERS_BID_VAGUENESS)
        for style in range(STYLES):
            chance = by_the_book if style == BOOK else otherwise
            chances[first + style] *= chance


@inner
def _totals(chances: Floats, me: int) -> tuple[float, float, float, float]:
    """Returns likelihoods over all styles: of partner, of each opponent, and of both if they share a style."""
    partner = left = right = both = 0.0
    for style in range(STYLES):
        of_left, of_right = _chance(chances, me + 1, style), _chance(chances, me + 3, style)
        partner += PARTNERS[style] * _chance(chances, me + 2, style)
        left += OPPONENTS[style] * of_left
        right += OPPONENTS[style] * of_right
        both += OPPONENTS[style] * of_left * of_right
    return partner, left, right, both


@inner
def _chance(chances: Floats, seat: int, style: int) -> float:
    return float(chances[_PROPOSED + (seat & 3) * STYLES + style])


@inner
def _likelihood(chances: Floats, me: int) -> float:
    partner, left, right, both = _totals(chances, me)
    return partner * (OPPONENTS_ARE_ALIKE * both + (1 - OPPONENTS_ARE_ALIKE) * left * right)


@inner
def _any_player(chances: Floats, priors: Floats, seat: int, twin: int, total: float) -> int:
    """Draws a player whose style fits this seat's plays, and those of its twin if that is another seat."""
    left, style = random() * total, 0
    while style < STYLES - 1:
        left -= priors[style] * _chance(chances, seat, style) * (_chance(chances, twin, style) if twin != seat else 1)
        if left < 0:
            break
        style += 1
    return style + (getrandbits(HABIT_BITS) << STYLE_BITS)


@inner
def _seat_players(chances: Floats, me: int, players: Ints, index: int) -> None:
    partner, left, right, both = _totals(chances, me)
    if random() * _likelihood(chances, me) < partner * OPPONENTS_ARE_ALIKE * both:
        on_left = on_right = _any_player(chances, OPPONENTS, me + 1, me + 3, both)
    else:
        on_left = _any_player(chances, OPPONENTS, me + 1, me + 1, left)
        on_right = _any_player(chances, OPPONENTS, me + 3, me + 3, right)
    players[index, me], players[index, me ^ 2] = INSTINCT, _any_player(chances, PARTNERS, me + 2, me + 2, partner)
    players[index, (me + 1) & 3], players[index, (me + 3) & 3] = on_left, on_right


@inner
def _copy(chances: Floats, source: int, target: int) -> None:
    for index in range(_PROPOSED):
        chances[target + index] = chances[source + index]


@inner
def _can_be_completed(evidence: Ints, deal: Ints, undealt: int) -> bool:
    """Whether the undealt cards can still fill every hand, by Hall's condition on each group of seats."""
    for group in range(1, 16):
        room, possible = 0, 0
        for seat in range(4):
            if group >> seat & 1:
                room += 13 - int(deal[seat]).bit_count()
                possible |= evidence[seat * ROW_SIZE + POSSIBLE]
        if room > (possible & undealt).bit_count():
            return False
    return True


@inner
def _deal_any(evidence: Ints, deal: Ints) -> None:
    """Fills `deal` with any thirteen cards each that fit."""
    undealt = 0
    for seat in range(4):
        deal[seat] = evidence[seat * ROW_SIZE + KNOWN]
        undealt |= evidence[seat * ROW_SIZE + POSSIBLE]
    while undealt:
        card = _any_of(undealt)
        undealt ^= card
        first = int(random() * 4)
        for step in range(4):
            seat = (first + step) & 3
            if card & evidence[seat * ROW_SIZE + POSSIBLE] and int(deal[seat]).bit_count() < 13:
                deal[seat] ^= card
                if _can_be_completed(evidence, deal, undealt):
                    break
                deal[seat] ^= card


@inner
def _walk(notes: Notes, evidence: Ints, deal: Ints, chances: Floats, me: int, steps: int) -> None:
    """Proposes swaps of hidden cards. Some go round all three seats, as voids can block every swap between two."""
    likelihood = _likelihood(chances, me)
    for _ in range(steps):
        pick = int(random() * 24)
        turn = 1 + pick // 3 % 2
        a, b, c = (me + 1 + pick % 3) & 3, (me + 1 + (pick + turn) % 3) & 3, (me + 1 + (pick + 2 * turn) % 3) & 3
        for_a, for_b = evidence[a * ROW_SIZE + POSSIBLE], evidence[b * ROW_SIZE + POSSIBLE]
        for_c = evidence[c * ROW_SIZE + POSSIBLE]
        three_way = pick < 6
        from_a = _any_of(deal[a] & for_a & for_b)
        from_b = _any_of(deal[b] & for_b & (for_c if three_way else for_a))
        from_c = _any_of(deal[c] & for_c & for_a) if three_way else from_b
        if not (from_a and from_b and from_c):
            continue
        new_a, new_b, new_c = deal[a] ^ from_a ^ from_c, deal[b] ^ from_b ^ from_a, deal[c] ^ from_c ^ from_b
        _weigh_hand(notes, evidence, a, new_a, chances)
        _weigh_hand(notes, evidence, b, new_b, chances)
        if three_way:
            _weigh_hand(notes, evidence, c, new_c, chances)
        proposed = _likelihood(chances, me)
        odds = proposed / likelihood
        if three_way:
            # The way back is chosen from other sets of cards than the way here.
            odds *= _ways(deal[a] & for_a & for_b, deal[b] & for_b & for_c, deal[c] & for_c & for_a)
            odds /= _ways(new_a & for_a & for_c, new_b & for_b & for_a, new_c & for_c & for_b)
        if random() < odds:
            deal[a], deal[b], deal[c], likelihood = new_a, new_b, new_c, proposed
            _copy(chances, _PROPOSED, 0)
        else:
            _copy(chances, 0, _PROPOSED)


@inner
def _ways(first: int, second: int, third: int) -> int:
    return first.bit_count() * second.bit_count() * third.bit_count()


@entry(VOID(_NOTES, INTS, INT, INT, INT, INT, INTS, FLOATS, DEALS, DEALS))
def _fill(
    notes: Notes,
    evidence: Ints,
    me: int,
    seed: int,
    settling: int,
    steps: int,
    deal: Ints,
    chances: Floats,
    deals: Ints,
    players: Ints,
) -> None:
    seed_random(seed)
    _deal_any(evidence, deal)
    for step in range(1, 4):
        _weigh_hand(notes, evidence, (me + step) & 3, deal[(me + step) & 3], chances)
    _copy(chances, _PROPOSED, 0)
    for index in range(len(deals)):
        _walk(notes, evidence, deal, chances, me, steps if index else settling)
        _seat_players(chances, me, players, index)
        for seat in range(4):
            deals[index, seat] = deal[seat]


def walk(notes: Notes, evidence: Ints, me: int, seed: int, settling: int, steps: int, count: int) -> tuple[Ints, Ints]:
    """Returns deals from one walk, `steps` apart, and for each the players at its table."""
    deals, players = np.empty((2, count, 4), np.int64)
    _fill(notes, evidence, me, seed, settling, steps, np.empty(4, np.int64), np.zeros(2 * _PROPOSED), deals, players)
    return deals, players


# Names from release 1.0.
PLAY_COUNT, PLAYS, PLAY_SIZE = reading.PLAY_COUNT, reading.PLAYS, reading.PLAY_SIZE
BOOKISH_STRAYS, BOOKISH_CHOOSES, FREE_STRAYS, FREE_CHOOSES = 0.02, 0.03, 0.35, 0.6


def fill_with_deals(
    evidence: Ints, me: int, seed: int, settling: int, steps: int, deal: Ints, chances: Floats, deals: Ints
) -> None:
    deals[:] = walk(new_notes(READING, evidence), evidence, me, seed, settling, steps, len(deals))[0]
