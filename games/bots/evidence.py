"""Turns what a seat has seen into the sampler's input, and samples deals that fit it."""

from collections.abc import Iterator
from random import Random

import numpy as np

from games.bots.bits import BIT, WHOLE_PACK, as_bits
from games.bots.engine import sampling
from games.bots.engine.jit import Ints
from games.bots.position import after, opening_of, plays_of
from games.rules.bidding import Bid
from games.rules.knowledge import Knowledge
from games.rules.seats import POSITION, SEATS

DEALS_IN_A_WALK = 64
STEPS_TO_SETTLE = 300
MIN_STEPS = 2


def imagined_deals(knowledge: Knowledge, seed: int, batch: int) -> Iterator[Ints]:
    """Yields endless batches of deals that fit all that the seat has seen. A row holds the cards of N, E, S and W."""
    evidence, seeds = _evidence(knowledge), Random(seed)
    me = POSITION[knowledge.seat]
    # Early in a hand there is more to shuffle, and less evidence to weigh at each step.
    steps = MIN_STEPS + len(knowledge.my_cards) ** 2 // 8
    deal, chances = np.empty(len(SEATS), np.int64), np.empty(len(SEATS))
    while True:
        deals = np.empty((batch, len(SEATS)), np.int64)
        for start in range(0, batch, DEALS_IN_A_WALK):
            rows = deals[start : start + DEALS_IN_A_WALK]
            sampling.fill_with_deals(evidence, me, seeds.getrandbits(32), STEPS_TO_SETTLE, steps, deal, chances, rows)
        yield deals


def _evidence(knowledge: Knowledge) -> Ints:
    rows = [[0, WHOLE_PACK, 0, 0] for _ in SEATS]
    rows[POSITION[knowledge.seat]][sampling.KNOWN] = as_bits(knowledge.my_cards)
    if knowledge.turned_card:
        rows[POSITION[knowledge.dealer]][sampling.KNOWN] |= BIT[knowledge.turned_card]
    for call in knowledge.bids:
        rows[POSITION[call.seat]][sampling.BID] = sampling.SAID_GRAND if call.bid is Bid.GRAND else sampling.SAID_PASS
    at = opening_of(knowledge)
    for play in plays_of(knowledge):
        row, card = rows[at.seat], BIT[play.card]
        row[sampling.KNOWN] |= card
        row[sampling.PLAY_COUNT] += 1
        row += (*at, card)
        if not card & at.led:
            row[sampling.POSSIBLE] &= ~at.led
        at = after(at, card)
    hidden = WHOLE_PACK - sum(row[sampling.KNOWN] for row in rows)
    evidence = np.zeros((len(SEATS), sampling.ROW_SIZE), np.int64)
    for seat, row in enumerate(rows):
        row[sampling.POSSIBLE] &= 0 if seat == POSITION[knowledge.seat] else hidden
        evidence[seat, : len(row)] = row
    return evidence.ravel()


# Names from release 1.0.
FEWEST_STEPS = MIN_STEPS
