"""What everyone at the table knows of a hand in play, in the integers of `bits`."""

from collections.abc import Iterable
from typing import NamedTuple

from games.bots.bits import BIT, WHOLE_PACK, lowest, suit_number, suit_of
from games.rules.bidding import Bid
from games.rules.cards import SUITS, Trump
from games.rules.knowledge import Knowledge
from games.rules.seats import POSITION, Seat
from games.rules.tricks import Play


class Position(NamedTuple):
    """The public state of a hand in play. Seats are 0 to 3 from north, so a team is a seat's lowest bit."""

    trumps: int
    ducking: int
    """1 where both sides want to lose tricks."""
    seat: int
    played: int
    on_table: int
    """How many cards the trick has so far. `led`, `best` and `winner` describe them."""
    led: int
    best: int
    winner: int
    voids: int
    """Who has shown out of what, as `mark`s."""
    opened: int
    """Who first led each suit, as `mark`s."""
    ns_tricks: int


def mark(seat: int, suit: int) -> int:
    return lowest(suit) << (seat & 3)


def after(at: Position, card: int) -> Position:
    seat, led, best, winner, voids, opened = at.seat, at.led, at.best, at.winner, at.voids, at.opened
    if at.on_table == 0:
        led, best, winner = suit_of(card), card, seat
        if not opened & led:
            opened |= mark(seat, led)
    else:
        if not card & led:
            voids |= mark(seat, led)
        if card & beating(best, at.trumps):
            best, winner = card, seat
    played = at.played | card
    if at.on_table == 3:
        return Position(at.trumps, at.ducking, winner, played, 0, 0, 0, 0, voids, opened, at.ns_tricks + 1 - winner % 2)
    return Position(
        at.trumps, at.ducking, (seat + 1) & 3, played, at.on_table + 1, led, best, winner, voids, opened, at.ns_tricks
    )


def beating(best: int, trumps: int) -> int:
    """Every card that beats the best of a trick."""
    higher = suit_of(best) & -(best << 1)
    return higher if best & trumps else higher | trumps


def playable(hand: int, at: Position) -> int:
    return hand & at.led or hand


def unseen(hand: int, at: Position) -> int:
    return WHOLE_PACK & ~(hand | at.played)


def is_void(at: Position, steps: int, suit: int) -> bool:
    """Whether the seat so many steps to the mover's left has shown out of a suit."""
    return at.voids & mark(at.seat + steps, suit) != 0


def partner_is_winning(at: Position) -> bool:
    return at.winner == at.seat ^ 2


def opening(trump: Trump, contract: Bid | None, leader: Seat) -> Position:
    trumps = 0 if trump is Trump.NT else suit_number(SUITS.index(trump))
    return Position(trumps, int(contract is Bid.PASS), POSITION[leader], 0, 0, 0, 0, 0, 0, 0, 0)


def plays_of(knowledge: Knowledge) -> list[Play]:
    return [play for trick in (*knowledge.past_tricks, knowledge.trick) for play in trick]


def opening_of(knowledge: Knowledge) -> Position:
    first_trick = knowledge.past_tricks[0] if knowledge.past_tricks else knowledge.trick
    leader = first_trick[0].seat if first_trick else knowledge.seat
    return opening(knowledge.trump, knowledge.contract.bid if knowledge.contract else None, leader)


def after_plays(at: Position, plays: Iterable[Play]) -> Position:
    for play in plays:
        at = after(at, BIT[play.card])
    return at


def position_of(knowledge: Knowledge) -> Position:
    return after_plays(opening_of(knowledge), plays_of(knowledge))
