"""The Python client's own logic, from the checkout. test_python_guide.py tests the installed package."""

import json
import logging
import pickle
import threading
import time
from bisect import bisect_left
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

import pytest

import whist_client.bot
import whist_client.client
from tests.clients.python_support import FIRST_BOT, BadNetwork, moves_by
from tests.support.api import PASSWORD, eventually
from tests.support.games import Game, against_bots
from tests.support.receivers import Http1, Receiver, Reply
from tests.support.service import ROOT, Service, free_port
from whist_client import Client, WhistError, is_my_turn, run_bot, sse
from whist_client.clock import ServerClock
from whist_client.pacing import Throttle
from whist_client.views import Memory


def first_legal(view):
    return (view["hand"]["legal_cards"] or ["pass"])[0]


def error_of(call, *arguments, **options):
    with pytest.raises(WhistError) as raised:
        call(*arguments, **options)
    return raised.value


@contextmanager
def running(url, player, choose, **options):
    """A bot in a thread. Closing its client ends it."""
    with ThreadPoolExecutor(1) as pool, Client(url, player.token) as client:
        yield pool.submit(run_bot, client, choose, **options)


@pytest.fixture
def often(monkeypatch):
    monkeypatch.setattr(whist_client.bot, "CHECK_SECONDS", 0.1)


def is_finished(player, table_id):
    return player.view(table_id)["status"] == "finished"


def test_the_guides_first_bot_is_the_example():
    assert (ROOT / "examples/bot.py").read_text() == FIRST_BOT


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_a_stream_is_parsed_wherever_it_is_cut(size):
    sent = (
        'retry: 1000\n\n: hello\n\nevent: new\r\ndata: "å\u2028\x85"\r\n\r\nid: 4\ndata: {"seq":\ndata: 4}\n\ndata: 5\n'
    )
    chunks = [sent.encode()[at : at + size] for at in range(0, len(sent.encode()), size)]
    assert list(sse.parse(chunks)) == [("new", "å\u2028\x85"), ("event", {"seq": 4})]


def test_the_throttle_lets_a_burst_through_and_keeps_every_minute_under_the_limit():
    throttle = Throttle(1800)
    times = [now + throttle.reserve(now) for now in [0] * 4000 + [1000] * 4000]
    assert times[179] == 0
    assert 1750 < max(bisect_left(times, at + 60) - index for index, at in enumerate(times)) < 1800


def test_the_clock_goes_by_the_server_and_ignores_a_message_that_came_late():
    clock, server_time = ServerClock(), datetime(2001, 1, 1, tzinfo=UTC)
    clock.learn(server_time)
    clock.learn(server_time - timedelta(hours=5))
    assert round(clock.seconds_until(server_time + timedelta(hours=2)) / 3600, 1) == 2
    assert clock.seconds_until(server_time - timedelta(seconds=1)) == 0


def test_memory_holds_only_what_its_views_showed(api):
    game, memory = Game(api, rules={"hands": 1, "partners": "seats"}), Memory()
    game.play(turns=8)
    shown = memory.fill(view := game.mover.view(game.id))
    assert (shown["hand"]["past_tricks"], shown["hand"]["turned_card"]) == ([view["hand"]["last_trick"]], None)
    shown["hand"]["past_tricks"][0]["plays"].clear()
    assert len(memory.fill(view)["hand"]["past_tricks"][0]["plays"]) == 4
    next_hand = view | {"hand": view["hand"] | {"number": 2, "last_trick": None}}
    assert memory.fill(next_hand)["hand"]["past_tricks"] == []


@pytest.mark.parametrize("url", ["http://127.0.0.1:{port}", "127.0.0.1:{port}"])
def test_a_wrong_url_is_told_without_retrying(url, caplog):
    caplog.set_level(logging.INFO, "whist_client")
    with Client(url := url.format(port=free_port())) as client:
        error = error_of(client.guest)
    assert (error.code, error.status, url in error.detail, caplog.messages) == ("unreachable", None, True, [])


