"""Metrics of the whole service, such as overdue turns. They are read from the database and Redis at each scrape."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import datetime, timedelta

import redis
from django.conf import settings
from django.db import Error, connection
from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from games.tables import outages
from games.tables.models import TableRow, Uptime
from whist_service.kernel.jobs import Queue
from whist_service.kernel.models import OutboxMessage
from whist_service.kernel.pubsub import redis_client, redis_takes_writes

_OVERDUE_AFTER = timedelta(seconds=2)
# The sweep puts off its next look at an overdue table by less than this, and only that time has an index.
_NEXT_SWEPT_WITHIN = timedelta(seconds=15)
_MAX_WAIT_SECONDS = 4
_reader = ThreadPoolExecutor(1, "backlogs")


class Backlogs(Collector):
    def describe(self) -> list[Gauge]:
        return []  # Or registering would ask the database.

    def collect(self) -> Iterator[Gauge]:
        reading = _reader.submit(_read_database)
        try:
            yield from reading.result(_MAX_WAIT_SECONDS)
        except TimeoutError:  # It is silent, or a pooler has no connection to spare. A scrape must answer even so.
            reading.cancel()
            yield from _read("database", list, lambda: False)
        if settings.REDIS_URL:
            yield from _read("redis", _in_redis, redis_takes_writes)


def _read(store: str, gauges: Callable[[], Iterable[Gauge]], takes_writes: Callable[[], bool]) -> Iterator[Gauge]:
    is_up = False
    with suppress(Error, redis.RedisError):
        yield from gauges()
        is_up = takes_writes()
    yield Gauge(f"whist_{store}_up", "Whether it answers, and takes writes.", value=is_up)


def _read_database() -> list[Gauge]:
    with closing(connection):
        return list(_read("database", _in_the_database, _has_a_heartbeat))


def _in_the_database() -> Iterator[Gauge]:
    if connection.vendor == "postgresql":  # A scrape must answer even while a table is locked.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN; SET LOCAL lock_timeout = '1s'")
    now = timezone.now()
    tables = TableRow.objects.filter(sweep_at__lte=now + _NEXT_SWEPT_WITHIN, due_at__lte=now - _OVERDUE_AFTER)
    turns = tables.aggregate(count=Count("*"), oldest=Min("due_at"))
    yield Gauge("whist_overdue_turns", "Tables where a bot or a clock is over 2 seconds late.", value=turns["count"])
    yield Gauge("whist_overdue_turn_seconds", "How late the latest of them is.", value=_age(turns["oldest"], now))
    outbox = OutboxMessage.objects.aggregate(count=Count("*"), oldest=Min("due_at"))
    yield Gauge("whist_outbox_messages", "Changes that a consumer has yet to act on.", value=outbox["count"])
    yield Gauge("whist_outbox_lag_seconds", "How long the oldest has been due.", value=_age(outbox["oldest"], now))


def _has_a_heartbeat() -> bool:
    return Uptime.objects.filter(last_seen__gt=timezone.now() - outages.MIN_OUTAGE).exists()


def _in_redis() -> Iterator[Gauge]:
    lengths = Gauge("whist_queued_jobs", "Jobs that no worker has fetched.", labels=["queue"])
    pipeline = redis_client().pipeline(transaction=False)
    for queue in Queue:
        pipeline.llen(queue.value)
    for queue, length in zip(Queue, pipeline.execute(), strict=True):
        lengths.add_metric([queue.value], length)
    yield lengths


def _age(since: datetime | None, now: datetime) -> float:
    return max(0.0, (now - since).total_seconds()) if since else 0.0
