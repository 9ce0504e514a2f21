"""The `club` bot. It plays by the book, and remembers every card."""

from games.bots.bits import CARD, as_bits
from games.bots.book import bids_grand, book_card
from games.bots.position import position_of
from games.rules.bidding import Bid
from games.rules.knowledge import Knowledge
from games.rules.state import Move
from games.rules.terms import TurnKind


def choose(knowledge: Knowledge) -> Move:
    hand = as_bits(knowledge.my_cards)
    if knowledge.kind is TurnKind.BID:
        return Bid.GRAND if bids_grand(hand) else Bid.PASS
    return CARD[book_card(hand, position_of(knowledge))]
