"""Imagine the hidden cards: a Metropolis walk over the deals that fit what one seat has seen.

Voids and the turned card are certain. Bids and plays are evidence: a deal is likelier the more of them the book
would have made. Every seat is read alike, and any of them may stray from the book.
"""

from math import exp
from random import random
from random import seed as seed_random

from games.bots.bits import highest_equal, lowest, suit_of
from games.bots.book import GRAND_STRENGTH, book_card, strength
from games.bots.book.leading import usual_lead
from games.bots.engine.jit import DEALS, FLOATS, INT, INTS, VOID, Floats, Ints, entry, inner
from games.bots.position import Position, playable, unseen

KNOWN, POSSIBLE, BID, PLAY_COUNT, PLAYS = range(5)
"""A seat's row of evidence: the cards that it was surely dealt, those that it may have been, and so on."""
PLAY_SIZE = 1 + len(Position._fields)
ROW_SIZE = PLAYS + 13 * PLAY_SIZE
SAID_PASS, SAID_GRAND = -1, 1

# A seat is taken to be bookish or free, and its cards tell which. These are the chances that each plays any card
# at all, and that it leads the usual card from a suit of its own choosing.
BOOKISH_STRAYS, BOOKISH_CHOOSES = 0.02, 0.03
FREE_STRAYS, FREE_CHOOSES = 0.35, 0.6
BID_VAGUENESS = 1.2


@inner
def _any_of(cards: int) -> int:
    for _ in range(int(random() * cards.bit_count())):
        cards &= cards - 1
    return lowest(cards)


@inner
def _chance_of_grand(hand: int) -> float:
    return 0.01 + 0.98 / (1 + exp((GRAND_STRENGTH - 0.5 - strength(hand)) / BID_VAGUENESS))


@inner
def _chances_of_play(hand: int, at: Position, card: int) -> tuple[float, float]:
    """Returns the chance that this card is played: by a seat that follows the book, and by one that plays freely."""
    legal = playable(hand, at)
    if legal == card:
        return 1.0, 1.0
    suit = suit_of(card)
    mine, out = hand & suit, (unseen(hand, at) | at.best) & suit
    expected = book_card(hand, at)
    agrees = expected & suit != 0 and highest_equal(expected, mine, out) == highest_equal(card, mine, out)
    bookish = free = 1.0 if agrees else 0.0
    if at.on_table == 0:
        usual = 1 / 3 if card == (lowest(mine) if at.ducking else usual_lead(hand, suit, at)) else 0.0
        bookish += BOOKISH_CHOOSES * (usual - bookish)
        free += FREE_CHOOSES * (usual - free)
    any_card = 1 / legal.bit_count()
    return bookish + BOOKISH_STRAYS * (any_card - bookish), free + FREE_STRAYS * (any_card - free)


@inner
def _likelihood(evidence: Ints, seat: int, dealt: int) -> float:
    row = seat * ROW_SIZE
    bookish = free = 1.0
    for index in range(evidence[row + PLAY_COUNT]):
        e, i = evidence, row + PLAYS + index * PLAY_SIZE
        at = Position(
            e[i], e[i + 1], e[i + 2], e[i + 3], e[i + 4], e[i + 5], e[i + 6], e[i + 7], e[i + 8], e[i + 9], e[i + 10]
        )
        if_bookish, if_free = _chances_of_play(dealt & ~at.played, at, e[i + 11])
        bookish, free = bookish * if_bookish, free * if_free
    if not evidence[row + BID]:
        return bookish + free
    grand = _chance_of_grand(dealt)
    return (bookish + free) * (grand if evidence[row + BID] == SAID_GRAND else 1 - grand)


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
def _start_walk(evidence: Ints, deal: Ints, chances: Floats) -> None:
    """Fill `deal` with any thirteen cards each that fit, and `chances` with the likelihood of each hand."""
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
    for seat in range(4):
        chances[seat] = _likelihood(evidence, seat, deal[seat])


@inner
def _walk(evidence: Ints, deal: Ints, chances: Floats, me: int, steps: int) -> None:
    """Proposes swaps of hidden cards. Some go round all three seats, as voids can block every swap between two."""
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
        chance_a, chance_b = _likelihood(evidence, a, new_a), _likelihood(evidence, b, new_b)
        chance_c = _likelihood(evidence, c, new_c) if three_way else chances[c]
        odds = chance_a * chance_b * chance_c / (chances[a] * chances[b] * chances[c])
        if three_way:
            # The way back is chosen from other sets of cards than the way here.
            odds *= _ways(deal[a] & for_a & for_b, deal[b] & for_b & for_c, deal[c] & for_c & for_a)
            odds /= _ways(new_a & for_a & for_c, new_b & for_b & for_a, new_c & for_c & for_b)
        if random() < odds:
            deal[a], deal[b], deal[c] = new_a, new_b, new_c
            chances[a], chances[b], chances[c] = chance_a, chance_b, chance_c


@inner
def _ways(first: int, second: int, third: int) -> int:
    return first.bit_count() * second.bit_count() * third.bit_count()


@entry(VOID(INTS, INT, INT, INT, INT, INTS, FLOATS, DEALS))
def fill_with_deals(
    evidence: Ints, me: int, seed: int, settling: int, steps: int, deal: Ints, chances: Floats, deals: Ints
) -> None:
    """Fill the rows of `deals` from one walk, `steps` apart. `deal` and `chances` are working space."""
    seed_random(seed)
    _start_walk(evidence, deal, chances)
    for index in range(len(deals)):
        _walk(evidence, deal, chances, me, steps if index else settling)
        for seat in range(4):
            deals[index, seat] = deal[seat]
