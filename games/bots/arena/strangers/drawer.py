"""A long-suit player of the old school: draws trumps, returns partner's suit, and counts every card."""

from games.bots.arena.strangers.sight import JACK, NINE, TEN, Sight
from games.rules.bidding import Bid
from games.rules.cards import Card
from games.rules.knowledge import Knowledge
from games.rules.state import Move
from games.rules.terms import TurnKind


def choose(knowledge: Knowledge, seed: int) -> Move:
    me = Sight(knowledge)
    if knowledge.kind is TurnKind.BID:
        length = sum(len(cards) - 4 for cards in me.plain if len(cards) > 4 and cards[-1].rank > JACK)
        escapes = sum(cards[0].rank <= 1 for cards in me.plain)
        return Bid.GRAND if me.points() + length - escapes >= 13 else Bid.PASS
    if me.to_lose:
        return _lose(me)
    return _follow(me) if me.trick else _lead(me)


def _lead(me: Sight) -> Card:
    asked = [card.suit for card in me.leads(me.seat.partner)]
    theirs = {card.suit for seat in (me.seat.left, me.seat.right) for card in me.leads(seat)}
    to_draw = me.out(me.trump) and not (me.void(me.seat.left, me.trump) and me.void(me.seat.right, me.trump))
    strong = len(me.trumps) >= min(5, len(me.out(me.trump)))
    if me.trumps and (not me.plain or (to_draw and (strong or me.trump in asked))):
        return _open(me, me.trumps)
    suits = [cards for cards in me.plain if not me.they_ruff(cards[0].suit)] or me.plain
    for cards in suits:
        if me.master(cards[-1]) and (len(me.equals(cards[-1])) > 1 or len(me.out(cards[0].suit)) <= 6):
            return cards[-1]
    for cards in suits:
        if cards[0].suit in asked[:1]:
            return cards[-1] if len(cards) <= 2 or me.master(cards[-1]) else cards[0]
    return _open(me, max(suits, key=lambda cards: (len(cards) - (cards[0].suit in theirs), cards[-1].rank)))


def _open(me: Sight, cards: list[Card]) -> Card:
    """The head of a sequence, the ace from five, or else the fourth best."""
    top = cards[-1]
    if top.rank >= TEN and len(me.equals(top)) > 1:
        return top
    if me.master(top) and (len(me.out(top.suit)) <= 6 or (me.trumps and len(cards) >= 5)):
        return top
    return cards[-4:][0]


def _follow(me: Sight) -> Card:
    led = me.trick[0].card
    if not me.winners or (me.ours and (me.last or me.master(me.best))):
        return _throw(me)
    if not me.follows:
        doubtful = len(me.trick) == 1 and not me.master(led) and len(me.trumps) == 4
        return _throw(me) if doubtful and me.plain else me.winners[0]
    if me.last or me.void(me.seat.left, led.suit):
        return me.legal[0] if me.ours else me.winners[0]
    top = [card for card in me.equals(me.winners[-1]) if card in me.winners]
    if len(me.trick) == 2:
        return me.legal[0] if me.ours and me.above(me.best) <= me.above(top[0]) + (me.best.rank >= JACK) else top[0]
    if me.master(top[0]) and (led.rank >= TEN or len(me.out(led.suit)) <= 6):
        return top[0]
    if len(top) > 1 and me.above(top[0]) <= 1:
        return top[0]
    return me.winners[0] if led.rank >= JACK else me.legal[0]


def _throw(me: Sight) -> Card:
    """Discards from its weakest suit, and keeps its honours guarded."""
    if me.follows or not me.plain:
        return me.legal[0]

    def worth(cards: list[Card]) -> tuple[bool, bool, int]:
        guards = cards[-1].rank >= JACK and len(cards) == me.above(cards[-1]) + 1
        return me.master(cards[0]), guards, cards[-1].rank + len(cards)

    return min(me.plain, key=worth)[0]


def _lose(me: Sight) -> Card:
    """Leads what the others must beat, and sheds the suit that has no low card to hide behind."""
    if not me.trick:
        return min(me.legal, key=lambda card: (me.master(card), me.below(card), len(me.held(card.suit))))
    if not me.follows:
        return max(me.plain, key=lambda cards: (bool(me.out(cards[0].suit)), me.below(cards[0]) + me.below(cards[-1])))[
            -1
        ]
    if me.ours and me.last and me.below(me.legal[-1]) > 1:
        return me.legal[-1]
    if me.losers:
        return me.losers[-1]
    return me.legal[-1] if me.last or (len(me.trick) == 2 and me.legal[0].rank >= NINE) else me.legal[0]
