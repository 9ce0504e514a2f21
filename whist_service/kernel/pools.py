"""The thread pools in which a web process runs blocking code, for HTTP and WebSocket alike.

Each kind of work has its own pool, so that a report or a password hash never holds up a move.
"""

import asyncio
import contextvars
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import nullcontext, suppress
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.utils.translation import gettext_noop

from whist_service.kernel import limits, metrics, work
from whist_service.kernel.database import drop_dead_connection
from whist_service.kernel.delays import delays
from whist_service.kernel.errors import Code, Refusal, refusal_for
from whist_service.kernel.fair_queue import FairQueue, Share
from whist_service.kernel.work import Attempt, Client

Result = TypeVar("Result")

_THROTTLED_AT_ONCE = 20
_SHARES_OF_AN_ADDRESS = 16
_SMALL_BYTES = 16 * 1024
_MAX_QUEUED_BYTES = 64 * 1024 * 1024
_WAITING = "This is waiting for another service. Send the request again."
_OVERLOADED = gettext_noop("The service is overloaded. Send the request again.")
_STUCK = gettext_noop("The service is not keeping up. Send the request again.")
_OVERRAN = "This is taking too long, and may yet be done. Send it again with its `turn` or Idempotency-Key."
_TOO_MANY = "Too many of your requests are waiting. Send fewer at once."


def wait_for(name: str, awaited: Future[None], seconds: float) -> None:
    """Wait for `awaited`, for at most `seconds`, without holding a pool's thread. Call it before writing anything.

    In a pool it raises. The pool drops that answer, waits on the event loop, and runs the request again from its start.
    A request waits only once for each `name`, so this then returns at once.
    """
    if (attempt := work.attempt.get()) is None:
        wait([awaited], seconds)
    elif name not in attempt.waited:
        attempt.waited, attempt.waits_for, attempt.wait_seconds = (*attempt.waited, name), awaited, seconds
        raise Refusal(Code.UNAVAILABLE, _WAITING, retry_after=1)


def count_operation() -> None:
    """A GraphQL request that has run several operations can't be run again, as one may have written something."""
    if attempt := work.attempt.get():
        attempt.operations += 1


