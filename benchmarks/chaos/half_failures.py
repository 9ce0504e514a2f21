"""Faults in which every process lives on. Each also checks that an operator could see it."""

import time
from contextlib import suppress

import httpx
import psycopg
import redis

from benchmarks.chaos.stacks import FullStack, Stack
from tests.support.api import eventually
from tests.support.cluster import Cluster


def lead_to_standby(stack: FullStack, seconds: float) -> None:
    """As in a managed failover. Connections that were made meanwhile stay where they are."""
    with Cluster("-c", "max_connections=300", standby_of=stack.cluster) as standby:
        stack.to_database.target_port = standby.port
        stack.to_database.cut()
        _watch_moves_fail(stack, seconds)
        stack.to_database.target_port = stack.cluster.port
        # While the standby is still there, since its end would close the connections that had stayed.
        eventually(lambda: _health(stack) == {200}, seconds=10, what="the primary to be found")


def silence_database(stack: FullStack, _seconds: float) -> None:
    stack.to_database.forget()


def lock_events(stack: FullStack, seconds: float) -> None:
    """Take the lock that CREATE INDEX takes."""
    url = stack.service.env["DATABASE_URL"].replace(f":{stack.to_database.port}", f":{stack.cluster.port}")
    with psycopg.connect(url) as session:
        session.execute("LOCK tables_event IN SHARE MODE")
        _watch_moves_fail(stack, seconds)


def fill_disk(stack: Stack, seconds: float) -> None:
    assert stack.disk
    try:
        with suppress(OSError), (stack.disk / "filler").open("wb", buffering=0) as filler:
            while filler.write(bytes(2**16)):
                pass
        _watch_moves_fail(stack, seconds)
    finally:
        (stack.disk / "filler").unlink()


def fill_redis(stack: FullStack, seconds: float) -> None:
    """One worker must outlast it, and the other must start during it."""
    service = stack.service
    with redis.Redis("127.0.0.1", service.redis_port) as client:
        client.config_set("maxmemory", 1)
        service.stop("worker1")
        service.start("worker1")
        time.sleep(seconds)
        eventually(lambda: stack.metric("whist_redis_up") == 0, what="whist_redis_up to be 0")
        client.config_set("maxmemory", 0)
    if dead := [name for name, process in service.processes.items() if process.poll() is not None]:
        raise RuntimeError(f"A full Redis ended {dead}.\n{service.log(dead[0])}")


def _watch_moves_fail(stack: Stack, seconds: float) -> None:
    until = time.monotonic() + seconds
    eventually(lambda: _health(stack) == {503}, seconds=25, what="/healthz to fail")
    eventually(lambda: stack.metric("whist_database_up") == 0, seconds=10, what="whist_database_up to be 0")
    time.sleep(max(0, until - time.monotonic()))


def _health(stack: Stack) -> set[int]:
    return {httpx.get(f"{url}/healthz", trust_env=False, timeout=30).status_code for url in stack.service.urls}
