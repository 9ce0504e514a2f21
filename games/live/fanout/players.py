"""Streams of one player's notices, across all their tables."""

import time
from collections import deque
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from functools import partial
from itertools import islice

import msgspec
from msgspec.structs import replace

from games.live.fanout.followers import MAX_UNREAD, Follower
from games.live.fanout.subscriber import Subscriber
from games.live.messages import Heartbeat, Message, Waiting
from whist_service.kernel import notices, pools
from whist_service.kernel.callers import Caller
from whist_service.kernel.notices import Notice

SECONDS_BETWEEN_CHECKS = 60
_CHECK_BATCH_SIZE = 5
_CHECK_BATCH_SIZE_AFTER_OUTAGE = 100
_REMEMBERED = 16
_ANY_TIME = datetime.fromtimestamp(0, UTC)
_notices = msgspec.json.Decoder(Notice)


def waiting_for(user_id: str) -> Waiting:
    return Waiting(notices.pending(user_id), datetime.now(UTC))


class PlayerStream(Follower):
    """A stream of notices. They have no log, so if one may have been lost it sends a new snapshot."""

    def __init__(self, players: "Players", caller: Caller) -> None:
        super().__init__(caller)
        self._players = players
        self.checked_at = time.monotonic()
        self._check_is_due = False
        self._unread: list[Message] = []
        self._recent: deque[Notice] = deque(maxlen=_REMEMBERED)
        self._shown: set[Notice] | None = None

    def on_notice(self, notice: Notice) -> None:
        if notice not in self._recent:
            self._recent.append(notice)
            self._unread.append(("notice", notice))
            if len(self._unread) > MAX_UNREAD:
                self._drop_as_too_slow()
            self.wake()

    def check_again(self) -> None:
        self.checked_at, self._check_is_due = time.monotonic(), True
        self.wake()

    async def open(self) -> None:
        self._unread[:0] = await self._snapshot()

    async def batches(self) -> AsyncIterator[list[Message]]:
        """Yield all that there is to send, one write at a time. It ends only by raising the reason."""
        self._schedule_heartbeat()
        while True:
            await self.wait()
            batch, self._unread = self._unread, []
            if any(name == "notice" for name, _ in batch):
                self._shown = None
            if self._check_is_due:
                self._check_is_due = False
                batch += await self._snapshot()
            if self._take_heartbeat():
                batch.append(("heartbeat", Heartbeat(None, datetime.now(UTC))))
            if batch:
                yield batch

    async def _snapshot(self) -> list[Message]:
        """Load what is waiting for the player. Returns no message if the last snapshot still holds."""
        waiting = await self._players.load(self.caller.user_id)
        self._require_open()
        before, self._shown = self._shown, {replace(notice, at=_ANY_TIME) for notice in waiting.notices}
        return [("snapshot", waiting)] if self._shown != before else []


class Players:
    """The players who have a stream open to this process."""

    def __init__(self, subscriber: Subscriber) -> None:
        self._subscriber = subscriber
        self._streams: dict[str, list[PlayerStream]] = {}
        self._by_last_check: dict[PlayerStream, None] = {}

    def join(self, stream: PlayerStream) -> None:
        user_id = stream.caller.user_id
        self._streams.setdefault(user_id, []).append(stream)
        self._by_last_check[stream] = None
        self._subscriber.listen(notices.channel_of(user_id), partial(self._on_message, user_id))
        stream.on_end.append(partial(self._leave, stream))

    async def load(self, user_id: str) -> Waiting:
        await self._subscriber.until_subscribed(notices.channel_of(user_id))
        return await pools.live.run(waiting_for, user_id)

    async def poll(self) -> None:
        """Have some streams reload their snapshots: a few as a routine, and many after Redis has been down."""
        now = time.monotonic()
        for count, stream in enumerate(list(islice(self._by_last_check, _CHECK_BATCH_SIZE_AFTER_OUTAGE))):
            is_routine = count < _CHECK_BATCH_SIZE and now > stream.checked_at + SECONDS_BETWEEN_CHECKS
            if is_routine or not self._subscriber.connected_since(stream.checked_at):
                self._check(stream)

    def _check(self, stream: PlayerStream) -> None:
        self._by_last_check[stream] = self._by_last_check.pop(stream)
        stream.check_again()

    def _on_message(self, user_id: str, payload: bytes) -> None:
        notice = None if payload == notices.OUTDATED else _notices.decode(payload)
        for stream in tuple(self._streams[user_id]):
            if notice is None:
                self._check(stream)
            else:
                stream.on_notice(notice)

    def _leave(self, stream: PlayerStream) -> None:
        user_id = stream.caller.user_id
        del self._by_last_check[stream]
        self._streams[user_id].remove(stream)
        if not self._streams[user_id]:
            del self._streams[user_id]
            self._subscriber.forget(notices.channel_of(user_id))