class ThreadPool:
    """A few threads, each with a lasting database connection, behind a fair queue that sheds load with a 503.

    Work that has not begun after `queue_timeout` seconds is dropped. Work that has begun gets `run_timeout` more.
    """

    def __init__(
        self, name: str, threads: int, *, queue_timeout: float, run_timeout: float | None, max_queued: int = 1000
    ) -> None:
        self.name, self.queue_timeout, self.run_timeout = name, queue_timeout, run_timeout
        self.stuck: set[Future[Any]] = set()
        self._threads, self._max_queued = threads, max_queued
        self._shed_requests = metrics.shed_requests.labels(name)
        # Being set back must not in itself make a request time out.
        self._queue = FairQueue(self._capacity, max_setback_seconds=queue_timeout / 2)
        self._queued_bytes, self._last_finished = 0, 0.0
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._turns: WeakKeyDictionary[Future[None], asyncio.Lock] = WeakKeyDictionary()

    @property
    def in_flight(self) -> int:
        return self._queue.size

    async def run(self, function: Callable[..., Result], *args: Any, size: int = 0) -> Result:
        """Call `function` in a thread, for the client in `work.client`. `size` is that of the request's body."""
        if size > _SMALL_BYTES and self._queued_bytes + size > _MAX_QUEUED_BYTES:
            raise self._shed(_OVERLOADED)
        self._queued_bytes += size
        try:
            result = await self._run_once(attempt := Attempt(), function, args)
            while (awaited := attempt.waits_for) and attempt.operations <= 1:
                await asyncio.wait([asyncio.wrap_future(awaited)], timeout=attempt.wait_seconds)
                # Those who waited for the same thing go one at a time, so that they don't fill the queue.
                async with self._turns.setdefault(awaited, asyncio.Lock()):
                    result = await self._run_once(attempt := Attempt(attempt.waited), function, args)
        except work.TooCostly:
            pass  # Out here, the traceback no longer holds all that the attempt had built.
        else:
            return result
        finally:
            self._queued_bytes -= size
        return await costly.run(function, *args, size=size)

    async def _run_once(self, attempt: Attempt, function: Callable[..., Result], args: tuple[Any, ...]) -> Result:
        client = work.client.get()
        share = self._share_of(client)
        attempt.may_be_costly = self is costly or client is None
        if self is not moves and client:
            attempt.gives_way = _others_are_running if self is costly else _moves_are_running
        # A player needs these to move, or to see their turn. One who waits behind their own requests is owed nothing.
        is_owed = client is not None and share.is_rested and (client.is_moving or self in (api, live))
        is_owed_move = is_owed and client is not None and client.is_moving
        try:
            with delays.answering_a_move() if is_owed_move else nullcontext():
                await self._enter(share, client, is_owed=is_owed)
                return await self._run_in_thread(share, attempt, function, args)
        finally:
            delays.is_outage |= is_owed_move and attempt.met_database_error
            share.throttled_in_a_row = share.throttled_in_a_row + 1 if attempt.was_throttled else 0
            if share.throttled_in_a_row > _THROTTLED_AT_ONCE:  # It ignores Retry-After, so it is made to wait.
                await asyncio.sleep(1)

    def _share_of(self, client: Client | None) -> Share:
        if client is None:
            return self._queue.share_of("", self._threads)
        if client.has_token:  # One token never gets every thread.
            return self._queue.share_of(client.key, max(1, self._threads - 1))
        # An address may be a whole hall that is signing up, so it counts as several clients.
        count = 1 if self is costly else _SHARES_OF_AN_ADDRESS
        shares = [self._queue.share_of(f"{client.key} {number}", self._threads) for number in range(count)]
        return min(shares, key=lambda share: (share.running + len(share.waiting), not share.is_rested))

    async def _enter(self, share: Share, client: Client | None, *, is_owed: bool) -> None:
        began = time.monotonic()
        try:
            self._make_room(share, client)
            await self._queue.enter(share, self.queue_timeout)
        except (Refusal, TimeoutError) as error:
            delays.is_outage |= is_owed
            raise error if isinstance(error, Refusal) else self._shed(_OVERLOADED) from None
        if is_owed:
            delays.note_wait(time.monotonic() - began)

    async def _run_in_thread(
        self, share: Share, attempt: Attempt, function: Callable[..., Result], args: tuple[Any, ...]
    ) -> Result:
        def leave() -> None:
            self._last_finished = time.monotonic()
            self.stuck.discard(running)
            self._queue.leave(share, attempt.cpu_seconds if is_charged else 0)

        def leave_from_thread(_: object) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(leave)

        loop, is_charged = asyncio.get_running_loop(), work.client.get() is not None
        running = self._executor.submit(contextvars.copy_context().run, self._call, attempt, function, args)
        try:
            return await self._wait(running, attempt.arrived)
        finally:
            if running.done():
                leave()
            else:  # It overran or was cancelled, and keeps its place for as long as it keeps its thread.
                running.add_done_callback(leave_from_thread)

    def _capacity(self) -> int:
        # A line of moves that is advancing wants the CPU. One that stands still is waiting for the database.
        moves_are_behind = moves._queue.has_line and time.monotonic() - moves._last_finished < 0.1
        return 1 if moves_are_behind and self is not moves else self._threads

    def _make_room(self, share: Share, client: Client | None) -> None:
        if len(self.stuck) >= self._threads:  # As when the database has gone silent.
            raise self._shed(_STUCK)
        if client and client.has_token and len(share.waiting) >= self._max_queued // 2:
            raise _too_many()
        if self.in_flight >= self._max_queued:
            if len((longest := self._queue.longest()).waiting) <= len(share.waiting) + 1:
                raise self._shed(_OVERLOADED)
            if not (last := longest.waiting.pop()).done():
                last.set_exception(_too_many())

    async def _wait(self, running: Future[Result], arrived: float) -> Result:
        seconds = self.run_timeout and arrived + self.queue_timeout + self.run_timeout - time.monotonic()
        try:
            async with asyncio.timeout(seconds):
                return await asyncio.wrap_future(running)
        except TimeoutError:
            if running.done() and not running.cancelled():  # The error is its own, or the loop was busy meanwhile.
                return running.result()
            self.stuck.add(running)
            raise self._shed(_OVERRAN) from None

    def _call(self, attempt: Attempt, function: Callable[..., Result], args: tuple[Any, ...]) -> Result:
        """Run `function` on a sound connection, charge its CPU time, and turn a database outage into a 503."""
        client, database = work.client.get(), connections[DEFAULT_DB_ALIAS]
        work.begin(attempt)
        try:
            drop_dead_connection()
            if self is costly and client and client.caller and not client.is_moving:
                limits.check_work(client.caller)
            return function(*args)
        except Exception as error:
            if (refusal := refusal_for(error)) is None or refusal is error:
                raise
            raise refusal from error
        finally:
            attempt.cpu_seconds = time.thread_time() - attempt.cpu_began
            attempt.met_database_error = database.errors_occurred
            if client:
                limits.charge_work(client, attempt.cpu_seconds)

    def _shed(self, detail: str) -> Refusal:
        self._shed_requests.inc()
        return Refusal(Code.UNAVAILABLE, detail, retry_after=1)


def _too_many() -> Refusal:
    metrics.throttled_requests.labels("in_flight").inc()
    return Refusal(Code.RATE_LIMITED, _TOO_MANY, retry_after=1)


def _moves_are_running() -> bool:
    return bool(moves.in_flight)


def _others_are_running() -> bool:
    return any(pool.in_flight for pool in (moves, api, slow, live, pages))


moves = ThreadPool("moves", 2 * settings.WEB_THREADS, queue_timeout=5, run_timeout=5)
api = ThreadPool("api", settings.WEB_THREADS, queue_timeout=5, run_timeout=5)
slow = ThreadPool("slow", 2, queue_timeout=30, run_timeout=30, max_queued=5000)
costly = ThreadPool("costly", 2, queue_timeout=30, run_timeout=30)
external = ThreadPool("external", 2, queue_timeout=10, run_timeout=10)
pages = ThreadPool("pages", 3, queue_timeout=30, run_timeout=None)
# After a restart every stream reconnects at once, and a browser's EventSource gives up at a 503.
live = ThreadPool("live", 3, queue_timeout=8, run_timeout=2, max_queued=50_000)
health = ThreadPool("health", 1, queue_timeout=2, run_timeout=1)
