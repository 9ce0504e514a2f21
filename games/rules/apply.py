"""Fold events into the state. Nothing here shuffles, judges a trick or scores."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from games.rules import events as ev
from games.rules.bidding import Call
from games.rules.seats import POSITION, SEATS, Seat
from games.rules.state import Chair, Contribution, Hand, Result, State
from games.rules.terms import PLAYER, TIMEOUT, By, Status, TurnKind
from games.rules.tricks import Play


def replay(events: Iterable[ev.Event]) -> State:
    first, *rest = events
    if not isinstance(first, ev.TableCreated):
        raise ValueError("A log begins with table_created.")
    return apply_all(State(first.variant, first.rules, first.commitment, first.preset, first.break_ties), rest)


def apply_all(state: State, events: Iterable[ev.Event]) -> State:
    for event in events:
        state = _APPLY[type(event)](state, event, state.seq + 1)
    return state


def apply(state: State, event: ev.Event) -> State:
    return apply_all(state, (event,))


def seat_moves(event: ev.Event) -> Mapping[Seat, Seat]:
    """Where an event sends the players that it moves."""
    if isinstance(event, ev.SeatsSwapped):
        return {event.seat: event.other, event.other: event.seat}
    if isinstance(event, ev.PartnersCut):
        return {draw.seat: draw.moves_to for draw in event.draws}
    return {}


def _hand(state: State) -> Hand:
    if state.hand is None:
        raise ValueError(f"Event {state.seq + 1} needs a hand in play.")
    return state.hand


def _with_chair(state: State, seat: Seat, chair: Chair) -> tuple[Chair, ...]:
    position = POSITION[seat]
    return (*state.chairs[:position], chair, *state.chairs[position + 1 :])


def _amend_chair(state: State, seat: Seat, **changes: object) -> tuple[Chair, ...]:
    return _with_chair(state, seat, replace(state.chair(seat), **changes))


def _chairs_after_move(state: State, seat: Seat, by: By) -> tuple[Chair, ...]:
    chair = state.chairs[POSITION[seat]]
    if by is TIMEOUT and not chair.away:
        return _amend_chair(state, seat, timeouts_in_a_row=chair.timeouts_in_a_row + 1)
    if by is PLAYER and (chair.timeouts_in_a_row or not chair.has_acted):
        return _amend_chair(state, seat, timeouts_in_a_row=0, has_acted=True)
    return state.chairs


def _seat_taken(state: State, event: ev.SeatTaken, seq: int) -> State:
    given = (Contribution(event.seat, event.entropy),) if event.entropy else ()
    chairs = _with_chair(state, event.seat, Chair(event.kind, event.level))
    return replace(state, seq=seq, chairs=chairs, contributions=state.contributions + given)


def _seat_left(state: State, event: ev.SeatLeft, seq: int) -> State:
    kept = tuple(given for given in state.contributions if given.seat is not event.seat)
    return replace(state, seq=seq, chairs=_with_chair(state, event.seat, Chair()), contributions=kept)


def _seats_moved(state: State, event: ev.Event, seq: int) -> State:
    moves = seat_moves(event)
    seated = {moves.get(seat, seat): state.chair(seat) for seat in SEATS}
    given = tuple(Contribution(moves.get(each.seat, each.seat), each.text) for each in state.contributions)
    return replace(state, seq=seq, chairs=tuple(seated[seat] for seat in SEATS), contributions=given)


def _game_started(state: State, event: ev.GameStarted, seq: int) -> State:
    return replace(state, seq=seq, status=Status.PLAYING, entropy=event.entropy, contributions=())


def _hand_dealt(state: State, event: ev.HandDealt, seq: int) -> State:
    hand = Hand(event.hand, seq, event.dealer, event.trump, event.turned_card, event.cards, event.first, event.kind)
    return replace(state, seq=seq, hand=hand)


def _bid_made(state: State, event: ev.BidMade, seq: int) -> State:
    hand = _hand(state)
    hand = replace(hand, bids=(*hand.bids, Call(event.seat, event.bid)), to_move=event.seat.left)
    return replace(
        state, seq=seq, hand=hand, turn=event.turn + 1, chairs=_chairs_after_move(state, event.seat, event.by)
    )


def _secret_bid_made(state: State, event: ev.SecretBidMade, seq: int) -> State:
    hand, seat = _hand(state), event.seat
    hand = replace(hand, secret_bids=(*hand.secret_bids, Call(seat, event.bid)), to_move=seat.left)
    return replace(state, seq=seq, hand=hand, turn=event.turn + 1, chairs=_chairs_after_move(state, seat, event.by))


def _bids_turned_up(state: State, event: ev.BidsTurnedUp, seq: int) -> State:
    return replace(state, seq=seq, hand=replace(_hand(state), bids=event.bids))


def _contract_set(state: State, event: ev.ContractSet, seq: int) -> State:
    return replace(
        state,
        seq=seq,
        hand=replace(_hand(state), contract=event.contract, to_move=event.contract.leader, kind=TurnKind.PLAY),
    )


def _card_played(state: State, event: ev.CardPlayed, seq: int) -> State:
    hand, seat = _hand(state), event.seat
    trick = (*hand.trick, Play(seat, event.card))
    hand = replace(hand, held=hand.held.without(seat, event.card), trick=trick, to_move=seat.left)
    return replace(state, seq=seq, hand=hand, turn=event.turn + 1, chairs=_chairs_after_move(state, seat, event.by))


def _trick_won(state: State, event: ev.TrickWon, seq: int) -> State:
    hand = _hand(state)
    past = (*hand.past_tricks, hand.trick)
    return replace(
        state, seq=seq, hand=replace(hand, past_tricks=past, trick=(), tricks=event.tricks, to_move=event.seat)
    )


def _hand_scored(state: State, event: ev.HandScored, seq: int) -> State:
    hand = _hand(state)
    result = Result(
        number=hand.number,
        first_seq=hand.dealt_at_seq,
        last_seq=seq,
        trump=hand.trump,
        contract=hand.contract,
        tricks=event.tricks,
        points=event.points,
        last_trick=hand.past_tricks[-1],
        last_trick_winner=hand.to_move,
        honours=event.honours,
        game=state.games.total + 1,
    )
    chairs = tuple(replace(chair, offers_concession=False) for chair in state.chairs)
    return replace(state, seq=seq, hand=None, results=(*state.results, result), score=event.score, chairs=chairs)


def _game_won(state: State, event: ev.GameWon, seq: int) -> State:
    return replace(state, seq=seq, games=event.games, score=event.score)


def _seat_away(state: State, event: ev.SeatAway, seq: int) -> State:
    return replace(state, seq=seq, chairs=_amend_chair(state, event.seat, away=True))


def _seat_resumed(state: State, event: ev.SeatResumed, seq: int) -> State:
    return replace(
        state, seq=seq, chairs=_amend_chair(state, event.seat, away=False, timeouts_in_a_row=0, has_acted=True)
    )


def _concession_offered(state: State, event: ev.ConcessionOffered, seq: int) -> State:
    return replace(state, seq=seq, chairs=_amend_chair(state, event.seat, offers_concession=True))


def _game_finished(state: State, event: ev.GameFinished, seq: int) -> State:
    return replace(state, seq=seq, status=event.status, end_reason=event.end_reason, winner=event.winner, hand=None)


_APPLY: dict[type, Callable[[State, Any, int], State]] = {
    ev.SeatTaken: _seat_taken,
    ev.SeatLeft: _seat_left,
    ev.SeatsSwapped: _seats_moved,
    ev.GameStarted: _game_started,
    ev.PartnersCut: _seats_moved,
    ev.HandDealt: _hand_dealt,
    ev.BidMade: _bid_made,
    ev.SecretBidMade: _secret_bid_made,
    ev.BidsTurnedUp: _bids_turned_up,
    ev.ContractSet: _contract_set,
    ev.CardPlayed: _card_played,
    ev.TrickWon: _trick_won,
    ev.HandScored: _hand_scored,
    ev.GameWon: _game_won,
    ev.SeatAway: _seat_away,
    ev.SeatResumed: _seat_resumed,
    ev.ConcessionOffered: _concession_offered,
    ev.GameFinished: _game_finished,
}
