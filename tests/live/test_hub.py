"""What a stream holds, and when it lets go. The application runs here, so that a test can be a stuck reader."""

import asyncio
import gc
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.utils import timezone

from accounts.models import Token, User
from games.live import presence, tickets
from games.live.fanout import followers, hub, table_followers, watches
from tests.support.api import Api, eventually
from tests.support.games import Game
from whist_service.kernel import limits, pubsub
from whist_service.kernel.rate_counters import RateCounters
from whist_service.server.router import Router

pytestmark = pytest.mark.django_db(transaction=True)


class Connection:
    def __init__(self, app, loop, player, path, **headers):
        self.status, self.text, self.is_stuck = None, "", False
        self._loop, self._left, self._body = loop, asyncio.Event(), [{"type": "http.request"}]
        path, _, query = f"/api/v1{path}".partition("?")
        named = (player.headers | headers).items()
        headers = [(name.lower().replace("_", "-").encode(), value.encode()) for name, value in named]
        scope = {"type": "http", "method": "GET", "path": path, "query_string": query.encode(), "headers": headers}
        scope["client"] = ("127.0.0.1", 1)
        self.served = asyncio.run_coroutine_threadsafe(app(scope, self._receive, self._send), loop)
        eventually(lambda: "heartbeat" in self.text or self.served.done())

    def leave(self):
        self._loop.call_soon_threadsafe(self._left.set)
        self.served.result(30)

    def why_it_ended(self):
        self.served.result(30)
        return json.loads(self.text.rpartition("data: ")[2])

    def seqs(self):
        return [int(line[4:]) for line in self.text.splitlines() if line.startswith("id: ")]

    async def _receive(self):
        if self._body:
            return self._body.pop()
        await self._left.wait()
        return {"type": "http.disconnect"}

    async def _send(self, message):
        if self.is_stuck:
            await self._loop.create_future()
        self.status = message.get("status", self.status)
        self.text += message.get("body", b"").decode()


@pytest.fixture
def connect(small_pools, monkeypatch):
    monkeypatch.setattr(hub, "POLL_SECONDS", 0.05)
    app, loop, done = Router(), asyncio.new_event_loop(), threading.Event()

    def serve():
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(asyncio.to_thread(done.wait))

    with ThreadPoolExecutor(1) as thread:
        thread.submit(serve)
        yield lambda player, path, **headers: Connection(app, loop, player, path, **headers)
        done.set()


def held_for(player):
    gc.collect()
    alive = [each for each in gc.get_objects() if issubclass(type(each), followers.Follower)]
    return [each for each in alive if each.caller.user_id == player.id]


