"""What both trainings use: seeded deals, players in any style, and Adam's steps on a network's weights."""

from collections.abc import Callable

import numba
import numpy as np
from numpy.typing import NDArray
from tqdm import trange

from games.bots.bits import BIT, SPADES
from games.bots.engine.instinct import Weights
from games.bots.engine.jit import Floats, Ints
from games.bots.engine.network import COLUMNS, SCALE, VALUES
from games.bots.position import Position
from games.bots.styles.traits import HABIT_BITS, STYLE_BITS

Precise = NDArray[np.float32]

HALVES = -1
PACK = np.array(sorted(BIT.values()))


@numba.njit
def new_deal(aim: int) -> tuple[Ints, Position]:
    hands = np.random.permutation(PACK).reshape(4, 13).sum(axis=1)
    return hands, Position(SPADES if aim == 1 else 0, int(aim == 2), np.random.randint(4), 0, 0, 0, 0, 0, 0, 0, 0)


@numba.njit
def new_player(style: int) -> int:
    return style + (np.random.randint(1 << HABIT_BITS) << STYLE_BITS)


@numba.njit
def any_card(cards: int) -> int:
    for _ in range(np.random.randint(cards.bit_count())):
        cards &= cards - 1
    return cards & -cards


@numba.njit
def softmax(scores: Floats) -> Floats:
    chances = np.exp(scores - scores.max())
    return chances / chances.sum()


@numba.njit
def note_rows(rows: Ints, first_row: int, facts: tuple[int, ...]) -> None:
    for number, fact in enumerate(facts):
        rows[number] = first_row + number * VALUES + fact


@numba.njit(fastmath=True)
def add_pull(weights: Weights, gradient: Precise, rows: Ints, output: int, pull: float) -> None:
    """Adds to `gradient` the change of weights that would raise the score of these rows, times `pull`.

    `output` is the row that weighs the hidden layer, or `HALVES`.
    """
    if abs(pull) < 1e-3:
        return
    columns = np.zeros(COLUMNS, np.float32)
    for row in rows:
        for column in range(COLUMNS):
            columns[column] += weights[row, column]
    if output == HALVES:
        for column in range(COLUMNS):
            columns[column] = (columns[column] > 0) * (pull if column < COLUMNS // 2 else -pull)
    else:
        for column in range(COLUMNS):
            gradient[output, column] += pull * max(columns[column], 0) / SCALE
            columns[column] = (columns[column] > 0) * pull * weights[output, column] / SCALE
    for row in rows:
        for column in range(COLUMNS):
            gradient[row, column] += columns[column]


def train(gradient_of: Callable[[Weights, int], Precise], rows: int, facts: int, steps: int, rate: float) -> Weights:
    """`gradient_of` takes the weights and a seed."""
    most = np.iinfo(np.int16).max // facts

    def rounded(precise: Precise) -> Weights:
        return np.rint(precise * SCALE).clip(-most, most).astype(np.int16)

    precise = np.random.default_rng(0).normal(0, 0.06, (rows, COLUMNS)).astype(np.float32)
    mean, square = np.zeros_like(precise), np.zeros_like(precise)
    for step in trange(1, steps + 1, disable=None):
        gradient = gradient_of(rounded(precise), step)
        mean += 0.1 * (gradient - mean)
        square += 0.005 * (gradient**2 - square)
        precise += rate * (1 - step / steps) * mean / (np.sqrt(square / (1 - 0.995**step)) + 0.05)
    return rounded(precise * (square > 0))
