"""Play imagined deals to the end, each seat from its own cards alone."""

from numba import types

from games.bots.bits import WHOLE_PACK
from games.bots.book import bids_grand, book_card
from games.bots.engine.instinct import Weights, instinct_card
from games.bots.engine.jit import DEALS, INT, INTS, POSITION, VOID, Ints, entry, inner
from games.bots.position import Position, after

NORTH_SOUTH, EAST_WEST = 0b0101, 0b1010


@inner
def next_card(weights: Weights, deal: Ints, at: Position, by_instinct: int) -> int:
    """Chooses the mover's card: by instinct if its seat's bit is set in `by_instinct`, and otherwise by the book."""
    hand = deal[at.seat] & ~at.played
    return instinct_card(weights, hand, at) if by_instinct >> at.seat & 1 else book_card(hand, at)


@inner
def ns_tricks_of(weights: Weights, deal: Ints, at: Position, by_instinct: int) -> int:
    while at.played != WHOLE_PACK:
        at = after(at, next_card(weights, deal, at, by_instinct))
    return at.ns_tricks


@entry(VOID(types.int16[:, ::1], DEALS, POSITION, INT, INTS))
def play_out(weights: Weights, deals: Ints, at: Position, by_instinct: int, ns_tricks: Ints) -> None:
    for index in range(len(deals)):
        ns_tricks[index] = ns_tricks_of(weights, deals[index], at, by_instinct)


@entry(VOID(DEALS, INT, INTS))
def bid_grand(deals: Ints, seat: int, answers: Ints) -> None:
    """Sets `answers` to 1 for each deal on which the book bids grand from this seat, and to 0 for the others."""
    for index in range(len(deals)):
        answers[index] = bids_grand(deals[index, seat])