def test_a_retry_keeps_its_key_and_an_unknown_code_or_a_long_wait_is_raised():
    problem = {"code": "from_the_future", "detail": "Tomorrow.", "status": 429}
    replies = [Reply(502), Reply(429, problem, (("Retry-After", "86400"),)), Reply(404)]
    with Receiver() as proxy, Client(proxy.url) as client:
        proxy.reply = lambda request: replies.pop(0)
        error = pickle.loads(pickle.dumps(error_of(client.request, "post", "/tables", {})))
        assert (str(error), error.status, error.retry_after) == ("from_the_future: Tomorrow.", 429, 86400)
        assert error_of(client.request, "POST", "/tables", {}).code == "bad_response"
    first, again, other = (request.headers["idempotency-key"] for request in proxy.requests)
    assert first == again != other


def test_following_ignores_what_it_does_not_know_and_ends_only_for_a_lasting_error():
    view = {"status": "adjourned", "end_reason": None, "seq": 7}
    messages = [("snapshot", view), ("fireworks", [1]), ("event", {"type": "card_bent", "seq": 7})]
    endings, resumed_after = [("not_found", 404), ("internal", 500), ("from_the_future", 503)], []

    class FutureService(Http1):
        def do_GET(self):
            resumed_after.append(self.headers["Last-Event-ID"])
            closed = dict(zip(("code", "status"), endings.pop(), strict=True), detail="Goodbye.")
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
            for name, data in [*messages, ("closed", closed)]:
                self.wfile.write(f"event: {name}\ndata: {json.dumps(data)}\n\n".encode())

    with Receiver(FutureService) as service, Client(service.url) as client:
        views = client.follow("any")
        assert next(views) == view
        assert error_of(next, views).code == "not_found"
    assert resumed_after == [None, "7", "7"]


@pytest.mark.slow
def test_a_request_that_is_slower_than_the_timeout_gets_longer(monkeypatch):
    monkeypatch.setattr(whist_client.client, "TIMEOUT_SECONDS", 0.1)
    with Receiver() as service, Client(service.url) as client:
        service.reply = lambda request: time.sleep(0.15) or Reply()
        assert client.request("POST", "/deals/parse", b"[Board]") is None
    assert {request.body for request in service.requests} == {b"[Board]"}


def test_a_failing_function_is_reported_and_played_for(service, caplog, monkeypatch):
    monkeypatch.setattr(whist_client.bot, "CHECK_SECONDS", 3600)  # So that the stream must tell of every turn.
    me, answers = service.api().guest(), ["SA SK", None, ZeroDivisionError()]
    table_id = against_bots(me)

    def choose(view):
        answer = answers.pop() if answers else first_legal(view)
        view["hand"]["legal_cards"].clear()
        if isinstance(answer, Exception):
            raise answer
        return answer

    with Client(service.url, me.token) as client:
        run_bot(client, choose, until_done=True)
    assert moves_by(me, table_id) == {"player": 13}
    raised, nothing, nonsense = (record for record in caplog.records if record.levelname == "ERROR")
    assert raised.exc_info[0] is ZeroDivisionError and table_id in raised.message
    assert "returned None" in nothing.message and "returned 'SA SK'" in nonsense.message


@pytest.mark.slow
def test_tokens_errors_pages_and_lost_answers(service):
    service.api().account("python-client")
    with BadNetwork(service, lambda line, count: count == 1) as network, Client(network.url, "expired") as client:
        assert error_of(client.request, "GET", "/me").code == "unauthenticated"
        assert client.login("python-client", PASSWORD)["id"] == client.request("GET", "/me")["id"]
        error = error_of(client.request, "POST", "/tables", {"variant": "bridge"})
        assert (error.code, error.field, error.status) == ("invalid", "variant", 400)
        network.seen.clear()
        made = [client.request("POST", "/tables", {"variant": "classic"})["id"] for _ in range(3)]
        assert [view["id"] for view in client.items("/tables?status=waiting", params={"limit": 2})] == made[::-1]
        assert network.lost["POST /tables"] == 2
        assert error_of(next, client.follow("missing")).code == "not_found"
        assert client.request("POST", f"/tables/{made[0]}/leave") is None
    assert error_of(client.request, "GET", "/me").code == "client_closed"


