"""Move ordering: which card the solver tries first. It changes the solver's speed, never its answer."""

from games.bots.bits import ACES, KINGS, highest, lowest, rank_of, suit_of
from games.bots.engine.jit import inner
from games.bots.engine.ranks import Hands


@inner
def _power(card: int, led: int, trumps: int) -> int:
    return 17 + rank_of(card) if card & trumps else 1 + rank_of(card) if card & led else 0


@inner
def _reply(hand: int, led: int, trumps: int, ducking: int) -> int:
    """The power of the card that a seat would play if only this trick counted."""
    return _power(lowest(hand & led) if ducking else highest(hand & led or hand & trumps), led, trumps)


@inner
def first_lead(cards: int, hands: Hands, trumps: int, ducking: int, last_success: int) -> int:
    me, left, partner, right = hands
    choice, best_promise = 0, -1000
    while cards:
        card = lowest(cards)
        cards ^= card
        suit = suit_of(card)
        mine, partners = _power(card, suit, trumps), _reply(partner, suit, trumps, ducking)
        lefts, rights = _reply(left, suit, trumps, ducking), _reply(right, suit, trumps, ducking)
        ours_wins = max(mine, partners) > max(lefts, rights)
        # Few replies make a small tree.
        promise = -3 * ((left & suit).bit_count() or 5) - 3 * ((right & suit).bit_count() or 5)
        if ducking:
            promise += -rank_of(card) if ours_wins else 40 + rank_of(card)
            promise += -2 * (me & suit).bit_count() + (0 if partner & suit else 10)
        else:
            promise += (45 if ours_wins else 0) - rank_of(card)
            if card & ACES and ours_wins:
                promise += 8
            if max(mine, partners) > rights:
                promise += 12
            if right & suit & (ACES | KINGS):
                promise -= 8
        if card == last_success:
            promise += 25
        if promise > best_promise:
            choice, best_promise = card, promise
    return choice


@inner
def first_reply(
    cards: int, hands: Hands, trumps: int, ducking: int, on_table: int, led: int, best: int, winner: int
) -> int:
    me, left, partner, _ = hands
    to_beat = _power(best, led, trumps)
    ours, theirs = (to_beat, 0) if winner == 2 else (0, to_beat)
    if on_table < 3:
        theirs = max(theirs, _reply(left, led, trumps, ducking))
    if on_table == 1:
        ours = _reply(partner, led, trumps, ducking)
    choice, best_promise = 0, -1000
    while cards:
        card = lowest(cards)
        cards ^= card
        power, length = _power(card, led, trumps), (me & suit_of(card)).bit_count()
        ours_wins = max(power, ours) > theirs
        if ducking:
            promise = (0 if ours_wins else 100) + rank_of(card)
            promise += rank_of(lowest(me & suit_of(card))) - length
        else:
            promise = (100 if ours_wins else 0) - rank_of(card) + 2 * length - (30 if card & trumps else 0)
            if on_table == 2 and winner != 2 and power > to_beat:
                promise += 15
        if promise > best_promise:
            choice, best_promise = card, promise
    return choice
