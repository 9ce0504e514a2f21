"""A real service, as its operator sees it."""

import json
import signal
import socket
import time
from datetime import UTC, datetime

import pytest

from tests.support.api import eventually, first_action
from tests.support.games import Game, against_bots, my_turn_or_the_end, play_my_turns
from tests.support.metrics import metric
from tests.support.service import Service, free_port, is_listening


@pytest.fixture(scope="module")
def watched(postgresql):
    service = Service(postgresql, env={"WHIST_LOG_LEVEL": "info"})
    service.web_metrics = service.worker_metrics = free_port()
    service.commands["web0"] += ["--metrics-port", str(service.web_metrics)]
    if postgresql:
        service.worker_metrics = free_port()
        service.commands["worker"] += ["--metrics-port", str(service.worker_metrics)]
    with service:
        yield service


def log_lines(service):
    return [json.loads(line) for line in service.log("web0").splitlines() if line.startswith("{")]


@pytest.mark.slow
def test_metrics_count_what_was_played_and_are_not_on_the_public_port(watched):
    player, web, worker = watched.api().guest(), watched.web_metrics, watched.worker_metrics

    def counts():
        return [
            metric(web, "whist_moves_total", by="player"),
            metric(worker, "whist_moves_total", by="bot"),
            metric(web, "whist_request_seconds_count", operation="create_table"),
            metric(web, "whist_requests_total", operation="create_table", status="201"),
        ]

    before = counts()
    play_my_turns(player, against_bots(player))
    eventually(lambda: [now - then for now, then in zip(counts(), before, strict=True)] == [13, 39, 1, 1])
    assert metric(worker, "whist_queue_lag_seconds_sum", queue="game") > 0
    assert metric(web, "whist_database_up") == 1
    assert player.http.get("/metrics").status_code == 404


def test_each_request_has_an_id_in_its_answer_and_its_log_line_but_no_secret(watched):
    player = watched.api().guest()
    table = player.post("/tables", {"variant": "classic"}, 201)
    ticket = player.post("/stream-tickets", status=201)["ticket"]
    with player.http.stream("GET", f"/api/v1/tables/{table['id']}/stream", params={"ticket": ticket}) as stream:
        made_up = stream.headers["X-Request-ID"]
        assert metric(watched.web_metrics, "whist_streams") == 1
    eventually(lambda: metric(watched.web_metrics, "whist_streams") == 0)
    assert player.send("GET", "/me", headers={"X-Request-ID": "proxy-17"}).headers["X-Request-ID"] == "proxy-17"
    assert player.send("GET", "/me", headers={"X-Request-ID": 'a "b"'}).headers["X-Request-ID"].isalnum()

    by_id = {line.get("request_id"): line for line in log_lines(watched)}
    assert {"operation": "stream", "status": 200, "table": table["id"]}.items() <= by_id[made_up].items()
    assert by_id["proxy-17"]["level"] == "info"
    assert not [secret for secret in (player.token, ticket, table["invite_code"]) if secret in watched.log()]


def test_liveness_and_readiness(watched):
    for path in ("/livez", "/healthz", "/healthz/"):
        assert watched.api().http.get(path).json() == {"status": "ok"}


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_drains_and_games_go_on_after_it(watched, how):
    player = watched.api().guest()
    view = my_turn_or_the_end(player, table_id := against_bots(player))
    move = json.dumps(first_action(view)).encode()
    head = f"POST /api/v1/tables/{table_id}/actions HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(move)}\r\n"
    with (
        player.http.stream("GET", f"/api/v1/tables/{table_id}/stream", headers=player.headers) as stream,
        socket.create_connection(("127.0.0.1", watched.ports[0]), timeout=60) as phone,
    ):
        phone.sendall(f"{head}Authorization: Bearer {player.token}\r\nExpect: 100-continue\r\n\r\n".encode())
        assert b"100 Continue" in phone.recv(1000)
        (web := watched.processes["web0"]).send_signal(how)
        assert b"event: closed" in stream.read()
        eventually(lambda: not is_listening(watched.ports[0]))
        phone.sendall(move)
        assert phone.recv(1000).startswith(b"HTTP/1.1 200")
    assert web.wait(60) == 0
    log, levels = watched.log("web0"), {line["level"] for line in log_lines(watched)}
    watched.start("web0")
    assert levels == {"info"} and "Traceback" not in log, log[-3000:]
    assert player.view(table_id)["seq"] > view["seq"]
    assert play_my_turns(player, table_id)["status"] == "finished"


@pytest.mark.slow
def test_a_clock_that_ran_out_during_a_crash_is_given_back(watched):
    game = Game(watched.api(), turn_seconds=5)
    watched.stop("web0", how=signal.SIGKILL)
    time.sleep(5)
    restarted = datetime.now(UTC)
    watched.start("web0")

    def timeouts():
        return [event for event in game.players["N"].events(game.id) if event.get("by") == "timeout"]

    assert (datetime.fromisoformat(eventually(timeouts)[0]["at"]) - restarted).total_seconds() >= 5


@pytest.mark.slow
def test_production_mode_passes_djangos_checklist(watched):
    checked = watched.run(
        "check", "--deploy", "--fail-level=WARNING", env={"WHIST_PUBLIC_URL": "https://whist.example"}
    )
    assert "no issues (0 silenced)" in checked.stdout
