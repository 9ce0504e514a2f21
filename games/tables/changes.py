"""The one way in which a table changes: read it, decide, write the result, then wake whoever waits."""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games.rules.events import BidMade, CardPlayed
from games.rules.refusals import Illegal
from games.tables import announcements, clocks, store
from games.tables.table import Table
from games.tables.wording import explain
from whist_service.kernel import jobs, metrics, notices
from whist_service.kernel.errors import Code, Refusal

_MAX_ATTEMPTS = 20
_MAX_CACHED_TABLES = 1000
_last_written: OrderedDict[str, tuple[Table, datetime]] = OrderedDict()
"""The tables that this process wrote last, and when. Threads share it without a lock: a race is only a miss."""


def change(table_id: str, decide: Callable[[Table], Table], *, expected_turn: int | None = None) -> Table:
    """Load a table, apply `decide` to it, and store the result.

    No lock is held. If another write comes first, `decide` runs again on the new state, so it must not write anything.
    """
    if saved := _change_cached(table_id, decide, expected_turn):
        return saved
    for _attempt in range(_MAX_ATTEMPTS):
        before = store.load(table_id)
        with rules_refusals():
            decided = decide(before)
        if not decided.unsaved and decided == before:
            return before
        if saved := _commit(before, decided):
            return saved
    raise Refusal(Code.UNAVAILABLE, _("The table is very busy. Send the request again."), retry_after=1)


def begin(table: Table) -> Table:
    """Store a new table."""
    return _commit(None, table) or table


@contextmanager
def rules_refusals() -> Iterator[None]:
    """Turn the rules' `Illegal` into the API's `Refusal`."""
    try:
        yield
    except Illegal as illegal:
        detail = f"{illegal.field}: {explain(illegal)}" if illegal.field else explain(illegal)
        raise Refusal(Code(illegal.reason), detail, illegal.field) from None


def _change_cached(table_id: str, decide: Callable[[Table], Table], expected_turn: int | None) -> Table | None:
    """Try a move on the copy that this process wrote last, which saves a read. Returns None if it must be read.

    The copy may be stale, and only a successful write proves that it was not. So an error here is never the answer.
    """
    if cached := _last_written.pop(table_id, None):
        before, written_at = cached
        with suppress(Refusal, Illegal):
            if before.state.turn == expected_turn and (decided := decide(before)).unsaved:
                return _commit(before, decided, written_at)
    return None


def _commit(before: Table | None, decided: Table, written_at: datetime | None = None) -> Table | None:
    now = timezone.now()
    after = replace(decided, version=decided.version + 1, due_at=clocks.next_due(before, decided, now))
    new_notices = announcements.notices(before, after, now)
    messages = notices.topic.rows(new_notices) + announcements.outbox_rows(before, after, now)
    if before is None:
        store.insert(after, messages, now, clocks.sweep_time(after))
    elif not store.save(before, after, messages, now, clocks.sweep_time(after), written_at):
        return None
    transaction.on_commit(lambda: _after_commit(after, new_notices, now), robust=True)
    return replace(after, unsaved=())


def _after_commit(table: Table, new_notices: list[notices.Notice], now: datetime) -> None:
    """Wake the streams, and queue the next bot's turn. If any of this is lost, a poll or a sweep makes up for it."""
    if table.state.hand:
        _last_written[table.id] = replace(table, unsaved=()), now
        if len(_last_written) > _MAX_CACHED_TABLES:
            _last_written.popitem(last=False)
    announcements.publish(table, now)
    notices.announce(new_notices)
    if clocks.waits_for_expert(table):
        jobs.enqueue("tables.think", table.id, table.state.turn, now.timestamp())
    elif clocks.wait_of(table).is_bot_turn:
        jobs.enqueue("tables.take_due_turn", table.id, at=table.due_at)
    for event in table.unsaved:
        if isinstance(event, BidMade | CardPlayed):
            metrics.moves.labels(event.by).inc()
