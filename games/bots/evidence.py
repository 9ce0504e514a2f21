"""Turns what a seat has seen into the sampler's input, and samples deals that fit it."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.bots.bits import BIT, WHOLE_PACK, as_bits
from games.bots.engine import reading, sampling
from games.bots.engine.jit import Ints
from games.bots.position import after, opening_of, plays_of
from games.rules.bidding import Bid
from games.rules.knowledge import Knowledge
from games.rules.seats import POSITION, SEATS

DEALS_IN_A_WALK = 64
STEPS_TO_SETTLE = 300
MIN_STEPS = 2


class Layouts(NamedTuple):
    """Each row is about N, E, S and W: the cards that they were dealt, and who they are, as `styles` has it."""

    deals: Ints
    players: Ints

    def where(self, chosen: NDArray[np.bool_]) -> "Layouts":
        return Layouts(self.deals[chosen], self.players[chosen])


def imagined_layouts(knowledge: Knowledge, seed: int, batch: int) -> Iterator[Layouts]:
    """Yields endless batches of layouts that fit all that the seat has seen."""
    evidence, seeds, me = _evidence(knowledge), Random(seed), POSITION[knowledge.seat]
    notes = reading.new_notes(sampling.READING, evidence)
    # Early in a hand there is more to shuffle, and less evidence to weigh at each step.
    steps = MIN_STEPS + len(knowledge.my_cards) ** 2 // 8
    counts = [min(DEALS_IN_A_WALK, left) for left in range(batch, 0, -DEALS_IN_A_WALK)]
    while True:
        walks = [sampling.walk(notes, evidence, me, seeds.getrandbits(32), STEPS_TO_SETTLE, steps, n) for n in counts]
        yield Layouts(*np.concatenate(walks, axis=1))


def imagined_deals(knowledge: Knowledge, seed: int, batch: int) -> Iterator[Ints]:
    return (layouts.deals for layouts in imagined_layouts(knowledge, seed, batch))


def _evidence(knowledge: Knowledge) -> Ints:
    rows = [[0, WHOLE_PACK, 0, 0] for _ in SEATS]
    rows[POSITION[knowledge.seat]][reading.KNOWN] = as_bits(knowledge.my_cards)
    if knowledge.turned_card:
        rows[POSITION[knowledge.dealer]][reading.KNOWN] |= BIT[knowledge.turned_card]
    for call in knowledge.bids:
        rows[POSITION[call.seat]][reading.BID] = sampling.SAID_GRAND if call.bid is Bid.GRAND else sampling.SAID_PASS
    at = opening_of(knowledge)
    for play in plays_of(knowledge):
        row, card = rows[at.seat], BIT[play.card]
        row[reading.KNOWN] |= card
        row[reading.PLAY_COUNT] += 1
        row += (*at, card)
        if not card & at.led:
            row[reading.POSSIBLE] &= ~at.led
        at = after(at, card)
    hidden = WHOLE_PACK - sum(row[reading.KNOWN] for row in rows)
    evidence = np.zeros((len(SEATS), reading.ROW_SIZE), np.int64)
    for seat, row in enumerate(rows):
        row[reading.POSSIBLE] &= 0 if seat == POSITION[knowledge.seat] else hidden
        evidence[seat, : len(row)] = row
    return evidence.ravel()


# Names from release 1.0.
FEWEST_STEPS = MIN_STEPS
