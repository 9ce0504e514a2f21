"""The event store: reads and writes tables and their logs."""

from collections.abc import Sequence
from contextlib import nullcontext
from datetime import datetime
from typing import Any

import msgspec
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games.rules.deals import Shoe
from games.rules.events import GameStarted, TurnTaken
from games.rules.seating import empty_seats
from games.rules.terms import Status
from games.tables import clocks, formats
from games.tables.models import EventRow, Participant, TableRow
from games.tables.table import LoggedEvent, Roster, Setup, Table
from whist_service.kernel import outbox, work
from whist_service.kernel.database import run_prepared, sqlite_writers
from whist_service.kernel.errors import Code, Refusal

_DOCUMENTS = ("state", "results", "roster", "setup")
_READ = ("id", "version", "format", *_DOCUMENTS, "shoe", "invite_code", "created_at", "due_at")
_WRITTEN = ("version", "format", *_DOCUMENTS, "status", "rated", "empty_seats", "updated_at", "due_at", "sweep_at")
_rosters = msgspec.json.Decoder(Roster)
_setups = msgspec.json.Decoder(Setup)
_shoes = msgspec.json.Decoder(Shoe)

# Every move reads and writes in raw SQL, because building an ORM query costs more than running it.
_SELECT = f"SELECT {', '.join(_READ)} FROM tables_table WHERE id = %s"
# A document that has not changed is sent as null. PostgreSQL then leaves a long one where it lies.
_CHANGES = (f"{name} = COALESCE(%s, {name})" if name in _DOCUMENTS else f"{name} = %s" for name in _WRITTEN)
_UPDATE = f"""UPDATE tables_table SET {", ".join(_CHANGES)}
    WHERE id = %s AND version = %s AND updated_at = COALESCE(%s, updated_at) RETURNING id"""
# One statement is one round trip, and commits by itself.
_WRITE_ON_POSTGRESQL = f"""WITH saved AS ({_UPDATE}),
    logged AS (
        INSERT INTO tables_event (table_id, seq, format, at, turn, data)
        SELECT saved.id, (event->>0)::int, {formats.CURRENT}, %s, (event->>1)::int, event->>2
        FROM saved, json_array_elements(%s::json) AS event
    ), posted AS (
        INSERT INTO kernel_outboxmessage (consumer, payload, due_at, attempts)
        SELECT message->>0, message->>1, %s, 0 FROM saved, json_array_elements(%s::json) AS message
    )
    SELECT id FROM saved"""
_APPEND_ON_SQLITE = f"""INSERT INTO tables_event (table_id, at, seq, turn, data, format)
    VALUES (%s, %s, %s, %s, %s, {formats.CURRENT})"""
_POST_ON_SQLITE = "INSERT INTO kernel_outboxmessage (due_at, consumer, payload, attempts) VALUES (%s, %s, %s, 0)"


def no_such_table() -> Refusal:
    return Refusal(Code.NOT_FOUND, _("There is no such table, or it is private."))


def load(table_id: str) -> Table:
    """Read a table, hidden cards included. What a caller may see of it comes from `selectors`."""
    if not (rows := run_prepared(_SELECT, [table_id])):
        raise no_such_table()
    return _table(rows[0])


def from_row(row: TableRow) -> Table:
    return _table([getattr(row, column) for column in _READ])


def rows_in_play(user_id: str) -> QuerySet[TableRow]:
    return TableRow.objects.filter(participants__user_id=user_id, participants__status=Status.PLAYING)


def read_log(table_id: str, after: int, through: int) -> list[LoggedEvent]:
    """Read the events after `after`. `through` keeps a reader from getting one newer than the state that it holds."""
    rows = EventRow.objects.filter(table_id=table_id, seq__gt=after, seq__lte=through).order_by("seq")
    return [
        LoggedEvent(seq, at, formats.read_event(data, format))
        for seq, at, data, format in rows.values_list("seq", "at", "data", "format")
    ]


def started_at(table: Table) -> datetime | None:
    """When the game started, or None if it never has."""
    state = table.state
    through = state.results[0].first_seq if state.results else state.hand.dealt_at_seq if state.hand else state.seq
    return next((each.at for each in read_log(table.id, 0, through) if isinstance(each.event, GameStarted)), None)


def move_at(table_id: str, turn: int) -> TurnTaken | None:
    row = EventRow.objects.filter(table_id=table_id, seq__gt=turn, turn=turn).order_by("seq").first()
    event = row and formats.read_event(row.data, row.format)
    return event if isinstance(event, TurnTaken) else None


