"""Secrecy boundary: what a reader may know of the state."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from games.rules.bidding import Bid, Call
from games.rules.cards import Card, Trump
from games.rules.event_types import NO_HONOURS, Honours, MyBid
from games.rules.seats import Seat, Tally
from games.rules.state import Hand, State
from games.rules.terms import TurnKind
from games.rules.tricks import Play, legal_cards


class Reader(Struct, frozen=True):
    """Who is looking: a seat, or a spectator. A `blind` one sees no card, as another table has yet to play them."""

    seat: Seat | None = None
    blind: bool = False


class PlayView(Struct, frozen=True):
    """A card in a trick, and the seat that played it."""

    seat: Seat
    card: Annotated[Card | None, Meta(description="Null only to an onlooker at a duplicate board still in play.")]


class TrickView(Struct, frozen=True):
    """A finished trick."""

    plays: list[PlayView]
    winner: Seat


class HandView(Struct, frozen=True):
    """The hand being played."""

    number: int
    dealer: Seat
    trump: Trump
    turned_card: Annotated[Card | None, Meta(description="Shown until the first trick is complete.")]
    bids: Annotated[tuple[Call, ...], Meta(description="Secret bids are here only once they are turned up.")]
    contract: Bid | None
    my_cards: tuple[Card, ...]
    legal_cards: Annotated[tuple[Card, ...], Meta(description="Empty unless the caller is to play a card.")]
    trick: list[PlayView]
    last_trick: Annotated[TrickView | None, Meta(description="Shown to a seat until it plays its next card.")]
    past_tricks: Annotated[list[TrickView], Meta(description="Empty unless the table plays with `open_tricks`.")]
    tricks: Tally
    my_bid: MyBid = None


class ResultView(Struct, frozen=True):
    """A scored hand, in brief."""

    number: int
    trump: Trump
    contract: Bid | None
    bidder: Seat | None
    tricks: Tally
    points: Tally
    last_trick: TrickView
    honours: Honours = NO_HONOURS
    game: Annotated[int, Meta(description="Which game of a rubber it belongs to. Otherwise 1.")] = 1


def view_hand(state: State, reader: Reader) -> HandView | None:
    if (hand := state.hand) is None:
        return None
    held = hand.held[reader.seat] if reader.seat else ()
    to_play = reader.seat is hand.to_move and hand.kind is TurnKind.PLAY
    face_up = [
        _view_trick(hand.past_tricks[index], hand.winner_of(index), reader)
        for index in face_up_tricks(state, hand, reader)
    ]
    return HandView(
        number=hand.number,
        dealer=hand.dealer,
        trump=hand.trump,
        turned_card=shown_turned_card(hand, reader),
        bids=hand.bids,
        contract=hand.contract.bid if hand.contract else None,
        my_cards=held,
        legal_cards=legal_cards(held, hand.trick) if to_play else (),
        trick=_view_plays(hand.trick, reader),
        last_trick=face_up[-1] if face_up else None,
        past_tricks=face_up if state.rules.open_tricks else [],
        tricks=hand.tricks,
        my_bid=hand.secret_bid_of(reader.seat),
    )


def view_results(state: State, reader: Reader) -> list[ResultView]:
    return [
        ResultView(
            number=result.number,
            trump=result.trump,
            contract=result.contract.bid if result.contract else None,
            bidder=result.contract.bidder if result.contract else None,
            tricks=result.tricks,
            points=result.points,
            last_trick=_view_trick(result.last_trick, result.last_trick_winner, reader),
            honours=result.honours,
            game=result.game,
        )
        for result in state.results
    ]


def face_up_tricks(state: State, hand: Hand, reader: Reader) -> range:
    """The indices of the finished tricks that this reader may look at."""
    finished = len(hand.past_tricks)
    if state.rules.open_tricks:
        return range(finished)
    if not finished or any(play.seat is reader.seat for play in hand.trick):
        return range(0)
    return range(finished - 1, finished)


def shown_turned_card(hand: Hand, reader: Reader) -> Card | None:
    return None if hand.past_tricks or reader.blind else hand.turned_card


def _view_plays(plays: Sequence[Play], reader: Reader) -> list[PlayView]:
    return [PlayView(play.seat, None if reader.blind else play.card) for play in plays]


def _view_trick(plays: Sequence[Play], winner: Seat, reader: Reader) -> TrickView:
    return TrickView(_view_plays(plays, reader), winner)
