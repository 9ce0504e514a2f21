"""The `expert` bot. It samples the hidden cards, tries each move on those deals, and takes the best scorer."""

from itertools import islice

import numpy as np

from games.bots.bits import BIT, CARD, TWOS, as_bits, highest_equal, lowest_equal, suit_of
from games.bots.book import book_card
from games.bots.book.leading import usual_lead
from games.bots.engine import instinct
from games.bots.engine.jit import Floats, Ints
from games.bots.engine.memo import UNKNOWN, new_memo
from games.bots.engine.play_outs import EAST_WEST, NORTH_SOUTH, bid_grand, play_out
from games.bots.engine.solver import solve_each
from games.bots.evidence import imagined_deals
from games.bots.position import Position, after, opening, position_of, unseen
from games.rules.bidding import Bid, Call, Contract
from games.rules.cards import Card
from games.rules.knowledge import Knowledge
from games.rules.seats import POSITION, Tally, Team
from games.rules.state import Move
from games.rules.terms import TurnKind
from games.rules.tricks import TRICKS_IN_A_HAND
from games.rules.variants import VARIANTS

DEALS_IN_A_ROUND = 64
ROUNDS = 16
DOUBT = 2.5
"""Standard errors by which a card may trail and stay in the race."""
NEGLIGIBLE = 0.02
SOLVED_TRICKS = 5
SOLVER_NODES = 400_000
SOLVED_WEIGHT = 0.2
USUAL_LEADS_UNTIL = 7
"""While more tricks than this are left, the first suit that it opens gets the card that convention names."""
BOOK_PREFERENCE = 0.01
"""In points. Where the difference is noise, the book's card is the one that a partner can read."""
TRICK_VALUE = 0.05
_WEIGHTS = np.load(instinct.FILE)


def choose(knowledge: Knowledge, seed: int, effort: float) -> Move:
    rounds = max(1, round(ROUNDS * min(effort, 1.0)))
    if knowledge.kind is TurnKind.BID:
        deals = next(imagined_deals(knowledge, seed, rounds * DEALS_IN_A_ROUND))
        return max(Bid, key=lambda bid: _worth_of_bids(knowledge, deals, (*knowledge.bids, Call(knowledge.seat, bid))))
    at = position_of(knowledge)
    cards = _candidates(knowledge, as_bits(knowledge.my_cards), at)
    return CARD[cards[0] if len(cards) == 1 else _race(knowledge, at, np.array(cards), seed, rounds)]


def _race(knowledge: Knowledge, at: Position, cards: Ints, seed: int, rounds: int) -> int:
    """Finds the best card. After each round of sampled deals, it drops the cards that are clearly behind."""
    payoffs = _payoffs(knowledge, knowledge.contract)
    memo = new_memo(entries=1 << 13, nodes=SOLVER_NODES) if len(knowledge.my_cards) <= SOLVED_TRICKS else None
    scores = np.empty((len(cards), 0))
    booked = cards[0]
    for deals in islice(imagined_deals(knowledge, seed, DEALS_IN_A_ROUND), rounds):
        fresh = [_scores(deals, after(at, card), knowledge.seat.team, payoffs, memo) for card in cards.tolist()]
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


def _scores(deals: Ints, at: Position, team: Team, payoffs: Floats, memo: Ints | None) -> Floats:
    ns_tricks = _played_out(deals, at, team)
    scores = payoffs[ns_tricks]
    if memo is not None:
        solve_each(memo, deals, at, ns_tricks)
        scores += SOLVED_WEIGHT * (payoffs[ns_tricks] - scores) * (ns_tricks != UNKNOWN)
    return scores


def _candidates(knowledge: Knowledge, hand: int, at: Position) -> list[int]:
    """Returns the cards to try: the book's card first, then one from each other run of equal cards."""
    others = unseen(hand, at) | at.best
    by_run: dict[int, int] = {}
    booked = book_card(hand, at)
    for card in (booked, *(BIT[move] for move in knowledge.legal_moves if isinstance(move, Card))):
        suit = suit_of(card)
        mine, out = hand & suit, others & suit
        if at.on_table or at.ducking:
            chosen = lowest_equal(card, mine, out)
        elif at.opened & (suit | TWOS << at.seat) or hand.bit_count() <= USUAL_LEADS_UNTIL:
            chosen = highest_equal(card, mine, out)
        else:
            chosen = usual_lead(hand, suit, at)
        by_run.setdefault(highest_equal(chosen, mine, out), booked if card == booked else chosen)
    return list(by_run.values())


def _payoffs(knowledge: Knowledge, contract: Contract | None) -> Floats:
    """The worth to this seat of each count of north-south's tricks."""
    variant, team = VARIANTS[knowledge.variant], knowledge.seat.team
    trick_value = -TRICK_VALUE if contract and contract.bid is Bid.PASS else TRICK_VALUE
    payoffs = []
    for ns in range(TRICKS_IN_A_HAND + 1):
        tricks = Tally(ns, TRICKS_IN_A_HAND - ns)
        points = variant.points(knowledge.rules, contract, tricks)
        payoffs.append(points[team] - points[team.other] + trick_value * (tricks[team] - tricks[team.other]) / 2)
    return np.array(payoffs)


def _played_out(deals: Ints, at: Position, team: Team) -> Ints:
    """Plays each deal out, `team` by instinct and the others by the book. Returns north-south's tricks."""
    ns_tricks = np.empty(len(deals), np.int64)
    play_out(_WEIGHTS, deals, at, NORTH_SOUTH if team is Team.NS else EAST_WEST, ns_tricks)
    return ns_tricks


def _worth_of_bids(knowledge: Knowledge, deals: Ints, bids: tuple[Call, ...]) -> float:
    """Returns the total payoff of these bids over these deals, where later seats bid by the book."""
    if contract := VARIANTS[knowledge.variant].contract(bids):
        at = opening(knowledge.trump, contract.bid, contract.leader)
        return float(_payoffs(knowledge, contract)[_played_out(deals, at, knowledge.seat.team)].sum())
    seat = bids[-1].seat.left
    grand = np.empty(len(deals), np.int64)
    bid_grand(deals, POSITION[seat], grand)
    return _worth_of_bids(knowledge, deals[grand == 1], (*bids, Call(seat, Bid.GRAND))) + _worth_of_bids(
        knowledge, deals[grand == 0], (*bids, Call(seat, Bid.PASS))
    )
