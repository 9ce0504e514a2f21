"""Counts what a load does, and what it costs the servers."""

import asyncio
import statistics
import time
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import psutil

LISTENERS = 4


class Figures(NamedTuple):
    moves_a_second: float
    p50_ms: float
    p99_ms: float
    server_cpu_ms: float
    client_cpu_ms: float
    memory_mb: float


class Meter:
    def __init__(self) -> None:
        self.moves = 0
        self.latencies: list[float] = []


class Stopwatch:
    """For one game. A move counts, and its time stops, when the last of the listeners has it."""

    def __init__(self, meter: Meter, listeners: int = LISTENERS) -> None:
        self._meter, self._listeners = meter, listeners
        self._sent_at: dict[int, float] = {}
        self._heard_by: dict[int, int] = {}

    def sent(self, turn: int) -> None:
        self._sent_at[turn] = time.perf_counter()

    def heard(self, turn: int) -> None:
        self._heard_by[turn] = self._heard_by.get(turn, 0) + 1
        if self._heard_by[turn] == self._listeners:
            self._meter.moves += 1
            if sent_at := self._sent_at.get(turn):
                self._meter.latencies.append(time.perf_counter() - sent_at)


Load = Callable[[Meter, int], Coroutine[Any, Any, None]]
"""Keeps the table of that number busy until it is cancelled."""


async def measure(load: Load, pids: list[int], *, tables: int, warm_up: float, seconds: float) -> Figures:
    meter = Meter()
    async with asyncio.TaskGroup() as group:
        playing = [group.create_task(load(meter, number)) for number in range(tables)]
        async with asyncio.timeout(120):
            while meter.moves < tables:
                await asyncio.sleep(0.05)
        await asyncio.sleep(warm_up)
        server_before = cpu_seconds(pids)
        meter.moves, meter.latencies = 0, []
        client_before, began = time.process_time(), time.perf_counter()
        await asyncio.sleep(seconds)
        elapsed, client = time.perf_counter() - began, time.process_time() - client_before
        moves, latencies = meter.moves, list(meter.latencies)
        server, memory = cpu_seconds(pids) - server_before, _memory_bytes(pids)
        for task in playing:
            task.cancel()
    centiles = statistics.quantiles(latencies, n=100, method="inclusive")
    milliseconds = [1000 * each for each in (centiles[49], centiles[98], server / moves, client / moves)]
    return Figures(moves / elapsed, *milliseconds, memory / 2**20)


def _family(pids: list[int]) -> Iterable[psutil.Process]:
    for parent in map(psutil.Process, pids):
        yield parent
        yield from parent.children(recursive=True)


def cpu_seconds(pids: list[int]) -> float:
    total = 0.0
    for process in _family(pids):
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total


def _memory_bytes(pids: list[int]) -> int:
    """The proportional set size, so that PostgreSQL's shared pages count once."""
    total = 0
    for process in _family(pids):
        with suppress(psutil.NoSuchProcess):
            try:
                total += process.memory_full_info().pss
            except (psutil.AccessDenied, AttributeError):
                memory = process.memory_info()
                total += memory.rss - getattr(memory, "shared", 0)
    return total
