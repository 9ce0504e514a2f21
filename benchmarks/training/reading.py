"""Learns to read plays: from hands played in every style, it predicts each card from what `reading` may look at."""

import numba
import numpy as np

from benchmarks.training.common import PACK, Precise, add_pull, any_card, new_deal, new_player, note_rows, softmax
from games.bots.bits import WHOLE_PACK, suit_of
from games.bots.book import book_card
from games.bots.book.conventions import readable
from games.bots.engine import reading
from games.bots.engine.instinct import AIMS, Weights
from games.bots.engine.network import SCALE, VALUES, score_by_style
from games.bots.engine.play_outs import card_of
from games.bots.position import Position, after, playable
from games.bots.styles.traits import BOOK, INSTINCT, STYLES, style_of

DEALS_IN_A_STEP = 200
RATE = 0.01
LAPSES, BOOKS_LAPSES = 0.06, 0.01
"""How often any card is played. Lapses stand for all that a real player does and these styles don't."""
EXPERT_KEEPS_TO_THE_BOOK = 0.3
ANCHOR = 0.01
"""Only differences of score matter. This keeps the scores near 0, inside the table that turns them into odds."""


@numba.njit
def card_played(instinct: Weights, hand: int, at: Position, player: int) -> int:
    style = style_of(player)
    if np.random.random() < (BOOKS_LAPSES if style == BOOK else LAPSES):
        card = any_card(playable(hand, at))
    elif style == INSTINCT and np.random.random() < EXPERT_KEEPS_TO_THE_BOOK:
        return book_card(hand, at)
    else:
        card = card_of(instinct, hand, at, player)
    return readable(hand, at, card) if style == INSTINCT and np.random.random() > LAPSES else card


@numba.njit(fastmath=True)
def learn_from_play(weights: Weights, gradient: Precise, hand: int, at: Position, style: int, played: int) -> None:
    cards = PACK[PACK & playable(hand, at) != 0]
    if len(cards) == 1:
        return
    first_row = reading.first_row_of(at, suit_of(played))
    rows, scores = np.empty((len(cards), reading.FACTS), np.int64), np.empty(len(cards))
    for index, card in enumerate(cards):
        holding = hand & suit_of(card)
        facts = reading.holding_facts(holding, at) + reading.card_facts(holding, at, card, book_card(holding, at))
        note_rows(rows[index], first_row, facts)
        scores[index] = score_by_style(weights, first_row, facts)[style] / SCALE**2
    chances, output = softmax(scores), first_row + reading.FACTS * VALUES + style
    excess = 1 + ANCHOR * scores.max()
    for index, card in enumerate(cards):
        add_pull(weights, gradient, rows[index], output, (card == played) - excess * chances[index])


@numba.njit
def gradient_of(instinct: Weights, weights: Weights, seed: int) -> Precise:
    np.random.seed(seed)
    gradient = np.zeros(weights.shape, np.float32)
    for number in range(DEALS_IN_A_STEP):
        deal, at = new_deal(number % AIMS)
        # The book and instinct have no twins, so they are drawn more often.
        players = [new_player(np.random.randint(STYLES) if seat else (BOOK, INSTINCT)[number % 2]) for seat in range(4)]
        while at.played != WHOLE_PACK:
            hand, style = deal[at.seat] & ~at.played, style_of(players[at.seat])
            card = card_played(instinct, hand, at, players[at.seat])
            learn_from_play(weights, gradient, hand, at, style, card)
            at = after(at, card)
    return gradient
