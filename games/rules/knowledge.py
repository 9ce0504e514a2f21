"""Secrecy boundary: what a bot knows, which is what its seat has seen."""

from msgspec import Struct

from games.rules.bidding import Bid, Call, Contract
from games.rules.cards import Card, Trump
from games.rules.options import Rules
from games.rules.play import hand_in_play, legal_moves
from games.rules.seats import NOTHING, Seat, Tally
from games.rules.state import Move, State
from games.rules.terms import TurnKind
from games.rules.tricks import Play
from games.rules.variants import VariantName


class Knowledge(Struct, frozen=True):
    """All that a bot gets. Unlike a view, it keeps the turned card and every trick, which a player could remember."""

    variant: VariantName
    rules: Rules
    seat: Seat
    kind: TurnKind
    legal_moves: tuple[Move, ...]
    my_cards: tuple[Card, ...]
    dealer: Seat
    trump: Trump
    turned_card: Card | None
    bids: tuple[Call, ...]
    """Those that are face up."""
    contract: Contract | None
    past_tricks: tuple[tuple[Play, ...], ...]
    trick: tuple[Play, ...]
    tricks: Tally
    score: Tally
    hand_number: int = 1
    games: Tally = NOTHING
    my_bid: Bid | None = None
    """This seat's own secret bid, turned up or not."""


def knowledge_of_mover(state: State) -> Knowledge:
    hand = hand_in_play(state)
    return Knowledge(
        variant=state.variant,
        rules=state.rules,
        seat=hand.to_move,
        kind=hand.kind,
        legal_moves=legal_moves(state),
        my_cards=hand.held[hand.to_move],
        dealer=hand.dealer,
        trump=hand.trump,
        turned_card=hand.turned_card,
        bids=hand.bids,
        contract=hand.contract,
        past_tricks=hand.past_tricks,
        trick=hand.trick,
        tricks=hand.tricks,
        score=state.score,
        hand_number=hand.number,
        games=state.games,
        my_bid=hand.secret_bid_of(hand.to_move),
    )
