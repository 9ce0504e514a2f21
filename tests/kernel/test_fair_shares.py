"""One caller can't take the threads or the CPU time of the others."""

import asyncio
import time
from contextlib import suppress

import pytest

from games.tables import store
from tests.support.games import Game
from tests.support.in_process import http_client, occupied, on_a_loop
from whist_service.kernel import delays, limits, work
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Refusal
from whist_service.kernel.pools import ThreadPool
from whist_service.kernel.rate_counters import RateCounters
from whist_service.server.router import Router


@pytest.fixture
def limited(settings, monkeypatch):
    monkeypatch.setattr(limits, "counters", RateCounters())
    settings.RATE_LIMITS, settings.WORK_SECONDS, settings.REDIS_URL = True, 6, ""


@pytest.fixture
def game(small_pools, api):
    return Game(api)


def new_pool(threads):
    return ThreadPool("test", threads, queue_timeout=600, run_timeout=None, max_queued=20)


def send(pool, token, function, *args, moving=False):
    async def as_client():
        work.client.set(work.Client(token, has_token=True, is_moving=moving, caller=Caller(token, address="192.0.2.1")))
        return await pool.run(function, *args)

    return asyncio.create_task(as_client())


def burn(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        work.checkpoint()


def spend(user, seconds, address="192.0.2.1"):
    limits.charge_work(work.Client(user, caller=Caller(user, address=address)), seconds)


def may_read(user, address="192.0.2.1"):
    with suppress(Refusal):
        limits.check_work(Caller(user, address=address))
        return True
    return False


@on_a_loop
async def test_a_newcomer_does_not_wait_behind_one_callers_line():
    served = []
    async with occupied(pool := new_pool(1)):
        tasks = [send(pool, token, served.append, token) for token in ["greedy"] * 8 + ["other"]]
        await asyncio.sleep(0)
    await asyncio.gather(*tasks)
    assert served == ["greedy", "other"] + ["greedy"] * 7


@on_a_loop
async def test_a_hall_without_tokens_takes_its_turns_but_cannot_take_them_all():
    async def from_the_hall():
        work.client.set(work.Client("192.0.2.1"))
        await pool.run(served.append, "hall")

    served, pool = [], ThreadPool("test", 1, queue_timeout=600, run_timeout=None)
    async with occupied(pool):
        tasks = [asyncio.create_task(from_the_hall()) for _ in range(40)] + [send(pool, "one", served.append, "one")]
        await asyncio.sleep(0)
    await asyncio.gather(*tasks)
    assert served.index("one") == 16


@on_a_loop
async def test_one_token_never_holds_every_thread():
    pool, gate, loop = new_pool(2), asyncio.Event(), asyncio.get_running_loop()
    held = [send(pool, "greedy", lambda: asyncio.run_coroutine_threadsafe(gate.wait(), loop).result()) for _ in "abc"]
    try:
        assert await asyncio.wait_for(send(pool, "other", int, "7"), 30) == 7
    finally:
        gate.set()
    await asyncio.gather(*held)


@on_a_loop
async def test_too_many_in_flight_is_a_429_for_that_caller_alone():
    async with occupied(pool := new_pool(1)):
        greedy, other = [send(pool, "greedy", int) for _ in range(30)], send(pool, "other", int, "7")
        await asyncio.sleep(0)
        assert [task.exception().code for task in greedy if task.done()] == ["rate_limited"] * 20
    assert await other == 7
    await asyncio.wait(greedy)


@on_a_loop
async def test_a_read_that_proves_costly_moves_aside_and_a_write_runs_once(small_pools):
    def request(note, runs):
        note()
        runs.append(work.attempt.get().may_be_costly)
        burn(2 * work.QUICK_SECONDS)

    await send(small_pools.api, "reader", request, work.note_reading, reads := [])
    await send(small_pools.api, "writer", request, work.note_writing, writes := [])
    assert (reads, writes) == ([False, True], [False])


@on_a_loop
async def test_a_request_is_charged_for_its_own_cpu_time_and_not_for_what_is_shared(limited):
    def shared():
        with work.uncharged():
            burn(0.15)

    pool = new_pool(1)
    for user, function in ("own", lambda: burn(0.15)), ("shared", shared), ("waiting", lambda: time.sleep(0.15)):
        spend(user, 5.95, address=f"198.51.100.{len(user)}")
        await send(pool, user, function)
    assert [may_read(user) for user in ("own", "shared", "waiting")] == [False, True, True]


def test_quick_requests_are_never_charged(limited):
    for _ in range(1000):
        spend("player", 0.02)
    assert may_read("player")


def test_many_guests_at_one_address_get_less_each_and_the_hall_is_not_locked_out(limited):
    spend("elsewhere", 2, address="192.0.2.2")
    for number in range(10):
        spend(f"guest{number}", 2)
    spend("player", 0.5)
    assert (may_read("guest0"), may_read("player"), may_read("newcomer")) == (False, True, True)
    assert may_read("elsewhere", address="192.0.2.2")


def test_quick_reads_without_a_token_pass_whatever_their_address_has_used(limited):
    spend("", 100)
    assert may_read("")
    token = work.attempt.set(work.Attempt(may_be_costly=True))
    assert not may_read("")
    work.attempt.reset(token)


def test_a_token_is_one_client_however_it_is_spelled():
    assert {work.Client.of_header(each).key for each in ("Bearer abc", "bearer   abc", " BEARER abc ")} == {"abc"}


@on_a_loop
async def test_a_cancelled_request_keeps_its_place_while_it_keeps_its_thread():
    async with occupied(pool := new_pool(1)) as busy:
        busy.cancel()
        await asyncio.wait([busy])
        waiting = send(pool, "other", int, "7")
        await asyncio.sleep(0)
        assert pool.in_flight == 2
    assert await asyncio.wait_for(waiting, 30) == 7


@pytest.mark.slow
@pytest.mark.parametrize("name", ["moves", "api", "live"])
@pytest.mark.parametrize(("tokens", "is_outage"), [(["greedy"] * 2, False), (["greedy", "player"], True)])
@on_a_loop
async def test_only_a_wait_behind_others_is_an_outage(small_pools, monkeypatch, name, tokens, is_outage):
    monkeypatch.setattr(delays, "LATE_SECONDS", 0.3)
    monkeypatch.setattr(small_pools, "delays", seen := delays.Delays())
    pool, moving = getattr(small_pools, name), name == "moves"
    await send(pool, "greedy", burn, 0.02)
    await asyncio.gather(
        send(pool, tokens[0], time.sleep, 0.4, moving=moving), send(pool, tokens[1], int, moving=moving)
    )
    assert seen.is_outage is is_outage


@on_a_loop
async def test_a_graphql_move_with_a_costly_selection_is_made_even_over_the_limit(game, limited):
    view = (mover := game.mover).view(game.id)
    spend(mover.id, 100)
    move = f'playCard(tableId: "{game.id}", card: {view["hand"]["legal_cards"][0]})'
    async with http_client(Router()) as http:
        query = {"query": f"mutation {{ {move} {{ seq reviews {{ __typename }} }} }}"}
        await http.post("/graphql", json=query, headers=mover.headers)
    assert store.load(game.id).state.seq == view["seq"] + 1
