"""What a seated player does during a game."""

from django.utils.translation import gettext as _

from games.rules import play
from games.rules.events import CardPlayed
from games.rules.seats import Seat
from games.rules.state import Move
from games.tables import access, store
from games.tables.changes import change
from games.tables.table import Table
from games.tables.wording import fill
from whist_service.kernel.errors import Code, Refusal


def act(*, table_id: str, user_id: str, move: Move, turn: int | None = None) -> Table:
    """Bid or play. Naming the turn makes a retry harmless."""
    turn_first_seen: int | None = None

    def decide(table: Table) -> Table:
        nonlocal turn_first_seen
        seat, state = access.require_seat(table, user_id), table.state
        if turn is not None and (turn != state.turn or state.hand is None):
            if turn < state.turn and _was_taken(table, turn, seat, move):
                return table
            raise _stale(table, turn)
        # A move that names no turn and loses a race must not be played on the turn after.
        turn_first_seen = turn_first_seen or state.turn
        if state.turn != turn_first_seen:
            raise _stale(table, turn_first_seen)
        return table.with_events(play.move(state, table.shoe, seat, move))

    return change(table_id, decide, expected_turn=turn)


def resume(*, table_id: str, user_id: str) -> Table:
    return change(
        table_id, lambda table: table.with_events(play.resume(table.state, access.require_seat(table, user_id)))
    )


def concede(*, table_id: str, user_id: str) -> Table:
    def decide(table: Table) -> Table:
        seat = access.require_seat(table, user_id)
        if table.setup.organised:
            raise Refusal(Code.FORBIDDEN, _("Every trick of a tournament game counts, so it can't be conceded."))
        table = table.with_events(play.concede(table.state, seat))
        if (partner := table.occupant(seat.partner)) and partner.user_id is None:  # Deleted, so it can't be asked.
            table = table.with_events(play.concede(table.state, seat.partner))
        return table

    return change(table_id, decide)


def set_bot_delay(*, table_id: str, user_id: str, milliseconds: int) -> Table:
    """A bot that is waiting already keeps its delay."""

    def decide(table: Table) -> Table:
        access.require_seat(table, user_id)
        if table.setup.organised or table.setup.app_id:
            raise Refusal(Code.FORBIDDEN, _("Whoever arranged this game has set its pace."))
        if table.is_rated:  # A quicker stand-in would use up an absent opponent's turns.
            raise Refusal(Code.FORBIDDEN, _("A rated game keeps the pace that it was made with."))
        if table.user_ids != [user_id]:
            access.require_host(table, user_id)
        return table.with_setup(bot_delay_ms=milliseconds)

    return change(table_id, decide)


def _was_taken(table: Table, turn: int, seat: Seat, move: Move) -> bool:
    taken = store.move_at(table.id, turn)
    if taken is None or taken.seat is not seat:  # So a retry tells nothing of another seat's secret bid.
        return False
    return (taken.card if isinstance(taken, CardPlayed) else taken.bid) is move


def _stale(table: Table, turn: int) -> Refusal:
    if table.state.hand:
        detail = _("Turn %(turn)d is not open to this action. The current turn is %(current)d.")
    else:
        detail = _("Turn %(turn)d is not open to this action. The table is %(status)s.")
    return Refusal(Code.STALE_TURN, fill(detail, turn=turn, current=table.state.turn, status=table.state.status))
