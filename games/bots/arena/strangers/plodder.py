"""Plays by rule of thumb: wins cheaply, does not overtake partner, and otherwise plays low."""

from games.bots.arena.strangers.sight import Sight
from games.rules.bidding import Bid
from games.rules.cards import Card
from games.rules.knowledge import Knowledge
from games.rules.state import Move
from games.rules.terms import TurnKind


def choose(knowledge: Knowledge, seed: int) -> Move:
    me = Sight(knowledge)
    if knowledge.kind is TurnKind.BID:
        return Bid.GRAND if me.points() >= 14 else Bid.PASS
    if me.to_lose:
        return _lose(me)
    if not me.trick:
        masters = [cards[-1] for cards in me.plain if me.master(cards[-1])]
        return masters[0] if masters else max(me.plain or [me.trumps], key=len)[0]
    if me.winners and not me.ours:
        return me.winners[-1] if me.follows and not me.last and me.master(me.winners[-1]) else me.winners[0]
    return min(me.legal, key=lambda card: card.suit == me.trump)


def _lose(me: Sight) -> Card:
    if not me.trick:
        return min(me.legal, key=lambda card: me.master(card))
    if me.losers:
        return me.losers[-1]
    return me.legal[-1] if me.last else me.legal[0]
