"""Secrecy boundary: what a reader may know of an event."""

from datetime import datetime
from typing import assert_never

from games.rules import event_types as shown
from games.rules import events as ev
from games.rules.cards import Card
from games.rules.state import Hand, State
from games.rules.views import Reader, face_up_tricks, shown_turned_card


def view_event(event: ev.Event, seq: int, at: datetime, reader: Reader, now: State | None) -> shown.AnyEventView:
    """Returns what a reader may see of an event: given the current state `now`, or with None as it happened live."""
    match event:
        case ev.CardPlayed():
            card = event.card if _is_face_up(event, reader, now) else None
            return shown.CardPlayedView(seq, at, event.hand, event.turn, event.seat, card, event.by)
        case ev.TrickWon():
            return shown.TrickWonView(seq, at, event.hand, event.seat, event.tricks)
        case ev.HandDealt():
            turned, mine = _dealt_cards(event, reader, now)
            return shown.HandDealtView(seq, at, event.hand, event.dealer, event.trump, turned, mine)
        case ev.BidMade():
            return shown.BidMadeView(seq, at, event.hand, event.turn, event.seat, event.bid, event.by)
        case ev.SecretBidMade():
            my_bid = event.bid if event.seat is reader.seat else None
            return shown.SecretBidMadeView(seq, at, event.hand, event.turn, event.seat, my_bid, event.by)
        case ev.BidsTurnedUp():
            return shown.BidsTurnedUpView(seq, at, event.hand, event.bids)
        case ev.ContractSet(contract=contract):
            return shown.ContractSetView(seq, at, event.hand, contract.bid, contract.bidder, contract.leader)
        case ev.HandScored():
            return shown.HandScoredView(seq, at, event.hand, event.tricks, event.points, event.score, event.honours)
        case ev.GameWon():
            return shown.GameWonView(seq, at, event.hand, event.team, event.games, event.score)
        case ev.TableCreated():
            return shown.TableCreatedView(seq, at, event.variant, event.rules, event.commitment)
        case ev.SeatTaken():
            return shown.SeatTakenView(seq, at, event.seat, event.kind, event.level)
        case ev.SeatLeft():
            return shown.SeatLeftView(seq, at, event.seat)
        case ev.SeatsSwapped():
            return shown.SeatsSwappedView(seq, at, event.seat, event.other)
        case ev.GameStarted():
            return shown.GameStartedView(seq, at, event.entropy)
        case ev.PartnersCut():
            return shown.PartnersCutView(seq, at, event.draws)
        case ev.SeatAway():
            return shown.SeatAwayView(seq, at, event.seat)
        case ev.SeatResumed():
            return shown.SeatResumedView(seq, at, event.seat)
        case ev.ConcessionOffered():
            return shown.ConcessionOfferedView(seq, at, event.seat)
        case ev.GameFinished():
            return shown.GameFinishedView(seq, at, event.status, event.end_reason, event.winner, event.score)
        case _:
            assert_never(event)


def _still_in_play(number: int, now: State | None) -> Hand | None:
    return now.hand if now and now.hand and now.hand.number == number else None


def _is_face_up(event: ev.CardPlayed, reader: Reader, now: State | None) -> bool:
    if reader.blind:
        return False
    if now is None or (hand := _still_in_play(event.hand, now)) is None:
        return True
    tricks = [hand.trick, *(hand.past_tricks[index] for index in face_up_tricks(now, hand, reader))]
    return any(play.card is event.card for trick in tricks for play in trick)


def _dealt_cards(event: ev.HandDealt, reader: Reader, now: State | None) -> tuple[Card | None, tuple[Card, ...]]:
    if hand := _still_in_play(event.hand, now):
        return shown_turned_card(hand, reader), hand.held[reader.seat] if reader.seat else ()
    return None if reader.blind else event.turned_card, event.cards[reader.seat] if reader.seat else ()
