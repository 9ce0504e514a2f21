"""The full record of a scored hand, with every card shown."""

from collections.abc import Sequence

from msgspec import Struct

from games.rules import events as ev
from games.rules.bidding import Bid, Call
from games.rules.cards import Card, Hands, Trump
from games.rules.event_types import NO_HONOURS, Honours
from games.rules.seats import Seat, Tally
from games.rules.terms import By


class RecordedPlay(Struct, frozen=True):
    """A card of a scored hand, and who played it."""

    seat: Seat
    card: Card
    by: By


class ScoredHand(Struct, frozen=True):
    """Every card of a hand that has been scored."""

    number: int
    dealer: Seat
    trump: Trump
    turned_card: Card | None
    cards: Hands
    bids: list[Call]
    contract: Bid | None
    bidder: Seat | None
    plays: list[RecordedPlay]
    trick_winners: list[Seat]
    tricks: Tally
    points: Tally
    honours: Honours = NO_HONOURS


def scored_hand(events: Sequence[ev.Event]) -> ScoredHand:
    """Builds the record from a hand's events, from its `hand_dealt` to its `hand_scored`."""
    dealt, scored = events[0], events[-1]
    if not (isinstance(dealt, ev.HandDealt) and isinstance(scored, ev.HandScored)):
        raise ValueError("These events are not one scored hand.")
    contract = next((event.contract for event in events if isinstance(event, ev.ContractSet)), None)
    return ScoredHand(
        number=dealt.hand,
        dealer=dealt.dealer,
        trump=dealt.trump,
        turned_card=dealt.turned_card,
        cards=dealt.cards,
        bids=[Call(event.seat, event.bid) for event in events if isinstance(event, ev.BidMade | ev.SecretBidMade)],
        contract=contract.bid if contract else None,
        bidder=contract.bidder if contract else None,
        plays=[RecordedPlay(event.seat, event.card, event.by) for event in events if isinstance(event, ev.CardPlayed)],
        trick_winners=[event.seat for event in events if isinstance(event, ev.TrickWon)],
        tricks=scored.tricks,
        points=scored.points,
        honours=scored.honours,
    )
