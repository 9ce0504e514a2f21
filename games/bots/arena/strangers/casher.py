"""Cashes winners early and takes a trick when it can. Remembers only the tens and above."""

from games.bots.arena.strangers.sight import ACE, JACK, KING, NINE, QUEEN, TEN, Sight
from games.rules.bidding import Bid
from games.rules.cards import Card
from games.rules.knowledge import Knowledge
from games.rules.state import Move
from games.rules.terms import TurnKind


def choose(knowledge: Knowledge, seed: int) -> Move:
    me = Sight(knowledge, remembers=TEN)
    if knowledge.kind is TurnKind.BID:
        quick_tricks = sum({ACE: 4, KING: 3, QUEEN: 2, JACK: 1, TEN: 1}.get(card.rank, 0) for card in me.hand) / 4
        return Bid.GRAND if quick_tricks > 3.5 else Bid.PASS
    if me.to_lose:
        return _lose(me)
    return _follow(me) if me.trick else _lead(me)


def _lead(me: Sight) -> Card:
    suits = [cards for cards in me.plain if not me.they_ruff(cards[0].suit)] or me.plain or [me.trumps]
    if cashable := [cards for cards in suits if me.master(cards[-1])]:
        return max(cashable, key=len)[-1]
    if len(me.trumps) >= 3 and me.master(me.trumps[-1]):
        return me.trumps[-1]
    if runs := [cards for cards in suits if cards[-1].rank >= JACK and len(me.equals(cards[-1])) > 1]:
        return max(runs, key=len)[-1]
    return max(suits, key=len)[0]


def _follow(me: Sight) -> Card:
    if me.ours and (me.last or me.master(me.best) or me.best.rank >= QUEEN):
        return _throw(me)
    if not me.winners:
        return _throw(me)
    if me.last or not me.follows:
        return me.winners[0]
    top = me.winners[-1]
    if me.master(top) or len(me.trick) == 2:
        return top
    return me.winners[0] if me.best.rank >= TEN else me.legal[0]


def _throw(me: Sight) -> Card:
    return min(me.legal, key=lambda card: (card.suit == me.trump, card.rank))


def _lose(me: Sight) -> Card:
    """Gets its high cards out of the way early, while the others must still follow."""
    if not me.trick:
        live = [cards for cards in me.plain if not me.void(me.seat.left, cards[0].suit)] or me.plain
        return min(live, key=lambda cards: len(cards) + cards[0].rank)[0]
    if me.follows and me.last and me.ours:
        return me.legal[-1]
    if me.losers:
        return me.losers[-1]
    return me.legal[-1] if me.last or me.legal[0].rank >= NINE else me.legal[0]
