"""The `expert` bot. It samples the hidden cards, tries each move on those deals, and takes the best scorer."""

from itertools import islice

import numpy as np
from msgspec.structs import replace

from games.bots import payoffs
from games.bots.bits import BIT, CARD, as_bits, highest_equal, suit_of
from games.bots.book import book_card, conventions
from games.bots.engine import instinct
from games.bots.engine.jit import Floats, Ints
from games.bots.engine.memo import UNKNOWN, new_memo
from games.bots.engine.play_outs import play_each_on
from games.bots.engine.solver import solve_each
from games.bots.evidence import Layouts, imagined_layouts
from games.bots.position import Position, after, opening, position_of, unseen
from games.bots.styles import says_grand
from games.rules.bidding import Bid, Call
from games.rules.cards import Card
from games.rules.knowledge import Knowledge
from games.rules.seats import POSITION
from games.rules.state import Move
from games.rules.terms import TurnKind
from games.rules.variants import VARIANTS

DEALS_IN_A_ROUND = 64
ROUNDS = 16
DOUBT = 2.5
"""Standard errors by which a card may trail and stay in the race."""
NEGLIGIBLE = 0.02
SOLVED_TRICKS = 5
SOLVER_NODES = 400_000
SOLVED_WEIGHT = 0.2
BOOK_PREFERENCE = 0.01
"""In points. Where the difference is noise, the book's card is the one that a partner can read."""
_WEIGHTS = np.load(instinct.FILE)


def choose(knowledge: Knowledge, seed: int, effort: float) -> Move:
    rounds = max(1, round(ROUNDS * min(effort, 1.0)))
    if knowledge.kind is TurnKind.BID:
        return _best_bid(knowledge, seed, rounds)
    at = position_of(knowledge)
    cards = _candidates(knowledge, as_bits(knowledge.my_cards), at)
    return CARD[cards[0] if len(cards) == 1 else _race(knowledge, at, np.array(cards), seed, rounds)]


def _race(knowledge: Knowledge, at: Position, cards: Ints, seed: int, rounds: int) -> int:
    """Finds the best card. After each round of sampled deals, it drops the cards that are clearly behind."""
    memo = new_memo(entries=1 << 13, nodes=SOLVER_NODES) if len(knowledge.my_cards) <= SOLVED_TRICKS else None
    scores = np.empty((len(cards), 0))
    booked = cards[0]
    for layouts in islice(imagined_layouts(knowledge, seed, DEALS_IN_A_ROUND), rounds):
        fresh = [_scores(knowledge, layouts, after(at, card), memo) for card in cards.tolist()]
        scores = np.hstack([scores, fresh])
        means = scores.mean(axis=1) + BOOK_PREFERENCE * (cards == booked)
        leader = means.argmax()
        doubt = DOUBT * (scores - scores[leader]).std(axis=1) / scores.shape[1] ** 0.5
        in_the_running = means + doubt > means[leader] + NEGLIGIBLE
        in_the_running[leader] = True
        best, cards, scores = int(cards[leader]), cards[in_the_running], scores[in_the_running]
        if len(cards) == 1:
            break
    return best


def _scores(knowledge: Knowledge, layouts: Layouts, at: Position, memo: Ints | None) -> Floats:
    ns_tricks = _played_out(layouts, at)
    scores = payoffs.payoffs(knowledge, knowledge.contract, layouts.deals, ns_tricks)
    if memo is not None:
        solve_each(memo, layouts.deals, at, ns_tricks)
        solved = payoffs.payoffs(knowledge, knowledge.contract, layouts.deals, ns_tricks)
        scores += SOLVED_WEIGHT * (solved - scores) * (ns_tricks != UNKNOWN)
    return scores


def _candidates(knowledge: Knowledge, hand: int, at: Position) -> list[int]:
    """Returns the cards to try: the book's card first, then one from each other run of equal cards."""
    others = unseen(hand, at) | at.best
    by_run: dict[int, int] = {}
    booked = book_card(hand, at)
    for card in (booked, *(BIT[move] for move in knowledge.legal_moves if isinstance(move, Card))):
        suit, chosen = suit_of(card), conventions.readable(hand, at, card)
        by_run.setdefault(highest_equal(chosen, hand & suit, others & suit), booked if card == booked else chosen)
    return list(by_run.values())


def _played_out(layouts: Layouts, at: Position) -> Ints:
    """Returns north-south's tricks with each layout."""
    ns_tricks = np.empty(len(layouts.deals), np.int64)
    play_each_on(_WEIGHTS, layouts.deals, layouts.players, at, ns_tricks)
    return ns_tricks


def _best_bid(knowledge: Knowledge, seed: int, rounds: int) -> Move:
    # A secret bid matters only if all before it are passes, which is how open bidding gets this far too.
    first = VARIANTS[knowledge.variant].first_to_move(knowledge.dealer)
    earlier = (POSITION[knowledge.seat] - POSITION[first]) % len(POSITION)
    passes = tuple(Call(first.after(steps), Bid.PASS) for steps in range(earlier))
    layouts = next(imagined_layouts(replace(knowledge, bids=passes), seed, rounds * DEALS_IN_A_ROUND))
    bids = [bid for bid in Bid if bid in knowledge.legal_moves]
    return max(bids, key=lambda bid: _worth_of_bids(knowledge, layouts, (*passes, Call(knowledge.seat, bid))))


def _worth_of_bids(knowledge: Knowledge, layouts: Layouts, bids: tuple[Call, ...]) -> float:
    """Returns the total payoff of these bids over these layouts, where each later seat bids in its own style."""
    if contract := VARIANTS[knowledge.variant].contract(bids):
        ns_tricks = _played_out(layouts, opening(knowledge.trump, contract.bid, contract.leader))
        return float(payoffs.payoffs(knowledge, contract, layouts.deals, ns_tricks).sum())
    seat = bids[-1].seat.left
    hands, players = (each[:, POSITION[seat]].tolist() for each in layouts)
    grand = np.array(list(map(says_grand, hands, players)), bool)
    if_grand = _worth_of_bids(knowledge, layouts.where(grand), (*bids, Call(seat, Bid.GRAND)))
    return if_grand + _worth_of_bids(knowledge, layouts.where(~grand), (*bids, Call(seat, Bid.PASS)))


# Names from release 1.0.
USUAL_LEADS_UNTIL, TRICK_VALUE = conventions.USUAL_LEADS_UNTIL, payoffs.TRICK_VALUE
