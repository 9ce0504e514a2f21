"""Reads a seat's plays: how likely they were, in each style, if it was dealt these cards.

A trained network gives each legal card its odds. It looks at the seat's holding in that card's suit alone, so what it
says of a holding is remembered, and serves every imagined hand that has it.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from games.bots.bits import LANE, SPADES, below, highest, highest_equal, lowest, lowest_equal, suit_of
from games.bots.book import book_card
from games.bots.engine.instinct import AIMS, ROLES, Facts, Weights, network_of, rank_facts, suit_facts, table_facts
from games.bots.engine.jit import Floats, Ints, inner
from games.bots.engine.network import VALUES, score_by_style
from games.bots.position import Position, unseen
from games.bots.styles.traits import STYLES

KNOWN, POSSIBLE, BID, PLAY_COUNT, PLAYS = range(5)
"""A seat's row of evidence: the cards that it was surely dealt, those that it may have been, and so on."""
PLAY_SIZE = 1 + len(Position._fields)
ROW_SIZE = PLAYS + 13 * PLAY_SIZE

FILE = Path(__file__).with_name("reading.npy")
"""Made by `python -m benchmarks.train_instinct`, like the instinct whose facts it shares."""
FACTS = 23
ROWS_IN_A_NETWORK = FACTS * VALUES + STYLES
ROWS = AIMS * ROLES * ROWS_IN_A_NETWORK
_SLOTS = 1024  # For the holdings of one seat in one suit.
_SHIFT, _STEPS_TO_ONE, _MOST_STEPS = 13, 8, 255
_ODDS = np.exp(np.arange(-_MOST_STEPS, _MOST_STEPS + 1) / _STEPS_TO_ONE)


class Notes(NamedTuple):
    """What the network has said of holdings, for one decision."""

    weights: Weights
    free_plays: Ints
    """How many leads and discards each seat has made: plays that could have come from any suit."""
    holdings: Ints
    """Which holding each slot is about, or -1."""
    odds: Floats
    """For each slot and style: the cards played, then all the holding's cards at each free play, then working space."""


def new_notes(weights: Weights, evidence: Ints) -> Notes:
    plays = evidence.reshape(4, ROW_SIZE)[:, PLAYS:].reshape(4, -1, PLAY_SIZE)
    free_plays = np.count_nonzero(plays[..., -1] & ~plays[..., Position._fields.index("led")], axis=1)
    slots, columns = 16 * _SLOTS, (2 + free_plays.max()) * STYLES
    return Notes(weights, free_plays.astype(np.int64), np.full(slots, -1, np.int64), np.empty((slots, columns)))


@inner
def first_row_of(at: Position, suit: int) -> int:
    return network_of(suit, at) * ROWS_IN_A_NETWORK


@inner
def holding_facts(holding: int, at: Position) -> Facts:
    return table_facts(holding, at) + suit_facts(holding, at, suit_of(holding))


@inner
def card_facts(holding: int, at: Position, card: int, booked: int) -> Facts:
    out = (unseen(holding, at) | at.best) & suit_of(card)
    ends = (card == lowest_equal(card, holding, out)) + 2 * (card == highest_equal(card, holding, out))
    cheapest = 4 * (card > at.best > highest(below(holding, card)))
    place = (ends + cheapest + 8 * (card == highest(holding)),)
    return rank_facts(holding, at, card, booked) + place


@inner
def read_hand(notes: Notes, evidence: Ints, seat: int, dealt: int, chances: Floats, first: int) -> None:
    """Writes the chance of the seat's plays in each style to `chances`, from index `first`."""
    a, b = _slot(notes, evidence, seat, dealt, 0), _slot(notes, evidence, seat, dealt, 1)
    c, d = _slot(notes, evidence, seat, dealt, 2), _slot(notes, evidence, seat, dealt, 3)
    odds = notes.odds
    for style in range(STYLES):
        every_choice = 1.0
        for play in range(notes.free_plays[seat]):
            i = (1 + play) * STYLES + style
            every_choice *= odds[a, i] + odds[b, i] + odds[c, i] + odds[d, i]
        chances[first + style] = odds[a, style] * odds[b, style] * odds[c, style] * odds[d, style] / every_choice


@inner
def _slot(notes: Notes, evidence: Ints, seat: int, dealt: int, number: int) -> int:
    holding = dealt >> LANE * number & SPADES
    slot = (4 * seat + number) * _SLOTS + (holding * 40503 >> 6) % _SLOTS
    if notes.holdings[slot] != holding:
        notes.holdings[slot] = holding
        _read_holding(notes, evidence, seat, holding << LANE * number, slot)
    return slot


@inner
def _read_holding(notes: Notes, evidence: Ints, seat: int, dealt: int, slot: int) -> None:
    odds, row, free_plays = notes.odds, seat * ROW_SIZE, 0
    for column in range(odds.shape[1]):
        odds[slot, column] = column < STYLES
    for index in range(evidence[row + PLAY_COUNT]):
        e, i = evidence, row + PLAYS + index * PLAY_SIZE
        at = Position(
            e[i], e[i + 1], e[i + 2], e[i + 3], e[i + 4], e[i + 5], e[i + 6], e[i + 7], e[i + 8], e[i + 9], e[i + 10]
        )
        played, holding = e[i + 11], dealt & ~at.played
        if not played & at.led:
            free_plays += 1
            _add_odds(notes, holding, at, played, slot, free_plays * STYLES)
        elif holding & played and holding != played:
            _add_odds(notes, holding, at, played, slot, odds.shape[1] - STYLES)
            for style in range(STYLES):
                odds[slot, style] /= odds[slot, style - STYLES]
                odds[slot, style - STYLES] = 0


@inner
def _add_odds(notes: Notes, holding: int, at: Position, played: int, slot: int, column: int) -> None:
    """Adds each card's odds to the slot from `column` on, and multiplies its first columns by those of `played`."""
    if not holding:
        return
    first_row, shared, booked = first_row_of(at, suit_of(holding)), holding_facts(holding, at), book_card(holding, at)
    left = holding
    while left:
        card = lowest(left)
        left ^= card
        scores = score_by_style(notes.weights, first_row, shared + card_facts(holding, at, card, booked))
        for style, score in enumerate(scores):
            odds = _ODDS[min(max(score >> _SHIFT, -_MOST_STEPS), _MOST_STEPS) + _MOST_STEPS]
            notes.odds[slot, column + style] += odds
            if card == played:
                notes.odds[slot, style] *= odds
