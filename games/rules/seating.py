"""Taking, leaving and swapping seats. Each action returns the events that follow, or raises `Illegal`."""

from games.rules.events import Event, SeatLeft, SeatsSwapped, SeatTaken
from games.rules.refusals import Illegal
from games.rules.seats import SEATS, Seat
from games.rules.state import State
from games.rules.terms import BotLevel, SeatKind, Status
from games.rules.texts import gettext_noop


def empty_seats(state: State) -> list[Seat]:
    return [seat for seat in SEATS if state.chair(seat).kind is SeatKind.EMPTY]


def sit(state: State, seat: Seat | None, *, level: BotLevel | None = None, entropy: str | None = None) -> SeatTaken:
    """Seat a player, or with `level` a bot. Without `seat`, the first empty one is taken."""
    empty = empty_seats(state)
    if not empty:
        raise Illegal("table_full", gettext_noop("All four seats are taken."))
    require_waiting(state)
    if seat is not None and seat not in empty:
        raise Illegal("seat_taken", gettext_noop("%(seat)s is taken. Free: %(seats)s."), seat=seat, seats=empty)
    return SeatTaken(seat or empty[0], _kind(level), level, entropy)


def stand(state: State, seat: Seat) -> list[Event]:
    require_waiting(state)
    return [] if seat in empty_seats(state) else [SeatLeft(seat)]


def swap(state: State, seat: Seat, other: Seat) -> list[Event]:
    require_waiting(state)
    return [] if seat is other else [SeatsSwapped(seat, other)]


def substitute(state: State, seat: Seat, level: BotLevel | None) -> list[Event]:
    """Gives a seat and its cards to another player, or with `level` to a bot."""
    if state.status.is_over:
        raise Illegal("wrong_phase", gettext_noop("The game is over."))
    return [SeatTaken(seat, _kind(level), level, None)]


def require_waiting(state: State) -> None:
    if state.status is not Status.WAITING:
        detail = gettext_noop("That can be done only before the start, and the table is %(status)s.")
        raise Illegal("wrong_phase", detail, status=state.status)


def _kind(level: BotLevel | None) -> SeatKind:
    return SeatKind.BOT if level else SeatKind.HUMAN
