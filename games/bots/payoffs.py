"""What each result of a hand is worth to the expert: points, and what they do to its chance of winning the game."""

from functools import lru_cache
from statistics import NormalDist

import numpy as np
from msgspec import Struct

from games.bots.bits import as_bits
from games.bots.engine.jit import Floats, Ints
from games.rules.bidding import Bid, Contract
from games.rules.cards import PACK, Hands, Trump
from games.rules.knowledge import Knowledge
from games.rules.options import Rules
from games.rules.seats import Tally, Team
from games.rules.tricks import TRICKS_IN_A_HAND
from games.rules.variants import VARIANTS, VariantName

TRICK_VALUE = 0.05
"""In points. It keeps the play sensible once the score can no longer change."""
WINNING_TO_A_TARGET, WINNING_OVER_HANDS = 0.8, 0.5
"""The share of a payoff that is about winning. Where hands are counted, a tournament may rank by points."""
SWING_OF_A_HAND = 2.4
"""The standard deviation of one hand's margin. A hand brings the teams about two points nearer to a target."""
_NORMAL = NormalDist()


class _Stakes(Struct, frozen=True):
    variant: VariantName
    rules: Rules
    trump: Trump
    contract: Contract | None
    team: Team
    hand_number: int
    score: Tally
    games: Tally


def payoffs(knowledge: Knowledge, contract: Contract | None, deals: Ints, ns_tricks: Ints) -> Floats:
    """Returns the worth, in about points, of north-south taking so many tricks with each of these deals."""
    k = knowledge
    honours, table = _table(
        _Stakes(k.variant, k.rules, k.trump, contract, k.seat.team, k.hand_number, k.score, k.games)
    )
    return np.asarray(table[np.bitwise_count((deals[:, 0] | deals[:, 2]) & honours), ns_tricks])


@lru_cache(256)
def _table(stakes: _Stakes) -> tuple[int, Floats]:
    """Returns the cards that score for being held, and the payoffs by how many of them and of the tricks are NS's."""
    held_by = VARIANTS[stakes.variant].honours_held
    honours = [card for card in PACK if held_by(stakes.rules, stakes.trump, Hands((card,), (), (), ())).ns]
    results = Tally.splits(TRICKS_IN_A_HAND)
    table = [[_payoff(stakes, held, tricks) for tricks in results] for held in Tally.splits(len(honours))]
    return as_bits(honours), np.array(table)


def _payoff(stakes: _Stakes, honours_held: Tally, tricks: Tally) -> float:
    rules, contract, team = stakes.rules, stakes.contract, stakes.team
    points = VARIANTS[stakes.variant].score_hand(rules, contract, tricks, honours_held, stakes.score).points
    trick_value = -TRICK_VALUE if contract and contract.bid is Bid.PASS else TRICK_VALUE
    share = WINNING_TO_A_TARGET if rules.target else WINNING_OVER_HANDS if (rules.hands or 1) > 1 else 0
    # Scaled so that one point is worth about one while the game is even.
    scale = _swing(rules, stakes.hand_number - 1, stakes.score) / _NORMAL.pdf(0)
    winning = scale * _chance_of_winning(stakes, stakes.score + points)
    return share * winning + (1 - share) * _lead(points, team) + trick_value * _lead(tricks, team) / 2


def _chance_of_winning(stakes: _Stakes, score: Tally) -> float:
    standing = VARIANTS[stakes.variant].standing(stakes.rules, stakes.hand_number, score, stakes.games)
    if standing.is_over or standing.game_won_by:
        return 0.5 if score.leader is None else float(score.leader is stakes.team)
    return _NORMAL.cdf(_lead(score, stakes.team) / _swing(stakes.rules, stakes.hand_number, score))


def _swing(rules: Rules, hands_played: int, score: Tally) -> float:
    """Estimates the standard deviation of the margin over the rest of the game."""
    hands_left = rules.target - score.total / 2 if rules.target else (rules.hands or 1) - hands_played
    return float(SWING_OF_A_HAND * max(1, hands_left) ** 0.5)


def _lead(tally: Tally, team: Team) -> int:
    return tally[team] - tally[team.other]
