"""The expert tells who it plays with, and what they hold, from their plays."""

from random import Random

import numba
import numpy as np
import pytest

from games.bots import evidence
from games.bots.arena.hands import GAMES, states
from games.bots.bits import BIT, CARD, as_bits, suit_of
from games.bots.book import book_card
from games.bots.engine import reading
from games.bots.engine.network import COLUMNS, SCALE, VALUES
from games.bots.engine.sampling import READING
from games.bots.position import after, opening_of, playable, plays_of, position_of
from games.bots.styles import says_grand, styled_card
from games.bots.styles.traits import BOOK, CASHER, HABIT_BITS, STYLE_BITS, STYLES, style_of
from games.rules.bidding import Bid
from games.rules.knowledge import knowledge_of_mover
from games.rules.seats import POSITION, Team
from games.rules.terms import TurnKind
from tests.support.bots import hand_states


def styled(player):
    def choose(seen, seed):
        hand = as_bits(seen.my_cards)
        if seen.kind is TurnKind.BID:
            return Bid.GRAND if says_grand(hand, player) else Bid.PASS
        return CARD[styled_card(hand, position_of(seen), player)]

    return choose


def styled_states(game, number, style):
    player = styled(style + (Random(number).getrandbits(HABIT_BITS) << STYLE_BITS))
    return list(states(GAMES[game], f"styles {number}", dict.fromkeys(Team, player)))


@pytest.mark.parametrize("game", GAMES)
def test_every_style_plays_legal_cards(game):
    for number in range(24):
        assert styled_states(game, number, CASHER + number % 8)[-1].results[0].tricks.total == 13


def test_the_weights_fit_the_facts_and_no_sum_of_them_overflows():
    assert (READING.shape, READING.dtype) == ((reading.ROWS, COLUMNS), np.int16)
    networks = np.abs(READING.astype(np.int64)).reshape(-1, reading.ROWS_IN_A_NETWORK, COLUMNS)
    hidden = networks[:, :-STYLES].reshape(-1, reading.FACTS, VALUES, COLUMNS).max(axis=2).sum(axis=1)
    assert hidden.max() <= np.iinfo(np.int16).max
    assert (networks[:, -STYLES:] * hidden[:, None]).sum(axis=2).max() <= np.iinfo(np.int32).max


def chances_by_numpy(hand, at, played):
    odds = {}
    for card in (card for card in CARD if card & playable(hand, at)):
        holding, first = hand & suit_of(card), reading.first_row_of(at, suit_of(card))
        facts = reading.holding_facts(holding, at) + reading.card_facts(holding, at, card, book_card(holding, at))
        assert len(facts) == reading.FACTS and all(0 <= fact < VALUES for fact in facts)  # Nothing checks bounds.
        hidden = READING[first + VALUES * np.arange(reading.FACTS) + facts].sum(axis=0).clip(0)
        odds[card] = np.exp(np.floor(8 * (READING[first + VALUES * reading.FACTS :][:STYLES] @ hidden) / SCALE**2) / 8)
    return odds[played] / sum(odds.values())


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_notes_on_holdings_give_the_product_of_the_chances_of_each_play(game, read_hand):
    for number in range(6):
        played = hand_states(game, f"notes {number}")
        seen, first = knowledge_of_mover(played[-9]), played[0].hand
        dealt = [as_bits(first.held[seat]) for seat in POSITION]
        expected, at = np.ones((4, STYLES)), opening_of(seen)
        for play in plays_of(seen):
            expected[at.seat] *= chances_by_numpy(dealt[at.seat] & ~at.played, at, BIT[play.card])
            at = after(at, BIT[play.card])
        rows, chances = evidence._evidence(seen), np.empty(4 * STYLES)
        notes = reading.new_notes(READING, rows)
        for seat in [0, 1, 2, 3] * 2:  # The second time is from the notes.
            read_hand(notes, rows, seat, dealt[seat], chances, seat * STYLES)
        assert np.log(chances) == pytest.approx(np.log(expected).ravel(), abs=1e-6)


@pytest.fixture(scope="module")
def read_hand():
    return numba.njit(reading.read_hand)


def test_half_a_hand_tells_the_book_from_a_stranger():
    def taken_for_the_book(state):
        seen = knowledge_of_mover(state)
        players = next(evidence.imagined_layouts(seen, seed=1, batch=64)).players
        return np.mean(style_of(players[:, POSITION[seen.seat.left]]) == BOOK)

    clubs = [taken_for_the_book(hand_states("classic", f"who {number}", "club")[32]) for number in range(16)]
    strangers = [taken_for_the_book(styled_states("classic", number, CASHER + number % 8)[32]) for number in range(16)]
    assert np.mean(clubs) > 0.55 and np.mean(strangers) < 0.25
