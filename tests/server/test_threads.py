import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import wraps

import httpx
import pytest

from whist_service.kernel.errors import Refusal
from whist_service.server.site import Site
from whist_service.server.threads import MAX_WAITING, Threads


def on_a_loop(test):
    @wraps(test)
    def run(**fixtures):
        with ThreadPoolExecutor(1) as thread:  # Playwright may have a loop on this one.
            thread.submit(asyncio.run, test(**fixtures)).result()

    return run


@pytest.fixture
def gate():
    yield (event := threading.Event())
    event.set()


async def occupy(threads, gate, size=0):
    begun = threading.Event()
    task = asyncio.create_task(threads.run(lambda: begun.set() or gate.wait(), size=size))
    while not begun.is_set():
        await asyncio.sleep(0)
        begun.wait(5)
    return task


@on_a_loop
async def test_what_waits_too_long_is_refused_and_never_run(gate):
    threads, ran = Threads("test", 1, patience=0.05), []
    busy = await occupy(threads, gate)
    with pytest.raises(Refusal, match="overloaded") as refused:
        await threads.run(ran.append, "shed")
    assert (refused.value.code.status, refused.value.headers()["Retry-After"]) == (503, "1")
    gate.set()
    assert await busy
    threads.patience = 60
    await threads.run(ran.append, "served")
    assert ran == ["served"]


@on_a_loop
async def test_a_full_queue_refuses_the_rest_and_serves_all_that_it_took(gate):
    threads = Threads("test", 1, patience=600)
    busy = await occupy(threads, gate)
    tasks = [asyncio.create_task(threads.run(int, number)) for number in range(MAX_WAITING + 49)]
    await asyncio.sleep(0)
    assert [task.exception().code for task in tasks if task.done()] == ["unavailable"] * 50
    gate.set()
    assert await asyncio.gather(busy, *tasks[:-50]) == [True, *range(MAX_WAITING - 1)]


@on_a_loop
async def test_large_bodies_fill_the_queue_sooner(gate):
    threads = Threads("test", 1, patience=600)
    busy = await occupy(threads, gate, size=256 * 1024 * 1024)
    with pytest.raises(Refusal):
        await threads.run(int)
    gate.set()
    await busy
    assert await threads.run(int) == 0


@on_a_loop
async def test_with_every_thread_stuck_the_answer_is_immediate_until_one_returns(gate):
    threads = Threads("test", 1, patience=0.01, overtime=0.01)
    with pytest.raises(Refusal, match="may yet be done"):
        await (await occupy(threads, gate))
    threads.patience = 600
    with pytest.raises(Refusal, match="not keeping up"):
        await threads.run(int)
    gate.set()
    while threads.overrunning:
        await asyncio.sleep(0.001)
    with pytest.raises(ValueError, match="invalid literal"):
        await threads.run(int, "it ran")


@on_a_loop
async def test_slow_operations_wait_for_their_own_threads_and_leave_the_moves_theirs(gate):
    site = Site()
    site._slow = Threads("slow", 1, patience=0.01)
    busy = await occupy(site._slow, gate)
    async with httpx.AsyncClient(transport=httpx.ASGITransport(site), base_url="http://testserver") as http:
        for path, body in ("/api/v1/auth/login", {}), ("/graphql", {"query": "mutation { register { token } }"}):
            shed = await http.post(path, json=body)
            assert (shed.status_code, shed.headers["Retry-After"], shed.json()["code"]) == (503, "1", "unavailable")
        assert (await http.post("/api/v1/tables/t/actions")).json()["code"] == "unauthenticated"
    gate.set()
    await busy
