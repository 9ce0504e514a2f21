"""Streams and long-polls of one table. Each reader gets every event once, in order, through the views."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from games.live import presence
from games.live.chat import ChatMessage
from games.live.fanout.followers import MAX_UNREAD, Follower
from games.live.fanout.hub import get_hub
from games.live.messages import Heartbeat, Message, Presence, TurnAnnouncement
from games.rules.event_views import view_event
from games.rules.events import BidsTurnedUp, ContractSet, TrickWon, TurnTaken
from games.rules.views import Reader, view_hand
from games.tables import access, history, selectors
from games.tables.selectors import EVENTS_IN_A_PAGE, EventPage
from games.tables.table import LoggedEvent, Table
from games.tables.views import view_table, view_turn
from whist_service.kernel import pools
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Refusal

_MOVES = TurnTaken | TrickWon | BidsTurnedUp | ContractSet


class TableFollower(Follower):
    """Follows one table for one reader."""

    _table: Table
    """As of the last event that was taken."""
    _reader: Reader

    def __init__(self, caller: Caller, table_id: str) -> None:
        super().__init__(caller)
        (hub := get_hub()).add(self)
        self._watch = hub.watches.join(table_id, self)
        self.on_end.append(partial(hub.watches.leave, self._watch, self))
        self._newest: Table | None = None
        self._unread: list[LoggedEvent] = []

    def on_change(self, table: Table, events: list[LoggedEvent]) -> None:
        """Queue a new version of the table and its events, and wake the transport."""
        self._newest = table
        self._unread += events
        if len(self._unread) > MAX_UNREAD:
            self._drop_as_too_slow()
        self.wake()

    def on_chat(self, message: ChatMessage) -> None:
        """Ignore chat, which only a stream carries."""

    async def open(self, after: int | None, field: str = "after") -> None:
        """Load the table, and raise if this caller may not follow it. With `after` None, no event is replayed."""
        self._move_to(await get_hub().watches.load(self._watch))
        self._after = self._table.state.seq if after is None else after
        selectors.require_in_log(self._table, self._after, field)

    def _move_to(self, table: Table) -> None:
        # A seat may change hands, so who the reader is must be asked anew of each version.
        self._table, self._reader = table, access.reader_of(table, self.caller.principal)

    async def _read_page(self, after: int) -> EventPage:
        page = await pools.live.run(selectors.events_after, self._table, self._reader, after)
        self._require_open()
        return page

    async def _advance(self) -> list[LoggedEvent]:
        """Move to the newest known version, and return the events up to it. Fills a gap from the log."""
        table, heard, self._newest, self._unread = self._newest, self._unread, None, []
        if table is None or table.version <= self._table.version:
            return []
        after, through = self._table.state.seq, table.state.seq
        events = [each for each in heard if each.seq > after]
        if len(events) != through - after:
            events = await self._watch.read_log(after, through)
            self._require_open()
        self._move_to(table)
        return events


class LongPoll(TableFollower):
    is_stream = False

    async def open(self, after: int | None, field: str = "after") -> None:
        """Start from the table in memory. That may lag a little, so only the database may refuse a caller."""
        if after is None or not self._open_from_memory(after):
            await super().open(after, field)
        self.on_end.append(self._watch.linger)

    def _open_from_memory(self, after: int) -> bool:
        if (table := self._watch.table) is None or after > table.state.seq:
            return False
        try:
            self._move_to(table)
        except Refusal:
            return False
        self._after = after
        return True

    async def page(self, seconds: float) -> EventPage:
        """Return the events that are there already, or wait up to `seconds` for the next."""
        if (events := self._watch.recent_events(self._after, self._table.state.seq)) is None:
            return await self._read_page(self._after)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not events:
                    await self.wait()
                    events = await self._advance()
        shown = [view_event(each.event, each.seq, each.at, self._reader, self._table.state) for each in events]
        return EventPage(shown[:EVENTS_IN_A_PAGE], len(shown) > EVENTS_IN_A_PAGE)


class TableStream(TableFollower):
    """With `views`, a snapshot follows every change. Otherwise none follows a plain bid or card."""

    def __init__(self, caller: Caller, table_id: str, *, views: bool = False) -> None:
        super().__init__(caller, table_id)
        self._views = views
        self._chat: list[Message] = []
        self._presence: Presence | None = None
        self._presence_from: set[str] | None = None

    def on_chat(self, message: ChatMessage) -> None:
        if message.is_for(self.caller.user_id):
            self._chat.append(("chat", message.line))
            if len(self._chat) > MAX_UNREAD:
                self._drop_as_too_slow()
            self.wake()

    async def batches(self) -> AsyncIterator[list[Message]]:
        """Yield all that there is to send, one write at a time. It ends only by raising the reason."""
        self._schedule_heartbeat()
        yield [("snapshot", view_table(self._table, self._reader))]
        while self._after < self._table.state.seq:
            yield await self._replay()
        yield self._turn() + self._non_log_messages()
        while True:
            await self.wait()
            before = self._table
            events = await self._advance()
            # A reader who lags would otherwise skip these views, and never see some cards.
            for table in history.between(before, self._table, events) if self._views else ():
                count = table.state.seq - events[0].seq + 1
                shown, events = self._shown(events[:count]), events[count:]
                yield [*shown, ("snapshot", view_table(table, self._reader))]
                self._require_open()
            if batch := self._changes(before, events) + self._non_log_messages():
                yield batch

    async def _replay(self) -> list[Message]:
        page = await self._read_page(self._after)
        self._after = page.events[-1].seq
        return [("event", event) for event in page.events]

    def _shown(self, events: list[LoggedEvent]) -> list[Message]:
        return [("event", view_event(each.event, each.seq, each.at, self._reader, None)) for each in events]

    def _changes(self, before: Table, events: list[LoggedEvent]) -> list[Message]:
        table, reader = self._table, self._reader
        if table is before:
            return []
        batch = self._shown(events)
        only_moves = events and all(isinstance(each.event, _MOVES) for each in events)
        if more_than_moves := not only_moves or table.roster != before.roster or table.setup != before.setup:
            self._presence_from = None
        if more_than_moves or self._views:
            batch.append(("snapshot", view_table(table, reader)))
        return batch + self._turn()

    def _turn(self) -> list[Message]:
        state = self._table.state
        if (turn := view_turn(self._table)) is None:
            return []
        hand = view_hand(state, self._reader) if turn.seat is self._reader.seat else None
        legal, now = hand.legal_cards if hand else (), datetime.now(UTC)
        return [("turn", TurnAnnouncement(state.seq, turn.number, turn.seat, turn.kind, turn.deadline, legal, now))]

    def _non_log_messages(self) -> list[Message]:
        """Take the chat, presence and heartbeat messages that are due."""
        batch, self._chat = [] if self._reader.blind else self._chat, []
        if self._watch.connected is not self._presence_from:
            self._presence_from = self._watch.connected
            if (now := Presence(presence.seats_of(self._table, self._presence_from))) != self._presence:
                self._presence = now
                batch.append(("presence", now))
        if self._take_heartbeat():
            batch.append(("heartbeat", Heartbeat(self._table.state.seq, datetime.now(UTC))))
        return batch
