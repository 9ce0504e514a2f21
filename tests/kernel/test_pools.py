import asyncio
import time

import pytest

from tests.support.in_process import occupied, on_a_loop
from whist_service.kernel.errors import Refusal
from whist_service.kernel.pools import ThreadPool


def one_thread(queue_timeout=600, run_timeout=None):
    return ThreadPool("test", 1, queue_timeout=queue_timeout, run_timeout=run_timeout, max_queued=100)


@on_a_loop
async def test_what_waits_too_long_is_refused_and_never_run():
    pool, ran = one_thread(), []
    async with occupied(pool) as busy:
        pool.queue_timeout = 0.05
        with pytest.raises(Refusal, match="overloaded") as refused:
            await pool.run(ran.append, "shed")
    assert (refused.value.code.status, refused.value.headers()["Retry-After"]) == (503, "1")
    assert await busy
    pool.queue_timeout = 60
    await pool.run(ran.append, "served")
    assert ran == ["served"]


@on_a_loop
async def test_work_whose_caller_was_cancelled_is_never_run():
    pool, ran = one_thread(), []
    async with occupied(pool):
        waiting = asyncio.create_task(pool.run(ran.append, "cancelled"))
        await asyncio.sleep(0)
        waiting.cancel()
        await asyncio.wait([waiting])
    await pool.run(ran.append, "served")
    assert (waiting.cancelled(), ran) == (True, ["served"])


@on_a_loop
async def test_a_full_queue_refuses_the_rest_and_serves_all_that_it_took():
    async with occupied(pool := one_thread()):
        tasks = [asyncio.create_task(pool.run(int, number)) for number in range(149)]
        await asyncio.sleep(0)
        assert [task.exception().code for task in tasks if task.done()] == ["unavailable"] * 50
    assert await asyncio.gather(*tasks[:-50]) == list(range(99))


@on_a_loop
async def test_large_bodies_have_a_bound_of_their_own_which_small_ones_pass():
    async with occupied(pool := one_thread(), size=64 * 1024 * 1024):
        with pytest.raises(Refusal, match="overloaded"):
            await pool.run(int, size=100_000)
        small = asyncio.create_task(pool.run(int, size=1000))
        await asyncio.sleep(0)
    assert (await small, await pool.run(int, size=100_000)) == (0, 0)


@on_a_loop
async def test_with_every_thread_stuck_the_answer_is_immediate_until_one_returns():
    async with occupied(pool := one_thread(queue_timeout=0.5, run_timeout=0.01)) as busy:
        with pytest.raises(Refusal, match="may yet be done"):
            await busy
        pool.queue_timeout = 600
        with pytest.raises(Refusal, match="not keeping up"):
            await pool.run(int)
    while pool.stuck:
        await asyncio.sleep(0.001)
    with pytest.raises(ValueError, match="invalid literal"):
        await pool.run(int, "it ran")


@on_a_loop
async def test_work_that_finished_while_the_loop_was_stalled_is_no_error():
    pool = one_thread(queue_timeout=0.2, run_timeout=0.01)
    await pool.run(int)
    running = asyncio.create_task(pool.run(lambda: time.sleep(0.05) or "done"))
    await asyncio.sleep(0)
    time.sleep(1)
    assert await running == "done"


@on_a_loop
async def test_a_timeout_inside_the_work_is_not_taken_for_the_pools():
    def time_out():
        raise TimeoutError("its own")

    with pytest.raises(TimeoutError, match="its own"):
        await one_thread(run_timeout=600).run(time_out)
