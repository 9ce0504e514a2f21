"""A web process's heartbeat. Twice a second it checks that a move could be stored, and says how far it has served.

It runs on the event loop, so a process that is too busy to read requests misses it too.
"""

import asyncio
import logging
import shutil
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db import OperationalError, ProgrammingError, connection, transaction
from django.utils import timezone

from games.tables import outages
from whist_service.kernel import metrics, pools
from whist_service.kernel.delays import delays
from whist_service.kernel.errors import Refusal, write_failures
from whist_service.kernel.ids import new_id

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_DISK_CHECKS = 15
_UNWRITABLE_FOR_SECONDS = 5
_MIN_FREE_BYTES = 1024 * 1024
# The timeout is under PostgreSQL's for deadlocks, so that a heartbeat never costs a migration its transaction.
_TAKE_A_MOVES_LOCKS = """SET LOCAL lock_timeout = '500ms';
    LOCK tables_table, tables_event, kernel_outboxmessage IN ROW EXCLUSIVE MODE;
    LOCK accounts_token IN ACCESS SHARE MODE"""
# The heartbeat's own rows fit in their pages, so they can be written to a full disk.
_TAKE_NEW_PAGES = "CREATE TEMP TABLE whist_room ON COMMIT DROP AS SELECT repeat('x', 1000) FROM generate_series(1, 100)"


class Heartbeat:
    def __init__(self) -> None:
        self.is_failing = False
        self._process = new_id()
        self._was_down = True
        self._disk_check_due = 0.0

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self._beat(is_alone=not settings.REDIS_URL)
        beating = asyncio.create_task(self._keep_beating())
        try:
            yield
        finally:
            beating.cancel()
            with suppress(Refusal):
                await pools.health.run(outages.forget_process, self._process)

    async def _keep_beating(self) -> None:
        while True:
            due = time.monotonic() + outages.HEARTBEAT_SECONDS
            await asyncio.sleep(outages.HEARTBEAT_SECONDS)
            delays.note_wait(time.monotonic() - due)
            await self._beat()

    async def _beat(self, *, is_alone: bool = False) -> None:
        if delays.is_outage:
            delays.is_outage, self._was_down, self._disk_check_due = False, True, 0
            metrics.outages.inc()
        served_until = timezone.now() - timedelta(seconds=delays.longest_unanswered)
        try:
            await pools.health.run(self._record, served_until, is_alone)
        except Exception as error:
            if not self.is_failing:
                cause = error.__cause__ or error
                log.error("Moves can't be stored: %s", cause, exc_info=not isinstance(error, Refusal))
            self.is_failing = delays.is_outage = True
        else:
            if self.is_failing:
                log.warning("Moves can be stored again. Players get their clocks back.")
            self.is_failing = self._was_down = False

    def _record(self, served_until: datetime, is_alone: bool) -> None:
        self._require_room()
        is_postgresql = connection.vendor == "postgresql"
        if is_postgresql:
            with connection.cursor() as cursor:
                cursor.execute(_TAKE_A_MOVES_LOCKS)
        # On PostgreSQL a transaction would hold a row that every process writes. On SQLite it saves a sync.
        with nullcontext() if is_postgresql else transaction.atomic():
            now = timezone.now()
            outages.record_heartbeat(now, was_down=self._was_down)
            outages.record_process(self._process, served_until, now, is_alone=is_alone)

    def _require_room(self) -> None:
        for at, error in tuple(write_failures):
            if time.monotonic() - at < _UNWRITABLE_FOR_SECONDS:
                raise OperationalError(error)
        if time.monotonic() < self._disk_check_due:
            return
        if connection.vendor == "postgresql":
            with suppress(ProgrammingError), connection.cursor() as cursor:  # The role may not make temporary tables.
                cursor.execute(_TAKE_NEW_PAGES)
        elif shutil.disk_usage(settings.DATA_DIR).free < _MIN_FREE_BYTES:
            raise OperationalError(f"The disk that holds {settings.DATA_DIR} is full.")
        self._disk_check_due = time.monotonic() + _SECONDS_BETWEEN_DISK_CHECKS


heartbeat = Heartbeat()
