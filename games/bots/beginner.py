"""The `beginner` bot. It knows some of the book, remembers only the last trick, and has a learner's bad habits."""

from random import Random

from games.bots.bits import ACES, CARD, KINGS, as_bits, highest, rank_of
from games.bots.book import book_card
from games.bots.position import Position, beating, playable, position_of
from games.rules.bidding import Bid
from games.rules.knowledge import Knowledge
from games.rules.state import Move
from games.rules.terms import TurnKind

HABIT_CHANCE = 0.5
TOP_CARDS_FOR_GRAND = 3


def choose(knowledge: Knowledge, seed: int) -> Move:
    hand = as_bits(knowledge.my_cards)
    if knowledge.kind is TurnKind.BID:
        return Bid.GRAND if (hand & (ACES | KINGS)).bit_count() >= TOP_CARDS_FOR_GRAND else Bid.PASS
    recent = (play.card for trick in (*knowledge.past_tricks[-1:], knowledge.trick) for play in trick)
    at = position_of(knowledge)._replace(played=as_bits(recent), voids=0, opened=0)
    lapses = Random(seed).random() < HABIT_CHANCE
    return CARD[_habit(hand, at) if lapses else book_card(hand, at)]


def _habit(hand: int, at: Position) -> int:
    legal = playable(hand, at)
    if at.ducking:
        # Spends the small cards first, and is left with the high ones.
        return _by_rank(legal)[0]
    if not at.on_table:
        # Cashes high cards at once, and hoards trumps.
        return _by_rank(legal & ~at.trumps or legal)[-1]
    if winners := legal & beating(at.best, at.trumps):
        # Grabs at the trick: second hand high, and over partner's winner too.
        return highest(winners) if winners & at.led else _by_rank(winners)[0]
    return _by_rank(legal & ~at.trumps or legal)[0]


def _by_rank(cards: int) -> list[int]:
    return sorted((card for card in CARD if card & cards), key=rank_of)
