"""The expert plays to the score and to the house rules."""

import numpy as np
import pytest
from msgspec.structs import replace

from games.bots import choose_move
from games.bots.bits import BIT
from games.bots.payoffs import payoffs
from games.rules.bidding import Bid, Call
from games.rules.cards import Card, Trump
from games.rules.knowledge import knowledge_of_mover
from games.rules.options import Bidding, Rules
from games.rules.seats import Seat, Tally
from games.rules.terms import BotLevel
from tests.support.bots import hand_states


def worth_by_tricks(score, held=(), **rules):
    """For north, who was dealt these trumps."""
    seen = knowledge_of_mover(hand_states("classic", "payoffs")[0])
    seen = replace(seen, seat=Seat.N, trump=Trump.S, rules=Rules(**rules), score=Tally(*score))
    deals = np.tile([sum(BIT[Card(card)] for card in held), 0, 0, 0], (14, 1))
    return payoffs(seen, None, deals, np.arange(14))


def test_a_single_hand_is_played_for_its_points():
    points = np.array([-7, -6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 7])
    assert worth_by_tricks((0, 0), hands=1) == pytest.approx(points + 0.05 * (np.arange(14) - 6.5))


@pytest.mark.parametrize("rubber", [False, True])
def test_at_four_all_the_odd_trick_matters_far_more_than_any_other(rubber):
    steps = np.diff(worth_by_tricks((4, 4), target=5, rubber=rubber))
    assert steps.min() > 0 and steps[6] > 10 * np.delete(steps, 6).max()


def test_the_trick_that_saves_the_game_matters_more_than_the_next_one_lost():
    steps = np.diff(worth_by_tricks((0, 2), target=5))
    assert steps[4] > 2 * steps[3]


def test_honours_bring_the_game_nearer():
    def tricks_that_win(held):
        return int(np.flatnonzero(np.diff(worth_by_tricks((0, 0), held, target=5, honours=True)) > 0.26).max()) + 1

    assert tricks_that_win(["SA", "SK"]) == 11
    assert tricks_that_win(["SA", "SK", "SQ"]) == 9


def first_bidders(count):
    return [knowledge_of_mover(hand_states("norwegian", f"bold {number}")[0]) for number in range(count)]


def bids_of(seats):
    return [choose_move(BotLevel.EXPERT, seen, seed=1, effort=0.2) for seen in seats]


def test_it_bids_grand_more_often_where_failing_costs_less():
    def grands(**rules):
        return bids_of(replace(seen, rules=Rules(**rules)) for seen in seats).count(Bid.GRAND)

    seats = first_bidders(60)
    assert grands(hands=1, failed_grand=1) > grands(hands=1, failed_grand=2)


def test_a_secret_bid_is_chosen_as_if_all_before_it_were_passes():
    last = [replace(seen, dealer=seen.seat) for seen in first_bidders(12)]
    in_secret = bids_of(replace(seen, rules=Rules(hands=1, bidding=Bidding.SECRET)) for seen in last)
    in_the_open = (replace(seen, bids=tuple(Call(seen.seat.after(n), Bid.PASS) for n in (1, 2, 3))) for seen in last)
    assert in_secret == bids_of(in_the_open) and set(in_secret) == set(Bid)
