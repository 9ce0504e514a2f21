"""What a worker and the scheduler do with a Redis that they can't use, or that nobody empties."""

import pytest
from redis import Redis

from tests.support.api import eventually
from tests.support.service import WHIST, Service, free_port
from whist_service.server.scheduling import MAX_WAITING_JOBS

pytestmark = pytest.mark.slow


def only_redis(*options):
    service = Service()
    service.redis_port = port = free_port()
    service.env["REDIS_URL"] = f"redis://127.0.0.1:{port}"
    service.commands = {"redis": ["redis-server", "--bind", "127.0.0.1", "--save", "", "--port", str(port), *options]}
    return service


def test_redis_cluster_is_refused_by_name():
    with only_redis("--cluster-enabled", "yes", "--cluster-port", str(free_port())) as service:
        for command in (["serve", "--port", free_port()], ["worker"], ["scheduler"]):
            done = service.run(*command, check=False)
            assert (done.returncode, "Redis Cluster" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_a_worker_that_dies_says_so_by_its_exit_status():
    with only_redis() as service:
        dying = "from whist_service.server.workers import FastRetryConsumer as C; C.start = lambda self: 1 / 0"
        done = service.run(
            "shell", "-c", f"{dying}; import django; django.core.management.call_command('worker')", check=False
        )
    assert (done.returncode, "The worker has died" in done.stderr) == (1, True)


def test_with_no_worker_the_scheduler_stops_adding_jobs():
    with only_redis() as service, Redis(port=service.redis_port) as redis:
        redis.rpush("game", *["a job"] * MAX_WAITING_JOBS)
        service.commands["scheduler"] = [*WHIST, "scheduler"]
        service.start("scheduler")
        eventually(lambda: redis.llen("background") >= 3)
        assert redis.llen("game") == MAX_WAITING_JOBS
        redis.delete("game")
        eventually(lambda: redis.llen("game"))
