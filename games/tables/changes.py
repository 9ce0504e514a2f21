"""The one way in which a table changes: read, decide, write if nobody came first, then wake whoever waits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from games.rules.events import BidMade, CardPlayed
from games.rules.refusals import Illegal
from games.tables import announcements, clocks, store
from games.tables.table import Table
from whist_service.kernel import jobs, metrics, notices
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.recent import Recent

_MAX_ATTEMPTS = 20
_last_written = Recent[str, tuple[Table, datetime]](most=1000)


def change(table_id: str, decide: Callable[[Table], Table], *, expected_turn: int | None = None) -> Table:
    """`decide` holds no lock and runs again after a lost race, so it must not write anything itself."""
    if saved := _change_unread(table_id, decide, expected_turn):
        return saved
    for _ in range(_MAX_ATTEMPTS):
        before = store.load(table_id)
        with rules_refusals():
            decided = decide(before)
        if not decided.unsaved and decided == before:
            return before
        if saved := _commit(before, decided):
            return saved
    raise Refusal(Code.UNAVAILABLE, "The table is very busy. Send the request again.", retry_after=1)


def begin(table: Table) -> Table:
    """Store a new table."""
    return _commit(None, table) or table


@contextmanager
def rules_refusals() -> Iterator[None]:
    try:
        yield
    except Illegal as illegal:
        detail = f"{illegal.field}: {illegal.detail}" if illegal.field else illegal.detail
        raise Refusal(Code(illegal.reason), detail, illegal.field) from None


def _change_unread(table_id: str, decide: Callable[[Table], Table], expected_turn: int | None) -> Table | None:
    """Spare the read where this process wrote the turn before. Only a write proves that guess, so it never refuses."""
    if written := _last_written.take(table_id):
        before, written_at = written
        with suppress(Refusal, Illegal):
            if before.state.turn == expected_turn and (decided := decide(before)).unsaved:
                return _commit(before, decided, written_at)
    return None


def _commit(before: Table | None, decided: Table, written_at: datetime | None = None) -> Table | None:
    now = timezone.now()
    after = replace(decided, version=decided.version + 1, due_at=clocks.next_due(before, decided, now))
    told = announcements.notices(before, after, now)
    messages = notices.topic.rows(told) + announcements.endings(before, after, now)
    if before is None:
        store.insert(after, messages, now, clocks.sweep_time(after))
    elif not store.save(before, after, messages, now, clocks.sweep_time(after), written_at):
        return None
    saved = replace(after, unsaved=())

    def committed() -> None:
        if saved.state.hand:
            _last_written.put(saved.id, (saved, now))
        _wake(after, told, now)

    transaction.on_commit(committed, robust=True)
    return saved


def _wake(table: Table, told: list[notices.Notice], now: datetime) -> None:
    announcements.publish(table, now)
    notices.announce(told)
    if clocks.waits_for_expert(table):
        jobs.enqueue("tables.think", table.id, table.state.turn, now.timestamp())
    elif clocks.wait_of(table).is_bot_turn:
        jobs.enqueue("tables.take_due_turn", table.id, at=table.due_at)
    for event in table.unsaved:
        if isinstance(event, BidMade | CardPlayed):
            metrics.moves.labels(event.by).inc()
