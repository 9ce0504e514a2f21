"""Tracks this process's open streams: it limits them for each user, and ends those whose tokens are revoked."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextvars import Context
from functools import cache, partial

import msgspec
from django.conf import settings

from accounts.authentication import CREDENTIALS_CHANNEL, still_valid
from games.live import presence
from games.live.fanout.followers import Follower
from games.live.fanout.players import Players, PlayerStream
from games.live.fanout.subscriber import RedisSubscriber, Subscriber
from games.live.fanout.watches import Watches
from whist_service.kernel import metrics, pools, stopping
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal

log = logging.getLogger(__name__)

MAX_STREAMS_PER_USER = 50
MAX_STREAMS_PER_SERVER = 10_000
REPLACEABLE_AFTER_SECONDS = 120
POLL_SECONDS = 1.0
_CHECK_BATCH_SIZE = 500
_MIN_CLOSED_AT_ONCE, _MAX_STEPS_TO_CLOSE = 20, 60


@cache
def get_hub() -> "Hub":
    """This process's hub. The first call starts it, and must be made on the event loop."""
    return Hub()


class Hub:
    def __init__(self) -> None:
        self._subscriber = RedisSubscriber() if settings.REDIS_URL else Subscriber()
        self.watches = Watches(self._subscriber)
        self.players = Players(self._subscriber)
        self._followers: dict[str, list[Follower]] = {}
        self._revoked_principals: set[str] = set()
        self._unchecked: list[str] = []
        self._revoked = asyncio.Event()
        self._closed_at_once = _MIN_CLOSED_AT_ONCE
        stopping.closers.append(self._close_some)
        self._subscriber.listen(CREDENTIALS_CHANNEL, self._on_revocation)
        polls = (self.watches.poll, self._poll_presence, self.players.poll, self._poll_credentials)
        work = [self._subscriber.run(), self._check_revoked(), *map(_repeat, polls)]
        # Empty contexts, so that their log lines carry no request's id.
        self._tasks = [asyncio.create_task(each, context=Context()) for each in work]

    def follow_player(self, caller: Caller) -> PlayerStream:
        self.add(stream := PlayerStream(self.players, caller))
        self.players.join(stream)
        return stream

    def _close_some(self) -> None:
        """End streams, so that their readers move to another server. All at once would hold up its moves."""
        followers = [each for followers in self._followers.values() for each in followers]
        self._closed_at_once = max(self._closed_at_once, len(followers) // _MAX_STEPS_TO_CLOSE)
        for follower in followers[: self._closed_at_once]:
            follower.close()

    def add(self, follower: Follower) -> None:
        """Track a stream until it ends. Raises if its caller has too many."""
        self._enforce_limit(follower)
        self._followers.setdefault(follower.caller.principal, []).append(follower)
        if user_id := follower.caller.user_id:
            presence.hold(user_id)
        metrics.streams.inc()
        follower.on_end.append(partial(self._remove, follower))

    def _enforce_limit(self, follower: Follower) -> None:
        others = self._followers.get(follower.caller.principal, [])
        who, limit = ("server", MAX_STREAMS_PER_SERVER) if follower.caller.is_server else ("user", MAX_STREAMS_PER_USER)
        if len(others) < limit or not settings.RATE_LIMITS:
            return
        detail = f"One {who} may have {limit:,} streams open. Close one first."
        too_many = Refusal(Code.RATE_LIMITED, detail, retry_after=5)
        # A phone's dead connections look open for minutes, and must never lock it out.
        if follower.opened_at - others[0].opened_at < REPLACEABLE_AFTER_SECONDS:
            raise too_many
        others[0].end(too_many)

    def _remove(self, follower: Follower) -> None:
        principal = follower.caller.principal
        self._followers[principal].remove(follower)
        if not self._followers[principal]:
            del self._followers[principal]
        if user_id := follower.caller.user_id:
            presence.release(user_id, is_leaving=follower.is_stream)
        metrics.streams.dec()

    async def _poll_presence(self) -> None:
        if presence.has_work():
            await pools.live.run(presence.store_leases)
        await self.watches.poll_presence()

    def _on_revocation(self, payload: bytes) -> None:
        if (principal := msgspec.json.decode(payload, type=str)) in self._followers:
            self._revoked_principals.add(principal)
            self._revoked.set()

    async def _check_revoked(self) -> None:
        while await self._revoked.wait():
            self._revoked.clear()
            principals, self._revoked_principals = list(self._revoked_principals), set()
            await _log_errors(self._check(principals))

    async def _poll_credentials(self) -> None:
        """Check the next batch of tokens, since one may have expired or its revocation may have been lost."""
        self._unchecked = self._unchecked or list(self._followers)
        batch, self._unchecked = self._unchecked[:_CHECK_BATCH_SIZE], self._unchecked[_CHECK_BATCH_SIZE:]
        await self._check(batch)

    async def _check(self, principals: list[str]) -> None:
        followers = [follower for each in principals for follower in self._followers.get(each, ())]
        if followers:
            valid = set(await pools.live.run(still_valid, list({follower.caller for follower in followers})))
            for follower in followers:
                if follower.caller not in valid:
                    follower.end(Refusal(Code.UNAUTHENTICATED, "The token has expired, or was revoked."))


async def _repeat(poll: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(POLL_SECONDS)
        await _log_errors(poll())


async def _log_errors(work: Awaitable[None]) -> None:
    try:
        await work
    except Refusal as outage:
        log.debug("Left to the next poll: %s", outage)
    except Exception:
        log.exception("A poll for the streams failed.")
