"""The double-dummy solver: exact play with all cards known, with or without trumps, to win tricks or to lose them."""

from typing import NamedTuple

from games.bots.bits import WHOLE_PACK, highest, lowest, suit_of
from games.bots.engine.jit import DEALS, HANDS, INT, INTS, POSITION, VOID, Ints, entry, inner, integers
from games.bots.engine.memo import BEST_LEADS, NODES_LEFT, REACHED, UNKNOWN, recall, remember, suit_lengths
from games.bots.engine.ordering import first_lead, first_reply
from games.bots.engine.ranks import Hands, close_gaps, reopen_gaps
from games.bots.engine.sure_tricks import count_sure_tricks
from games.bots.position import Position, beating


class Trick(NamedTuple):
    on_table: int
    led: int
    best: int
    winner: int
    """Counted in seats to the mover's left."""
    cards: int


_NO_TRICK = Trick(0, 0, 0, 0, 0)


@inner
def _turned(hands: Hands, steps: int) -> Hands:
    return hands[steps & 3], hands[(steps + 1) & 3], hands[(steps + 2) & 3], hands[(steps + 3) & 3]


@inner
def _rank_that_won(best: int, trick: int, winners_hand: int) -> int:
    """The cards whose rank decided a trick. The winner stood for the cards in sequence below it too."""
    suit = suit_of(best)
    if trick & suit == best:
        return 0
    while winners_hand & (best >> 1):
        best >>= 1
    return suit & -best


@entry(INT(INTS, HANDS, INT, INT, INT, integers(Trick)))
def _reaches(memo: Ints, hands: Hands, trumps: int, ducking: int, need: int, trick: Trick) -> int:
    """The verdict on whether the mover's side can win (ducking: lose) `need` of the tricks left, which is 1 or more.

    It gives UNKNOWN when the memo's nodes are spent.
    """
    me, left, partner, right = hands
    on_table, led, best, winner, _ = trick
    tricks_left = me.bit_count()
    lengths = 0
    if on_table == 0:
        verdict = UNKNOWN if ducking else count_sure_tricks(hands, trumps, need)
        if verdict != UNKNOWN:
            return verdict
        lengths = suit_lengths(me) | suit_lengths(left) << 4 | suit_lengths(partner) << 8 | suit_lengths(right) << 12
        verdict = recall(memo, lengths, left | right, partner | right, need)
        if verdict != UNKNOWN:
            return verdict
    memo[NODES_LEFT] -= 1
    if memo[NODES_LEFT] < 0:
        return UNKNOWN

    legal = me & led or me
    untried = legal & ~(legal >> 1)
    verdict = 0
    while untried:
        if untried == lowest(untried):
            card = untried
        elif on_table == 0:
            card = first_lead(untried, hands, trumps, ducking, memo[BEST_LEADS + tricks_left])
        else:
            card = first_reply(untried, hands, trumps, ducking, on_table, led, best, winner)
        takes_over = on_table == 0 or card & beating(best, trumps) != 0
        top, holder = (card, 0) if takes_over else (best, winner)
        rest, cards = (me ^ card, left, partner, right), trick.cards | card

        if on_table < 3:
            so_far = Trick(on_table + 1, led or suit_of(card), top, (holder - 1) & 3, cards)
            outcome = _reaches(memo, _turned(rest, 1), trumps, ducking, tricks_left - need + 1, so_far)
            if outcome == UNKNOWN:
                return UNKNOWN
            outcome ^= REACHED
        else:
            still = need - (holder & 1 == ducking)
            if still <= 0 or still >= tricks_left:
                outcome = REACHED if still <= 0 else 0
            else:
                next_hands = close_gaps(_turned(rest, holder), cards)
                next_need = tricks_left - still if holder & 1 else still
                outcome = _reaches(memo, next_hands, trumps, ducking, next_need, _NO_TRICK)
                if outcome == UNKNOWN:
                    return UNKNOWN
                outcome = reopen_gaps(outcome, cards) ^ (REACHED if holder & 1 else 0)
            outcome |= _rank_that_won(top, cards, rest[holder])

        if outcome & REACHED:
            verdict = outcome
            if on_table == 0:
                memo[BEST_LEADS + tricks_left] = card
            break
        verdict |= outcome
        # Where this card's rank didn't matter, the other small cards of its suit fail in the same way.
        untried &= ~card if card & outcome else ~suit_of(card) | outcome

    if on_table == 0:
        remember(memo, lengths, left | right, partner | right, need, verdict)
    return verdict


@inner
def _solve(memo: Ints, deal: Ints, at: Position, guess: int) -> int:
    """North-south's tricks at the end of the hand, or UNKNOWN. `deal` may still hold cards that `at` has played."""
    live = ~at.played
    hands = _turned((deal[0] & live, deal[1] & live, deal[2] & live, deal[3] & live), at.seat)
    tricks_left = hands[0].bit_count()
    gaps = WHOLE_PACK & ~(hands[0] | hands[1] | hands[2] | hands[3] | at.best)
    hands, best = close_gaps(hands, gaps), highest(close_gaps((at.best, 0, 0, 0), gaps)[0])
    trick = Trick(at.on_table, at.led, best, (at.winner - at.seat) & 3, best)
    counts_ns_tricks = at.seat & 1 == at.ducking

    low, high = 0, tricks_left
    need = guess - at.ns_tricks if counts_ns_tricks else tricks_left - guess + at.ns_tricks
    while low < high:
        need = min(max(need, low + 1), high)
        verdict = _reaches(memo, hands, at.trumps, at.ducking, need, trick)
        if verdict == UNKNOWN:
            return UNKNOWN
        low, high = (need, high) if verdict & REACHED else (low, need - 1)
    return at.ns_tricks + (low if counts_ns_tricks else tricks_left - low)


@entry(VOID(INTS, DEALS, POSITION, INTS))
def solve_each(memo: Ints, deals: Ints, at: Position, ns_tricks: Ints) -> None:
    """Replace the guess in `ns_tricks` for each deal by the exact figure, or by UNKNOWN."""
    for index in range(len(deals)):
        ns_tricks[index] = _solve(memo, deals[index], at, ns_tricks[index])
