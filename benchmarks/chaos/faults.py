"""What goes wrong. Each fault reaches only processes that this run started."""

import signal
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import redis

from benchmarks.chaos import half_failures as half
from benchmarks.chaos.stacks import FullStack, Stack
from tests.support.cluster import Cluster, Pooler
from tests.support.service import Service


class Fault(NamedTuple):
    name: str
    strike: Callable[[float], None]
    """Breaks something for so many seconds, and returns when the cause is gone."""
    seconds: float | None = None
    """By default, a random time of up to three."""
    heals_within: float | None = None


def faults_of(stack: Stack, *, short: bool) -> list[Fault]:
    kill, service = partial(partial, _kill, stack.service), stack.service
    full_disk = [Fault("a full disk", partial(half.fill_disk, stack), 6, 10)] if stack.disk else []
    if not isinstance(stack, FullStack):
        return [Fault("no embedded service", kill(None, ["web0"]))] * 3 + full_disk
    silence = Fault("silent database connections", partial(half.silence_database, stack), 0, 15)
    lock = Fault("a lock on the events", partial(half.lock_events, stack), 8 if short else 20, 10)
    if stack.pooler:
        return [silence, lock, Fault("no PgBouncer", kill(stack.pooler, []))]
    return [
        Fault("one web process fewer", kill(None, ["web0"])),
        Fault("no workers", kill(None, ["worker", "worker1"])),
        Fault("no scheduler", kill(None, ["scheduler"])),
        Fault("no Redis", kill(None, ["redis"])),
        Fault("an emptied Redis", partial(_flush, service)),
        Fault("no PostgreSQL", kill(stack.cluster, [])),
        Fault("no process at all", kill(stack.cluster, list(service.commands))),
        Fault("a standby at the database's address", partial(half.lead_to_standby, stack), 5, 10),
        Fault("silent Redis connections", lambda _: stack.to_redis.forget(), 0, 15),
        Fault("a full Redis", partial(half.fill_redis, stack), 3, 10),
        *(silence, lock, *full_disk),
    ]


def _kill(service: Service, server: Cluster | Pooler | None, names: list[str], seconds: float) -> None:
    if server:
        server.kill()
    service.stop(*names, how=signal.SIGKILL)
    time.sleep(seconds)
    if server:
        server.start()
    service.start(*names)


def _flush(service: Service, seconds: float) -> None:
    with redis.Redis("127.0.0.1", service.redis_port) as client:
        for _ in range(10):
            client.flushall()
            time.sleep(seconds / 10)