@pytest.mark.slow
def test_a_stream_that_goes_silent_resumes_after_its_last_event(service, monkeypatch):
    monkeypatch.setattr(whist_client.client, "SILENCE_SECONDS", 0.5)
    game = Game(service.api(), turn_seconds=7200)
    mover, seen = game.mover, []
    view = mover.view(game.id)
    with BadNetwork(service) as network, Client(network.url, mover.token) as client:
        with closing(client.stream(f"{game.path}/stream")) as messages:
            for name, data in messages:
                seen += [data["seq"]] if name == "event" else []
                if name == "event" and data["seq"] == view["seq"]:
                    network.silence_streams()
                    assert client.move(view, first_legal(view))["seq"] == view["seq"] + 1
                elif len(seen) > view["seq"]:
                    break
        assert seen == list(range(1, view["seq"] + 2))
        assert round(client.seconds_left(view) / 3600, 1) == 2
        assert client.move(view, view["hand"]["legal_cards"][1]) is None


@pytest.mark.slow
def test_a_stuck_function_and_a_silent_stream_stop_no_other_table(service, often):
    me, released, started = service.api().guest(), threading.Event(), threading.Event()
    stuck = against_bots(me)

    def choose(view):
        started.set()
        if view["id"] == stuck:
            released.wait()
        return first_legal(view)

    with BadNetwork(service) as network, running(network.url, me, choose):
        other = against_bots(me, "norwegian")
        eventually(lambda: started.is_set() and is_finished(me, other))
        assert moves_by(me, stuck) == {}
        released.set()
        eventually(lambda: is_finished(me, stuck))
        network.silence_streams()
        unheard_of = against_bots(me)
        eventually(lambda: is_finished(me, unheard_of))


@pytest.mark.slow
def test_an_away_seat_is_taken_back_on_another_players_turn(service, often):
    game = Game(service.api(), turn_seconds=1)
    me = game.players["N"]

    def is_away_after_others_move():
        view = me.view(game.id)
        if not (away := view["seats"][0]["away"]) and not is_my_turn(view):
            mover = game.players[view["turn"]["seat"]]
            mover.send("POST", f"{game.path}/play", {"card": first_legal(mover.view(game.id))})
        return away

    eventually(is_away_after_others_move)
    with running(service.url, me, first_legal):
        eventually(lambda: any(event["type"] == "seat_resumed" for event in me.events(game.id)))


@pytest.mark.slow
def test_a_bot_queues_and_outlasts_a_restart_but_not_its_token(often):
    queue = {"variant": "norwegian", "pace": "slow", "bots_after_seconds": 0}
    with Service() as service:
        me = service.api().guest()
        with running(service.url, me, first_legal, queue=queue) as bot:
            (view,) = eventually(lambda: me.get("/tables")["items"])
            service.stop("web0")
            service.start("web0")
            later = against_bots(me)
            eventually(lambda: is_finished(me, later) and moves_by(me, view["id"]))
            me.post("/auth/logout", status=204)
            assert error_of(bot.result, 30).code == "unauthenticated"


@pytest.mark.slow
def test_a_bot_account_keeps_as_many_matched_games_as_it_asks_for(service):
    (me := service.api().account()).call("PATCH", "/me", {"is_bot": True})
    queue = {"variant": "classic", "pace": "slow", "bots_after_seconds": 0, "max_games": 3}
    with running(service.url, me, first_legal, queue=queue):
        eventually(lambda: len(me.get("/tables?status=playing")["items"]) == 3)
