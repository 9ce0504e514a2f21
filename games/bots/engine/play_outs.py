"""Play imagined deals to the end, each seat from its own cards alone."""

import numpy as np

from games.bots.bits import WHOLE_PACK
from games.bots.book import bids_grand, book_card
from games.bots.engine.instinct import Weights, instinct_card
from games.bots.engine.jit import DEALS, INTS, POSITION, VOID, WEIGHTS, Ints, entry, inner
from games.bots.position import Position, after
from games.bots.styles import styled_card
from games.bots.styles.traits import BOOK, INSTINCT, style_of


@inner
def card_of(weights: Weights, hand: int, at: Position, player: int) -> int:
    if style_of(player) == INSTINCT:
        return instinct_card(weights, hand, at)
    return book_card(hand, at) if style_of(player) == BOOK else styled_card(hand, at, player)


@inner
def played_on(weights: Weights, deal: Ints, players: Ints, at: Position) -> int:
    """Returns north-south's tricks at the end of the hand."""
    while at.played != WHOLE_PACK:
        at = after(at, card_of(weights, deal[at.seat] & ~at.played, at, players[at.seat]))
    return at.ns_tricks


@entry(VOID(WEIGHTS, DEALS, DEALS, POSITION, INTS))
def play_each_on(weights: Weights, deals: Ints, players: Ints, at: Position, ns_tricks: Ints) -> None:
    for index in range(len(deals)):
        ns_tricks[index] = played_on(weights, deals[index], players[index], at)


# Names from release 1.0. A seat plays by instinct if its bit is set in `by_instinct`, and otherwise by the book.
NORTH_SOUTH, EAST_WEST = 0b0101, 0b1010


@inner
def next_card(weights: Weights, deal: Ints, at: Position, by_instinct: int) -> int:
    return card_of(weights, deal[at.seat] & ~at.played, at, by_instinct >> at.seat & 1)


@inner
def ns_tricks_of(weights: Weights, deal: Ints, at: Position, by_instinct: int) -> int:
    while at.played != WHOLE_PACK:
        at = after(at, next_card(weights, deal, at, by_instinct))
    return at.ns_tricks


def play_out(weights: Weights, deals: Ints, at: Position, by_instinct: int, ns_tricks: Ints) -> None:
    play_each_on(weights, deals, np.tile(by_instinct >> np.arange(4) & 1, (len(deals), 1)), at, ns_tricks)


def bid_grand(deals: Ints, seat: int, answers: Ints) -> None:
    answers[:] = [bids_grand(hand) for hand in deals[:, seat].tolist()]
