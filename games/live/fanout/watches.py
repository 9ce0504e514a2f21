"""The tables that this process has readers for. Each pub/sub message is decoded once, for all of them."""

import asyncio
import time
from collections import deque
from typing import Protocol

import msgspec

from games.live import chat, presence
from games.live.fanout.subscriber import Subscriber
from games.live.store import changed_tables
from games.tables import announcements, store
from games.tables.models import TableRow
from games.tables.table import LoggedEvent, Table
from whist_service.kernel import pools
from whist_service.kernel.errors import Code, Refusal

_LOAD_BATCH_SIZE = 200
_RECENT_EVENTS = 32
_LINGER_SECONDS = 5
_WENT_BACK = "The database has gone back to an earlier state. Connect again, and fetch the table."
_changes = msgspec.json.Decoder(announcements.TableChanged)
_lines = msgspec.json.Decoder(chat.ChatMessage)


class Watcher(Protocol):
    def on_change(self, table: Table, events: list[LoggedEvent]) -> None: ...
    def on_chat(self, message: chat.ChatMessage) -> None: ...
    def wake(self) -> None: ...
    def end(self, why: Refusal) -> None: ...


class Watch:
    """Passes each version of one table to its readers, at most once and in order."""

    def __init__(self, table_id: str) -> None:
        self.table_id = table_id
        self.watchers: tuple[Watcher, ...] = ()
        self.table: Table | None = None
        self.version = 0
        self.user_ids: list[str] = []
        self.kept_until = 0.0
        """It outlasts its readers, so that a long-poll that comes back needs nothing from the database."""
        self._recent: deque[LoggedEvent] = deque(maxlen=_RECENT_EVENTS)
        self.connected: set[str] = set()
        self._last_read: tuple[tuple[int, int], asyncio.Task[list[LoggedEvent]]] | None = None

    def on_change(self, payload: bytes) -> None:
        change = _changes.decode(payload)
        self.offer(change.table, change.events)

    def on_chat(self, payload: bytes) -> None:
        message = _lines.decode(payload)
        for watcher in self.watchers:
            watcher.on_chat(message)

    def offer(self, table: Table, events: list[LoggedEvent]) -> None:
        if table.version > self.version:
            if self.table and self.table.state.seq + len(events) != table.state.seq:
                self._recent.clear()
            self._recent += events
            self.table, self.version, self.user_ids = table, table.version, table.user_ids
            for watcher in self.watchers:
                watcher.on_change(table, events)

    def recent_events(self, after: int, through: int) -> list[LoggedEvent] | None:
        """Return these events if they are all in memory."""
        events = [each for each in self._recent if after < each.seq <= through]
        return events if len(events) == through - after else None

    def linger(self) -> None:
        self.kept_until = time.monotonic() + _LINGER_SECONDS

    def end(self, why: Refusal) -> None:
        self.table, self.version = None, 0
        self._recent.clear()
        for watcher in self.watchers:
            watcher.end(why)

    def set_connected(self, user_ids: set[str]) -> None:
        if user_ids != self.connected:
            self.connected = user_ids
            for watcher in self.watchers:
                watcher.wake()

    async def read_log(self, after: int, through: int) -> list[LoggedEvent]:
        """Read a gap in the events. A lost message leaves every reader with the same gap, so they share one read."""
        if self._last_read is None or self._last_read[0] != (after, through) or self._last_read[1].done():
            reading = asyncio.create_task(pools.live.run(store.read_log, self.table_id, after, through))
            self._last_read = (after, through), reading
        return await asyncio.shield(self._last_read[1])


class Watches:
    def __init__(self, subscriber: Subscriber) -> None:
        self._subscriber = subscriber
        self._watches: dict[str, Watch] = {}

    def join(self, table_id: str, watcher: Watcher) -> Watch:
        if (watch := self._watches.get(table_id)) is None:
            watch = self._watches[table_id] = Watch(table_id)
            self._subscriber.listen(chat.channel_of(table_id), watch.on_chat)
            self._subscriber.listen(announcements.channel_of(table_id), watch.on_change)
        watch.watchers += (watcher,)
        return watch

    def leave(self, watch: Watch, watcher: Watcher) -> None:
        watch.watchers = tuple(each for each in watch.watchers if each is not watcher)
        if not watch.watchers and watch.kept_until < time.monotonic():
            self._drop(watch)

    def _drop(self, watch: Watch) -> None:
        del self._watches[watch.table_id]
        self._subscriber.forget(chat.channel_of(watch.table_id))
        self._subscriber.forget(announcements.channel_of(watch.table_id))

    async def load(self, watch: Watch) -> Table:
        """Load the table as it is now. A reader who has joined is then told of every later version."""
        await self._subscriber.until_subscribed(announcements.channel_of(watch.table_id))
        table, connected = await pools.live.run(_load_with_presence, watch.table_id)
        if not watch.version:
            watch.offer(table, [])
        watch.set_connected(connected)
        return table

    async def poll(self) -> None:
        """Reload the tables that have changed, in case a pub/sub message was lost."""
        now = time.monotonic()
        for unread in [each for each in self._watches.values() if not each.watchers and each.kept_until < now]:
            self._drop(unread)
        versions = {table_id: watch.version for table_id, watch in self._watches.items() if watch.version}
        changed = await pools.live.run(changed_tables, versions) if versions else []
        for start in range(0, len(changed), _LOAD_BATCH_SIZE):
            batch = changed[start : start + _LOAD_BATCH_SIZE]
            tables = await pools.live.run(_load_all, batch)
            for watch in filter(None, map(self._watches.get, batch)):
                if (table := tables.get(watch.table_id)) is None:
                    watch.end(store.no_such_table())
                elif table.version < versions[watch.table_id]:  # As after a failover that lost writes.
                    watch.end(Refusal(Code.UNAVAILABLE, _WENT_BACK, retry_after=1))
                else:
                    watch.offer(table, [])

    async def poll_presence(self) -> None:
        if watched := [(watch, watch.user_ids, watch.connected) for watch in self._watches.values()]:
            seated = [user_id for _, user_ids, _ in watched for user_id in user_ids]
            connected = await pools.live.run(presence.connected, seated)
            for watch, user_ids, before in watched:
                if watch.connected is before:  # Otherwise a stream has opened meanwhile, with fresher news.
                    watch.set_connected(connected.intersection(user_ids))


def _load_with_presence(table_id: str) -> tuple[Table, set[str]]:
    table = store.load(table_id)
    return table, presence.connected(table.user_ids)


def _load_all(table_ids: list[str]) -> dict[str, Table]:
    return {row.id: store.from_row(row) for row in TableRow.objects.filter(id__in=table_ids)}
