"""Learns the expert's instinct, by a policy gradient.

Players of every style sit at the table, instinct among them. At each choice of a seat that plays by instinct, every
card is played out, and the weights move toward the cards that did best.
"""

import numba
import numpy as np

from benchmarks.training.common import (
    HALVES,
    PACK,
    Precise,
    add_pull,
    any_card,
    new_deal,
    new_player,
    note_rows,
    softmax,
)
from games.bots.bits import WHOLE_PACK
from games.bots.engine import instinct
from games.bots.engine.instinct import Weights
from games.bots.engine.jit import Ints
from games.bots.engine.network import SCALE, score
from games.bots.engine.play_outs import card_of, played_on
from games.bots.position import Position, after, playable
from games.bots.styles.traits import BOOK, CASHER, INSTINCT, STYLES, style_of

DEALS_IN_A_STEP = 400
RATE = 0.006
ENTROPY_BONUS = 0.1
SHARE_WITH_ITSELF, SHARE_AGAINST_ITSELF, SHARE_OF_THE_BOOK = 0.7, 0.12, 0.25
LAPSES = 0.02


@numba.njit
def new_players() -> Ints:
    players = np.full(4, INSTINCT)
    for seat, share in ((1, SHARE_AGAINST_ITSELF), (2, SHARE_WITH_ITSELF)):
        if np.random.random() > share:
            is_bookish = np.random.random() < SHARE_OF_THE_BOOK
            players[seat] = BOOK if is_bookish else new_player(np.random.randint(CASHER, STYLES))
    players[3] = players[1]
    return players


@numba.njit(fastmath=True)
def learn_from_choice(weights: Weights, gradient: Precise, deal: Ints, players: Ints, at: Position) -> None:
    hand = deal[at.seat] & ~at.played
    choices = instinct.choices(hand, at)
    count = choices.bit_count()
    if count == 1:
        return
    first_row, booked = instinct.first_row_of(hand, at), instinct.booked_choice(hand, at, choices)
    rows, scores, gains = np.empty((count, instinct.FACTS), np.int64), np.empty(count), np.empty(count)
    cards = PACK[PACK & choices != 0]
    for index, card in enumerate(cards):
        facts = instinct.hand_facts(hand, at) + instinct.card_facts(hand, at, card, booked)
        note_rows(rows[index], first_row, facts)
        scores[index] = score(weights, first_row, facts) / SCALE
        tricks = played_on(weights, deal, players, after(at, card))
        gains[index] = (-tricks if at.ducking != at.seat & 1 else tricks) - ENTROPY_BONUS * scores[index]
    chances = softmax(scores)
    expected = (gains * chances).sum()
    for index in range(count):
        add_pull(weights, gradient, rows[index], HALVES, chances[index] * (gains[index] - expected))


@numba.njit
def gradient_of(weights: Weights, seed: int) -> Precise:
    np.random.seed(seed)
    gradient = np.zeros(weights.shape, np.float32)
    for aim in (0, 1, 1, 2):  # Trumps take the most learning.
        for _ in range(DEALS_IN_A_STEP // 2):
            (deal, at), players = new_deal(aim), new_players()
            while at.played != WHOLE_PACK:
                hand, player = deal[at.seat] & ~at.played, players[at.seat]
                if style_of(player) == INSTINCT:
                    learn_from_choice(weights, gradient, deal, players, at)
                lapses = np.random.random() < LAPSES
                at = after(at, any_card(playable(hand, at)) if lapses else card_of(weights, hand, at, player))
    return gradient


@numba.njit
def tricks_gained(weights: Weights, player: int, style: int, aim: int, deals: int) -> float:
    """What a pair of one player takes above an even share, from pairs of a style, over duplicate deals."""
    np.random.seed(0)
    gained = 0
    for _ in range(deals):
        (deal, at), other = new_deal(aim), new_player(style)
        margin = played_on(weights, deal, np.array([player, other, player, other]), at)
        margin -= played_on(weights, deal, np.array([other, player, other, player]), at)
        gained += -margin if at.ducking else margin
    return gained / deals / 2
