"""The one way in which a table changes: read it, decide, write the result, then wake whoever waits."""

from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games.rules.events import TurnTaken
from games.rules.refusals import Illegal
from games.tables import announcements, clocks, outages, store
from games.tables.table import Table
from games.tables.wording import explain
from whist_service.kernel import jobs, metrics, notices, outbox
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
    return begin_all([table])[0]


def begin_all(drafts: Sequence[Table], *, head_start: timedelta = timedelta()) -> list[Table]:
    """Store new tables together. Their first clocks run for `head_start` longer."""
    now = timezone.now()
    tables = [_next_version(None, draft, now + head_start if _is_timed(draft) else now) for draft in drafts]
    told = [announcements.notices(None, table, now) for table in tables]
    messages = [row for table, each in zip(tables, told, strict=True) for row in _messages(None, table, each, now)]
    store.insert(tables, messages, now)

    def after_commit() -> None:
        if head_start and timezone.now() > now + head_start:  # The commit took some of the players' time.
            outages.give_clocks_back(timezone.now())
        for table, new_notices in zip(tables, told, strict=True):
            _after_commit(table, new_notices, now)

    transaction.on_commit(after_commit, robust=True)
    return [replace(table, unsaved=()) for table in tables]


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


def _commit(before: Table, decided: Table, written_at: datetime | None = None) -> Table | None:
    after = _next_version(before, decided, now := timezone.now())
    new_notices = announcements.notices(before, after, now)
    if not store.save(before, after, _messages(before, after, new_notices, now), now, written_at):
        return None
    transaction.on_commit(lambda: _after_commit(after, new_notices, now), robust=True)
    return replace(after, unsaved=())


def _next_version(before: Table | None, decided: Table, now: datetime) -> Table:
    due_at = clocks.next_due(before, decided, now)
    return replace(decided, version=decided.version + 1, due_at=due_at, has_old_format=False)


def _is_timed(table: Table) -> bool:
    return clocks.wait_of(table) is clocks.Wait.CLOCK


def _messages(before: Table | None, after: Table, told: list[notices.Notice], now: datetime) -> list[outbox.Row]:
    return notices.topic.rows(told) + announcements.outbox_rows(before, after, now)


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
        if isinstance(event, TurnTaken):
            metrics.moves.labels(event.by).inc()
