"""Several processes on a PostgreSQL and a Redis of their own, which are then taken away."""

import os
import signal
from contextlib import suppress
from datetime import UTC, datetime

import httpx
import pytest
from redis import Redis

from tests.support.api import eventually, first_action
from tests.support.cluster import Cluster
from tests.support.games import Game, against_bots, play_my_turns
from tests.support.metrics import metric
from tests.support.service import Service, free_port, is_listening

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster():
    with Cluster() as running:
        yield running


@pytest.fixture(scope="module")
def stack(cluster):
    service = Service(cluster.url, webs=2, env={"WHIST_RATE_LIMITS": "on", "WHIST_STOP_DELAY_SECONDS": "5"})
    service.commands["worker1"] = list(service.commands["worker"])
    service.metrics = {name: free_port() for name in ("web0", "worker", "scheduler")}
    for name, port in service.metrics.items():
        service.commands[name] += ["--metrics-port", str(port)]
    with service:
        yield service


def health(stack, name):
    return httpx.get(f"http://127.0.0.1:{stack.metrics[name]}/healthz", trust_env=False, timeout=30).status_code


def test_all_start_at_once_on_an_empty_database_and_share_one_secret_key(stack):
    player = stack.api(0).guest()
    assert play_my_turns(player, against_bots(player))["status"] == "finished"
    ticket = player.post("/stream-tickets", status=201)["ticket"]
    with stack.api(1).http.stream("GET", "/api/v1/me/stream", params={"ticket": ticket}) as stream:
        assert stream.status_code == 200
    assert '"level":"error"' not in stack.log()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_without_redis_people_play_on_and_bots_catch_up_afterwards(stack, how):
    (redis := stack.processes["redis"]).send_signal(how)
    player, web = stack.api().guest(), stack.metrics["web0"]
    waiting_for_bots = against_bots(player)
    if (view := player.view(waiting_for_bots))["turn"]["seat"] == view["my_seat"]:
        player.move(view)
    assert Game(stack.api(1)).play()["status"] == "finished"
    assert player.http.get("/healthz").status_code == 200
    eventually(lambda: health(stack, "scheduler") == health(stack, "worker") == 503)
    eventually(lambda: metric(web, "whist_overdue_turns") >= 1)
    assert (metric(web, "whist_redis_up"), metric(web, "whist_database_up")) == (0, 1)
    assert metric(web, "whist_outbox_lag_seconds") > 0

    if how is signal.SIGKILL:
        stack.start("redis")
    else:
        redis.send_signal(signal.SIGCONT)
    assert play_my_turns(player, waiting_for_bots)["status"] == "finished"
    eventually(lambda: health(stack, "scheduler") == health(stack, "worker") == 200)
    eventually(lambda: metric(web, "whist_overdue_turns") == 0)
    _greeting, *lines = stack.log("worker").splitlines()
    assert all(line.startswith("{") and "Deprecation" not in line for line in lines), lines


def test_a_worker_that_holds_a_job_for_later_outlasts_redis(stack):
    held = "jobs.send('tables.take_due_turn', ('gone',), countdown=600)"
    stack.run("shell", "-c", f"from whist_service.kernel import jobs; {held}; {held}")
    with Redis(port=stack.redis_port) as redis:
        eventually(lambda: not any(b"gone" in job for job in redis.lrange("game", 0, -1)))
    stack.stop("redis", how=signal.SIGKILL)
    eventually(lambda: health(stack, "worker") == 503)
    stack.start("redis")
    eventually(lambda: health(stack, "worker") == 200)
    player = stack.api().guest()
    assert play_my_turns(player, against_bots(player))["status"] == "finished"
    assert [stack.processes[name].poll() for name in ("worker", "worker1")] == [None, None]


def test_without_the_database_everything_is_a_503_and_clocks_are_given_back(stack, cluster):
    game = Game(stack.api(), turn_seconds=6)
    view = (mover := game.mover).view(game.id)
    cluster.kill()
    for answer in (
        mover.send("POST", f"{game.path}/actions", first_action(view)),
        mover.send("POST", "/graphql", {"query": "{ me { id } }"}),
        mover.send("GET", f"{game.path}/stream"),
        mover.http.get("/admin/", headers={"Cookie": "sessionid=" + "a" * 32}),
        mover.http.get("/healthz"),
    ):
        assert (answer.status_code, answer.headers["Retry-After"]) == (503, "1"), answer.url
    assert mover.http.get("/livez").status_code == 200
    assert metric(stack.metrics["web0"], "whist_database_up") == 0

    eventually(lambda: datetime.now(UTC) > datetime.fromisoformat(view["turn"]["deadline"]))
    restarted = datetime.now(UTC)
    cluster.start()
    assert mover.get("/me"), "the first request gets a new connection"
    timeouts = eventually(lambda: [event for event in mover.events(game.id) if event.get("by") == "timeout"])
    assert (datetime.fromisoformat(timeouts[0]["at"]) - restarted).total_seconds() >= 6


def test_a_database_that_goes_silent_is_a_503_too(stack, cluster):
    game = Game(stack.api())
    view = (mover := game.mover).view(game.id)
    cluster.signal(signal.SIGSTOP)
    try:
        assert mover.http.get("/healthz").status_code == 503
        assert [metric(stack.metrics["web0"], f"whist_{each}_up") for each in ("database", "redis")] == [0, 1]
        assert mover.refused("POST", f"{game.path}/actions", first_action(view))["code"] == "unavailable"
    finally:
        cluster.signal(signal.SIGCONT)
    assert mover.move(view)["turn"]["number"] == view["turn"]["number"] + 1


def test_with_a_stop_delay_it_serves_on_while_it_tells_the_balancer_to_look_elsewhere(stack):
    player = stack.api(1).guest()
    (web := stack.processes["web1"]).terminate()
    eventually(lambda: player.http.get("/healthz", headers={"Connection": "close"}).status_code == 503)
    assert player.get("/me")["id"] == player.id
    assert web.wait(60) == 0
    stack.start("web1")


def test_the_web_processes_of_a_killed_parent_give_up_the_port(stack):
    stack.stop("web1", how=signal.SIGKILL)
    stack.commands["web1"] += ["--workers", "2"]
    stack.start("web1")
    assert stack.api(1).guest().get("/me")
    parent = stack.processes.pop("web1")
    parent.kill()
    try:
        eventually(lambda: not is_listening(stack.ports[1]), seconds=60)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(parent.pid, signal.SIGKILL)
        parent.wait()
