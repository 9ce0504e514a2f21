"""Leads short suits and plays for ruffs. Remembers only the court cards and aces, and is careless now and then."""

from random import Random

from games.bots.arena.strangers.sight import EIGHT, JACK, KING, QUEEN, TEN, Sight
from games.rules.bidding import Bid
from games.rules.cards import Card
from games.rules.knowledge import Knowledge
from games.rules.state import Move
from games.rules.terms import TurnKind

CARELESS = 1 / 15


def choose(knowledge: Knowledge, seed: int) -> Move:
    me, luck = Sight(knowledge, remembers=JACK), Random(seed)
    if knowledge.kind is TurnKind.BID:
        height = sum(card.rank for card in me.hand) / len(me.hand)
        return Bid.GRAND if height + luck.uniform(-0.2, 0.2) > EIGHT + 1.1 else Bid.PASS
    if luck.random() < CARELESS:
        return luck.choice(me.legal)
    if me.to_lose:
        return _lose(me)
    return _follow(me) if me.trick else _lead(me)


def _lead(me: Sight) -> Card:
    suits = [cards for cards in me.plain if not me.they_ruff(cards[0].suit)] or me.plain or [me.trumps]
    for cards in suits:
        if me.ruffs(me.seat.partner, cards[0].suit):
            return cards[-1] if me.master(cards[-1]) else cards[0]
    shortest = min(suits, key=len)
    if me.trumps and len(shortest) <= 2 and (shortest[-1].rank not in (QUEEN, KING) or me.master(shortest[-1])):
        return shortest[-1]
    cards = max(suits, key=lambda cards: len(cards) + 2 * me.master(cards[-1]))
    top = cards[-1]
    opened = any(trick[0].card.suit == top.suit for trick in me.past)
    if (me.master(top) and (me.trumps or opened)) or (top.rank >= TEN and len(me.equals(top)) > 1):
        return top
    return cards[0]


def _follow(me: Sight) -> Card:
    if not me.winners or (me.ours and (me.last or me.above(me.best) <= me.follows)):
        return _throw(me)
    if me.last or not me.follows:
        return me.winners[0]
    top = me.winners[-1]
    if len(me.trick) == 2 or me.master(top):
        return next(card for card in me.winners if card in me.equals(top))
    return me.legal[0]


def _throw(me: Sight) -> Card:
    """With trumps left, discards towards a void."""
    if me.follows or not me.plain:
        return me.legal[0]
    spare = [cards for cards in me.plain if cards[-1].rank < QUEEN] or me.plain
    return min(spare, key=lambda cards: (me.master(cards[0]), len(cards) if me.trumps else cards[0].rank))[0]


def _lose(me: Sight) -> Card:
    """Empties its short suits, so as to throw high cards on them later."""
    if not me.trick:
        alive = [cards for cards in me.plain if not me.void(me.seat.right, cards[0].suit)] or me.plain
        cards = min(alive, key=lambda cards: (cards[0].rank >= TEN, len(cards)))
        return cards[-1] if len(cards) == 2 and cards[-1].rank <= EIGHT else cards[0]
    if not me.follows:
        return max(me.plain, key=lambda cards: cards[-1].rank - len(cards))[-1]
    if me.losers and not (me.last and me.ours):
        return me.losers[-1]
    return me.legal[-1] if me.last else me.legal[0]