def test_lost_and_doubled_wake_ups_lose_and_double_no_event(api, connect, monkeypatch):
    game = Game(api)
    reader = connect(game.players["N"], f"{game.path}/stream")
    (deliver,), sent = pubsub.local_listeners, []

    def unreliably(channel, payload):
        sent.append((channel, payload))
        for message in [sent[-1], sent[len(sent) // 2], sent[-1]] if len(sent) % 3 else []:
            deliver(*message)

    with monkeypatch.context() as patch:
        patch.setattr(pubsub, "local_listeners", [unreliably])
        game.play(20)
        patch.setattr(pubsub, "local_listeners", [])
        last = game.play(9)["seq"]
    eventually(lambda: last in reader.seqs())
    assert reader.seqs() == list(range(1, last + 1))
    assert '"card":null' not in reader.text


def test_views_follow_every_move_even_when_the_wake_ups_are_lost(api, connect, monkeypatch):
    game = Game(api, "norwegian", rules={"hands": 2}, turn_seconds=600)
    reader, read = connect(game.players["E"], f"{game.path}/stream?views=true"), [game.view("E")]
    with monkeypatch.context() as patch:
        patch.setattr(pubsub, "local_listeners", [])
        for _ in range(58):
            game.play(1)
            read.append(game.view("E"))
    eventually(lambda: read[-1]["seq"] in reader.seqs())
    sent = [json.loads(each.partition("\n")[0]) for each in reader.text.split("event: snapshot\ndata: ")[1:]]
    assert sent == read
    assert reader.seqs() == list(range(1, read[-1]["seq"] + 1))


def test_a_closed_stream_frees_all_that_it_held(api, connect, monkeypatch):
    monkeypatch.setattr(presence, "SECONDS_TO_RECONNECT", 0)
    game = Game(api)
    me = game.players["N"]
    readers = [connect(me, path) for path in (f"{game.path}/stream", "/me/stream")]
    assert len(held_for(me)) == 2
    for reader in readers:
        assert presence.connected([me.id])
        reader.leave()
    eventually(lambda: not held_for(me) and not presence.connected([me.id]))


@pytest.mark.parametrize(
    ("module", "limit", "value"), [(table_followers, "MAX_UNREAD", 3), (followers, "HEARTBEAT_SECONDS", 0.3)]
)
def test_a_stuck_reader_is_dropped_for_its_backlog_or_its_silence(api, connect, monkeypatch, module, limit, value):
    monkeypatch.setattr(module, limit, value)
    monkeypatch.setattr("games.live.transports.http.CLOSE_TIMEOUT_SECONDS", 0)
    game = Game(api)
    stuck = connect(game.players["N"], f"{game.path}/stream")
    stuck.is_stuck = True
    game.play(8)
    stuck.served.result(10)
    eventually(lambda: not held_for(game.players["N"]))


def test_too_many_streams_are_refused_until_the_oldest_may_be_dead(api, connect, settings, monkeypatch):
    monkeypatch.setattr(hub, "MAX_STREAMS_PER_USER", 2)
    me, settings.RATE_LIMITS = api.guest(), True
    oldest, _, refused = (connect(me, "/me/stream") for _ in range(3))
    assert (refused.status, refused.why_it_ended()["code"]) == (429, "rate_limited")
    monkeypatch.setattr(hub, "REPLACEABLE_AFTER_SECONDS", 0)
    assert connect(me, "/me/stream").status == 200
    assert oldest.why_it_ended()["code"] == "rate_limited"


def test_a_suspension_or_an_expiry_ends_a_stream_unannounced(api, connect):
    suspended, expired = api.guest(), api.guest()
    readers = [connect(player, "/me/stream") for player in (suspended, expired)]
    User.objects.filter(id=suspended.id).update(is_active=False)
    Token.objects.filter(user_id=expired.id).update(expires_at=timezone.now())
    assert [reader.why_it_ended()["code"] for reader in readers] == ["unauthenticated"] * 2


def test_a_ticket_expires(api, connect, monkeypatch):
    path = f"/me/stream?ticket={api.guest().post('/stream-tickets', status=201)['ticket']}"
    assert connect(Api(api.http), path).status == 200
    monkeypatch.setattr(tickets, "LIFETIME", timedelta(seconds=-1))
    assert connect(Api(api.http), path).status == 401


def test_behind_a_trusted_proxy_each_reader_counts_under_their_own_address(api, connect, settings, monkeypatch):
    me = api.guest()
    monkeypatch.setattr(limits, "counters", RateCounters())
    settings.RATE_LIMITS, settings.ADDRESS_RATE, settings.TRUSTED_PROXIES = True, 1, [ip_network("127.0.0.1")]
    hall, home = "203.0.113.1", "203.0.113.2"
    assert [connect(me, "/me/stream", x_forwarded_for=each).status for each in (hall, home, hall)] == [200, 200, 429]


def test_a_long_poll_that_comes_back_reads_no_table_and_no_log(connect, api, monkeypatch):
    game, spectator = Game(api), api.guest()
    poll = f"{game.path}/events?after={game.view()['seq']}&wait="
    assert json.loads(connect(spectator, f"{poll}0.01").text)["events"] == []
    game.play(1)
    expected, reads = spectator.get(f"{poll}0"), []
    for module, name in (watches.Watches, "load"), (table_followers.LongPoll, "_read_page"):
        monkeypatch.setattr(module, name, lambda *_, name=name: reads.append(name))
    assert [json.loads(connect(spectator, f"{poll}5").text) for _ in range(3)] == [expected] * 3
    assert (len(expected["events"]), reads) == (1, [])


def test_a_table_in_memory_is_still_closed_to_strangers(connect, api):
    game = Game(api, visibility="private")
    assert connect(game.mover, f"{game.path}/events?wait=0.01").status == 200
    assert connect(api.guest(), f"{game.path}/events?wait=0.01").status == 404