@transaction.atomic
def insert(tables: Sequence[Table], messages: list[outbox.Row], now: datetime) -> None:
    """Store new tables, in a number of statements that does not grow with theirs."""
    TableRow.objects.bulk_create(
        TableRow(
            **dict(zip(_WRITTEN, _written(None, table, now), strict=True)),
            id=table.id,
            shoe=formats.write(table.shoe),
            invite_code=table.invite_code,
            created_at=table.created_at,
            variant=table.state.variant,
            visibility=table.setup.visibility,
            turn_seconds=table.setup.turn_seconds,
        )
        for table in tables
    )
    EventRow.objects.bulk_create(
        EventRow(table_id=table.id, seq=seq, format=formats.CURRENT, at=now, turn=turn, data=data)
        for table in tables
        for seq, turn, data in _event_rows(table)
    )
    outbox.write(messages)
    Participant.objects.bulk_create(each for table in tables for each in _participants(table, now))


def save(before: Table, after: Table, messages: list[outbox.Row], now: datetime, written_at: datetime | None) -> bool:
    """Store a change: its events, the new state and its outbox messages, in one transaction.

    This is optimistic concurrency. If the row is no longer at `before.version`, it writes nothing and returns False.
    A cached `before` must match `written_at` too, since after a failover its version may stand for another state.
    """
    write = _write_on_postgresql if connection.vendor == "postgresql" else _write_on_sqlite
    update = [*_written(before, after, now), after.id, before.version, written_at]
    same_visibility = before.setup.visibility is after.setup.visibility
    if same_visibility and before.state.status is after.state.status and set(before.user_ids) == set(after.user_ids):
        return write(after, update, messages, now)
    with transaction.atomic():
        if saved := write(after, update, messages, now):
            _index_participants(after, now)
            if not same_visibility:
                TableRow.objects.filter(id=after.id).update(visibility=after.setup.visibility)
    return saved


def _write_on_postgresql(table: Table, update: list[Any], messages: list[outbox.Row], now: datetime) -> bool:
    events = formats.write(_event_rows(table))
    return bool(run_prepared(_WRITE_ON_POSTGRESQL, [*update, now, events, now, formats.write(messages)]))


def _write_on_sqlite(table: Table, update: list[Any], messages: list[outbox.Row], now: datetime) -> bool:
    at = connection.ops.adapt_datetimefield_value(now)
    # Within a transaction this thread holds SQLite's lock already, and must not queue behind one who waits for it.
    lock = nullcontext() if connection.in_atomic_block else sqlite_writers
    with lock, transaction.atomic(savepoint=False), connection.cursor() as cursor:
        if not run_prepared(_UPDATE, update):
            return False
        cursor.executemany(_APPEND_ON_SQLITE, [(table.id, at, *row) for row in _event_rows(table)])
        if messages:
            cursor.executemany(_POST_ON_SQLITE, [(at, *message) for message in messages])
    return True


def _table(values: Sequence[Any]) -> Table:
    table_id, version, format, state, results, roster, setup, shoe, invite_code, created_at, due_at = values
    work.checkpoint()
    return Table(
        id=table_id,
        version=version,
        state=formats.read_state(state, format, results),
        roster=_rosters.decode(roster),
        setup=_setups.decode(setup),
        shoe=_shoes.decode(shoe),
        invite_code=invite_code,
        created_at=created_at,
        due_at=due_at,
        has_old_format=format < formats.CURRENT,
    )


def _written(before: Table | None, table: Table, now: datetime) -> list[Any]:
    """The values of the `_WRITTEN` columns, in order."""
    state = table.state
    stored = (
        (before.state.results, before.roster, before.setup) if before and not before.has_old_format else (None,) * 3
    )
    parts = zip((state.results, table.roster, table.setup), stored, strict=True)
    documents = [
        formats.write(replace(state, results=())),
        *(None if new is old else formats.write(new) for new, old in parts),
    ]
    listed = [state.status.value, table.is_rated, len(empty_seats(state))]
    return [table.version, formats.CURRENT, *documents, *listed, now, table.due_at, clocks.sweep_time(table)]


def _event_rows(table: Table) -> list[tuple[int, int | None, str]]:
    return [
        (seq, event.turn if isinstance(event, TurnTaken) else None, formats.write(event))
        for seq, event in enumerate(table.unsaved, table.state.seq - len(table.unsaved) + 1)
    ]


def _index_participants(table: Table, now: datetime) -> None:
    Participant.objects.filter(table_id=table.id).exclude(user_id__in=table.user_ids).delete()
    Participant.objects.bulk_create(
        _participants(table, now), update_conflicts=True, unique_fields=["table", "user"], update_fields=["status"]
    )


def _participants(table: Table, now: datetime) -> list[Participant]:
    status = table.state.status
    return [Participant(table_id=table.id, user_id=each, status=status, joined_at=now) for each in table.user_ids]
