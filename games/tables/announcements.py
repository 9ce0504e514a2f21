"""What a change to a table announces: pub/sub messages for streams, outbox messages and players' notices."""

from datetime import datetime

import msgspec
from django.dispatch import Signal
from msgspec import Struct
from msgspec.structs import replace

from games.rules.deals import Shoe
from games.rules.terms import Status
from games.tables import clocks
from games.tables.table import LoggedEvent, Table
from whist_service.kernel import pubsub
from whist_service.kernel.notices import Notice, NoticeKind
from whist_service.kernel.outbox import Row, Topic


class GameEnded(Struct, frozen=True):
    """A table was finished or abandoned. Its result is in `store.load(table_id)`."""

    table_id: str
    origin: str
    at: datetime


class WaitEnded(Struct, frozen=True):
    """A table that was waiting for players has started, or was abandoned."""

    table_id: str


class TableChanged(Struct, frozen=True):
    """The pub/sub message for a table's streams. It holds hidden cards, so show it only through the views."""

    table: Table
    events: list[LoggedEvent]


game_ended = Topic(GameEnded)
wait_ended = Topic(WaitEnded)
joined = Signal()
"""With `table_id` and `user_id`, once a player has a seat, however they found the table."""


def channel_of(table_id: str) -> str:
    return f"table:{table_id}"


def publish(table: Table, now: datetime) -> None:
    """Send a committed change to every process that has a stream open on this table."""
    first = table.state.seq - len(table.unsaved) + 1
    events = [LoggedEvent(seq, now, event) for seq, event in enumerate(table.unsaved, first)]
    # Future deals stay out of Redis. A finished game's view shows the secret.
    shoe = Shoe(table.shoe.secret if table.state.status.is_over else b"")
    change = TableChanged(replace(table, shoe=shoe, unsaved=()), events)
    pubsub.publish(channel_of(table.id), msgspec.json.encode(change))


def outbox_rows(before: Table | None, after: Table, now: datetime) -> list[Row]:
    """The outbox rows for a change that starts or ends a game."""
    rows: list[Row] = []
    was, status = before.state.status if before else None, after.state.status
    if was is Status.WAITING and status is not Status.WAITING:
        rows += wait_ended.rows([WaitEnded(after.id)])
    if status.is_over and not (was and was.is_over):
        rows += game_ended.rows([GameEnded(after.id, after.setup.origin, now)])
    return rows


def notices(before: Table | None, after: Table, now: datetime) -> list[Notice]:
    status = after.state.status
    made: list[Notice] = []
    if status is not (before.state.status if before else Status.WAITING):
        made += [_status_notice(after, user_id, now) for user_id in after.user_ids]
    turn = turn_notice(after, now)
    return [*made, turn] if turn and not (before and turn == turn_notice(before, now)) else made


def _status_notice(table: Table, user_id: str, now: datetime) -> Notice:
    state = table.state
    if not state.status.is_over:
        return Notice(NoticeKind.GAME_STARTED, user_id, now, table.id)
    over = Notice(NoticeKind.GAME_OVER, user_id, now, table.id, seat=table.seat_of(user_id))
    games = state.games if state.rules.rubber else None
    return replace(over, end_reason=state.end_reason, winner=state.winner, score=state.score, games=games)


def turn_notice(table: Table, now: datetime) -> Notice | None:
    """The `your_turn` notice for the player whom the table is waiting for, if there is one."""
    hand = table.state.hand
    if hand is None or table.setup.paused or clocks.wait_of(table).is_bot_turn:
        return None
    occupant = table.occupant(hand.to_move)
    if occupant is None or occupant.user_id is None:
        return None
    return Notice(NoticeKind.YOUR_TURN, occupant.user_id, now, table.id, table.state.turn, clocks.deadline_of(table))
