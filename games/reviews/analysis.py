"""Solve a scored hand before each of its plays. Importing this loads the compiled solver."""

from itertools import accumulate

import numpy as np

from games.bots.bits import BIT, as_bits
from games.bots.engine.memo import UNKNOWN, new_memo
from games.bots.engine.solver import solve_each
from games.bots.position import Position, after, opening, playable
from games.reviews.views import HandReview, Mistake, ReviewStatus
from games.rules.scored_hands import ScoredHand
from games.rules.seats import SEATS, Tally
from games.rules.tricks import TRICKS_IN_A_HAND

MAX_NODES = 100_000_000
_MEMO_ENTRIES = 1 << 19


class _OutOfBudget(Exception):
    pass


def analyse(hand: ScoredHand, max_nodes: int = MAX_NODES) -> HandReview:
    """Finds a hand's mistakes. It works backwards, so that only the first tricks are lost if the budget runs out."""
    analysis, mistakes = _Analysis(hand, max_nodes), list[Mistake]()
    from_trick, ns_tricks = TRICKS_IN_A_HAND, hand.tricks.ns
    while from_trick > 1:
        try:
            ns_tricks, found = analysis.of_trick(from_trick - 1, ns_tricks)
        except _OutOfBudget:
            break
        from_trick, mistakes = from_trick - 1, found + mistakes
    best_tricks = Tally(ns_tricks, TRICKS_IN_A_HAND - ns_tricks)
    return HandReview(hand.number, ReviewStatus.READY, from_trick, best_tricks, mistakes)


class _Analysis:
    def __init__(self, hand: ScoredHand, max_nodes: int) -> None:
        self._hand, self._memo = hand, new_memo(_MEMO_ENTRIES, max_nodes)
        self._deal = np.array([[as_bits(hand.cards[seat]) for seat in SEATS]], np.int64)
        start = opening(hand.trump, hand.contract, hand.plays[0].seat)
        self._positions = list(accumulate((BIT[play.card] for play in hand.plays), after, initial=start))

    def of_trick(self, trick: int, ns_tricks: int) -> tuple[int, list[Mistake]]:
        """Takes north-south's best total after a trick. Returns that before it, and the trick's mistakes."""
        mistakes: list[Mistake] = []
        for index in reversed(range(len(SEATS) * (trick - 1), len(SEATS) * trick)):
            at, play = self._positions[index], self._hand.plays[index]
            best = self._solve(at, ns_tricks)
            if best != ns_tricks:
                dealt = self._hand.cards[play.seat]
                legal = playable(as_bits(dealt) & ~at.played, at)
                better = [
                    card for card in dealt if BIT[card] & legal and self._solve(after(at, BIT[card]), best) == best
                ]
                mistakes.insert(0, Mistake(index, trick, play.seat, play.card, abs(best - ns_tricks), better))
            ns_tricks = best
        return ns_tricks, mistakes

    def _solve(self, at: Position, guess: int) -> int:
        ns_tricks = np.array([guess], np.int64)
        solve_each(self._memo, self._deal, at, ns_tricks)
        if ns_tricks[0] == UNKNOWN:
            raise _OutOfBudget
        return int(ns_tricks[0])
