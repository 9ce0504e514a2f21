"""Learn the weights of the expert's instinct: `python -m benchmarks.train_instinct`.

North-south play seeded deals by instinct. At each of their choices every card is played out, and the weights move
toward the cards that did best: a policy gradient, with Adam's steps. The opponents play the book on most deals, and
by instinct on the rest, so that it doesn't rest on the book's faults alone.
"""

import argparse

import numba
import numpy as np
from numpy.typing import NDArray
from tqdm import trange

from games.bots.bits import BIT, SPADES, WHOLE_PACK
from games.bots.engine import instinct
from games.bots.engine.instinct import Weights
from games.bots.engine.jit import Ints
from games.bots.engine.network import COLUMNS, VALUES, score
from games.bots.engine.play_outs import EAST_WEST, NORTH_SOUTH, next_card, ns_tricks_of
from games.bots.position import Position, after

Precise = NDArray[np.float32]

DEALS_IN_A_STEP = 200
LEARNING_RATE = 0.02
ENTROPY_BONUS = 0.02
SHARE_AGAINST_ITSELF = 0.25
SCALE = 256
"""Stored weights are whole numbers, so that their sums are the same on every processor."""
MAX_WEIGHT = np.iinfo(np.int16).max // instinct.FACTS
PACK = np.array(sorted(BIT.values()))


@numba.njit
def new_deal(aim: int) -> tuple[Ints, Position]:
    hands = np.random.permutation(PACK).reshape(4, 13).sum(axis=1)
    return hands, Position(SPADES if aim == 1 else 0, int(aim == 2), np.random.randint(4), 0, 0, 0, 0, 0, 0, 0, 0)


@numba.njit(fastmath=True)
def learn_from_choice(weights: Weights, gradient: Precise, deal: Ints, at: Position, by_instinct: int) -> None:
    hand = deal[at.seat] & ~at.played
    choices = instinct.choices(hand, at)
    cards = [card for card in PACK if card & choices]
    count = len(cards)
    if count == 1:
        return
    first_row, booked = instinct.first_row_of(hand, at), instinct.booked_choice(hand, at, choices)
    rows, scores, gains = np.empty((count, instinct.FACTS), np.int64), np.empty(count), np.empty(count)
    for index, card in enumerate(cards):
        facts = instinct.hand_facts(hand, at) + instinct.card_facts(hand, at, card, booked)
        for number, fact in enumerate(facts):
            rows[index, number] = first_row + number * VALUES + fact
        scores[index] = score(weights, first_row, facts) / SCALE
        tricks = ns_tricks_of(weights, deal, after(at, card), by_instinct)
        gains[index] = (-tricks if at.ducking else tricks) - ENTROPY_BONUS * scores[index]
    chances = np.exp(scores - scores.max())
    chances /= chances.sum()
    pulls = chances * (gains - (gains * chances).sum())
    for index in range(count):
        add_pull(weights, gradient, rows[index], pulls[index])


@numba.njit(fastmath=True)
def add_pull(weights: Weights, gradient: Precise, rows: Ints, pull: float) -> None:
    columns = np.zeros(COLUMNS, np.float32)
    for row in rows:
        for column in range(COLUMNS):
            columns[column] += weights[row, column]
    for column in range(COLUMNS):
        columns[column] = (columns[column] > 0) * (pull if column < COLUMNS // 2 else -pull)
    for row in rows:
        for column in range(COLUMNS):
            gradient[row, column] += columns[column]


@numba.njit
def gradient_of(weights: Weights, seed: int) -> Precise:
    np.random.seed(seed)
    gradient = np.zeros(weights.shape, np.float32)
    for number in range(instinct.AIMS * DEALS_IN_A_STEP):
        deal, at = new_deal(number % instinct.AIMS)
        by_instinct = NORTH_SOUTH | (EAST_WEST if np.random.random() < SHARE_AGAINST_ITSELF else 0)
        while at.played != WHOLE_PACK:
            if NORTH_SOUTH >> at.seat & 1:
                learn_from_choice(weights, gradient, deal, at, by_instinct)
            at = after(at, next_card(weights, deal, at, by_instinct))
    return gradient


@numba.njit
def tricks_gained_on_the_book(weights: Weights, aim: int, deals: int) -> float:
    np.random.seed(0)
    gained = 0
    for _ in range(deals):
        deal, at = new_deal(aim)
        margin = ns_tricks_of(weights, deal, at, NORTH_SOUTH) - ns_tricks_of(weights, deal, at, EAST_WEST)
        gained += -margin if at.ducking else margin
    return gained / deals / 2


def rounded(precise: Precise) -> Weights:
    return np.rint(precise * SCALE).clip(-MAX_WEIGHT, MAX_WEIGHT).astype(np.int16)


def train(steps: int) -> Weights:
    precise = np.random.default_rng(0).normal(0, 0.1, (instinct.ROWS, COLUMNS)).astype(np.float32)
    mean, square = np.zeros_like(precise), np.zeros_like(precise)
    for step in trange(1, steps + 1, disable=None):
        gradient = gradient_of(rounded(precise), step)
        mean += 0.1 * (gradient - mean)
        square += 0.005 * (gradient**2 - square)
        precise += LEARNING_RATE * (1 - step / steps) * mean / (np.sqrt(square / (1 - 0.995**step)) + 0.05)
    return rounded(precise * (square > 0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.train_instinct", description=__doc__)
    parser.add_argument("--steps", type=int, default=2000, help="default: 2000")
    numba.config.LOOP_VECTORIZE = True
    learned = train(parser.parse_args().steps)
    np.save(instinct.FILE, learned)
    for aim, name in enumerate(("without trumps", "with trumps", "in a pass hand")):
        print(f"{name}: {tricks_gained_on_the_book(learned, aim, 20_000):+.2f} tricks a hand on the book")
