"""Server-Sent Events and long-poll, from a real service."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.api import PASSWORD, Api, eventually
from tests.support.games import Game, against_bots
from tests.support.readers import stream, until


@pytest.fixture(scope="module")
def web(service):
    return service.api()


@pytest.fixture(scope="module")
def game(web):
    game = Game(web, visibility="private")
    game.play(10)
    return game


@pytest.mark.parametrize("variant", ["classic", "norwegian"])
def test_an_app_plays_from_the_stream_alone(web, variant):
    me = web.guest()
    table_id = against_bots(me, variant, turn_seconds=600)
    events = []
    with stream(me, f"/tables/{table_id}/stream") as messages:
        name, view = next(messages)
        assert name == "snapshot"
        for name, data in messages:
            if name == "event":
                events.append(data)
            elif name == "turn" and data["seat"] == view["my_seat"]:
                assert data["deadline"] > data["server_time"]
                choice = {"bid": "grand"} if data["kind"] == "bid" else {"card": data["legal_cards"][0]}
                me.post(f"/tables/{table_id}/actions", {"type": data["kind"], "turn": data["number"]} | choice)
            elif name == "turn":
                assert data["legal_cards"] == []
            elif name == "snapshot" and data["status"] == "finished":
                break
    assert [event["seq"] for event in events] == list(range(1, data["seq"] + 1))
    assert data == me.view(table_id)


def test_a_replay_hides_old_tricks_and_the_header_wins_over_the_url(game):
    me, last = game.players["N"], game.view()["seq"]
    with stream(me, f"{game.path}/stream/?after=1", {"Last-Event-ID": "5"}) as messages:
        assert next(messages) == ("snapshot", game.view())
        replayed = [until(messages, "event") for _ in range(last - 5)]
        assert until(messages, "heartbeat")["seq"] == last
    assert replayed == me.events(game.id, after=5)
    assert [event["card"] for event in replayed if "card" in event][:4] == [None] * 4


def test_a_spectator_who_lags_gets_every_card_played_and_none_held(web):
    game = Game(web)
    with stream(web.guest(), f"{game.path}/stream") as messages:
        assert until(messages, "event", type="hand_dealt")["my_cards"] == []
        game.play(12)
        assert all(until(messages, "event", type="card_played")["card"] for _ in range(12))
        assert until(messages, "turn")["legal_cards"] == []


@pytest.mark.parametrize(
    ("route", "last_id", "field"),
    [
        *(("stream", bad, "Last-Event-ID") for bad in ("abc", "-1", "1.5", "9999", "9" * 30)),
        ("stream?after=9999", None, "after"),
        ("stream?after=-1", None, "after"),
        ("stream?afterr=1", None, "afterr"),
        ("events?after=9999&wait=5", None, "after"),
        *((f"events?wait={bad}", None, "wait") for bad in ("61", "nan", "soon", "-1")),
    ],
)
def test_a_bad_position_is_a_clear_error(game, route, last_id, field):
    answer = game.players["N"].send("GET", f"{game.path}/{route}", headers=last_id and {"Last-Event-ID": last_id})
    assert (answer.status_code, answer.json()["code"], answer.json()["field"]) == (400, "invalid", field)


@pytest.mark.parametrize("route", ["stream", "events?wait=5"])
def test_outsiders_are_refused_before_anything_is_sent(web, game, route):
    assert web.refused("GET", f"{game.path}/{route}")["status"] == 401
    for path in (game.path, "/tables/none", "/tables/%00", f"/tables/{'x' * 99}"):
        assert web.guest().refused("GET", f"{path}/{route}")["status"] == 404


def test_a_long_poll_waits_for_the_next_event_or_its_time(web):
    game = Game(web)
    route, began = f"{game.path}/events?after={game.view()['seq']}", time.monotonic()
    assert game.players["N"].get(f"{route}&wait=0.2") == {"events": [], "has_more": False}
    assert time.monotonic() > began + 0.19
    with ThreadPoolExecutor(1) as thread:
        polling = thread.submit(game.players["N"].get, f"{route}&wait=50")
        game.play(1)
        assert [event["type"] for event in polling.result()["events"]] == ["card_played"]


def test_a_ticket_opens_streams_and_nothing_else(web):
    me = web.guest()
    table_id, ticket = against_bots(me), me.post("/stream-tickets", status=201)["ticket"]
    assert me.token not in ticket
    with stream(web, f"/tables/{table_id}/stream?ticket={ticket}") as messages:
        assert until(messages, "snapshot")["my_seat"]
    assert Api(web.http, ticket).refused("GET", "/me")["status"] == 401
    for route in (f"/me/stream?ticket={ticket}x", f"/tables/{table_id}/events?wait=1&ticket={ticket}"):
        assert web.refused("GET", route)["status"] == 401
    me.post("/auth/logout", status=204)
    assert web.refused("GET", f"/me/stream?ticket={ticket}")["status"] == 401


def test_a_websocket_carries_the_same_text_and_is_refused_as_a_request_is(service, web, game):
    def socket(player, path):
        ticket = player.post("/stream-tickets", status=201)["ticket"]
        return connect(f"ws{service.url.removeprefix('http')}/api/v1{path}?ticket={ticket}", proxy=None)

    with pytest.raises(InvalidStatus, match="404"):
        socket(web.guest(), f"{game.path}/stream")
    with pytest.raises(InvalidStatus, match="403"):
        socket(game.players["N"], f"{game.path}/events")
    with socket(game.players["N"], f"{game.path}/stream") as opened:
        assert opened.recv() == "retry: 1000\n\n"
        assert json.loads(opened.recv().removeprefix("event: snapshot\ndata: ")) == game.view("N")
    with socket(me := web.guest(), "/me/stream") as opened:
        me.post("/auth/logout", status=204)
        assert list(opened)[-1].startswith("event: closed")


def test_a_revoked_token_ends_its_own_streams(web):
    phone = web.account()
    laptop = Api(web.http, **web.post("/auth/login", {"username": phone.user["username"], "password": PASSWORD}))
    with stream(phone, "/me/stream") as revoked, stream(laptop, "/me/stream") as kept:
        phone.post("/auth/logout", status=204)
        assert until(revoked, "closed")["code"] == "unauthenticated"
        assert list(revoked) == []
        table_id = against_bots(laptop)
        assert until(kept, "notice", kind="game_started")["table_id"] == table_id


def test_a_waiting_table_shows_presence_and_chat_until_one_is_removed(web):
    host, guest = web.guest(), web.guest()
    made = host.post("/tables", {"variant": "classic"}, 201)
    path = f"/tables/{made['id']}"
    with stream(host, f"{path}/stream") as hosts:
        assert until(hosts, "presence") == {"connected": ["N"]}
        guest.post(f"/invite-codes/{made['invite_code']}/join")
        assert until(hosts, "presence", connected=["N", "E"]) == host.get(f"{path}/presence")
        with stream(guest, f"{path}/stream") as guests:
            line = host.post(f"{path}/chat", {"text": "data: two\n\nlines"}, 201)
            assert until(guests, "chat") == line
            host.post(f"{path}/remove", {"seat": "E"})
            assert until(guests, "closed")["code"] == "not_found"


def test_a_players_stream_opens_with_what_waits_and_tells_what_comes(web):
    me, host = web.account(), web.guest()
    old = against_bots(me)
    eventually(lambda: (view := me.view(old))["turn"]["seat"] == view["my_seat"])
    with stream(me, "/me/stream") as messages:
        assert [(each["kind"], each["table_id"]) for each in next(messages)[1]["notices"]] == [("your_turn", old)]
        me.post(f"/tables/{old}/concede")
        assert until(messages, "notice", kind="game_over")["table_id"] == old
        path = f"/tables/{host.post('/tables', {'variant': 'classic'}, 201)['id']}"
        invitation = host.post(f"{path}/invitations", {"username": me.user["username"]}, 201)
        assert until(messages, "notice", kind="invited")["invitation_id"] == invitation["id"]
        me.post("/matchmaking", {"variant": "classic", "pace": "slow", "bots_after_seconds": 0}, 201)
        table_id = until(messages, "notice", kind="match_found")["table_id"]
        assert until(messages, "notice", kind="your_turn")["table_id"] == table_id


@pytest.mark.slow
@pytest.mark.parametrize(
    "how", ["withdrawn", "declined", "accepted", "joined", "blocked", "deleted", "started", "abandoned"]
)
def test_an_invitation_leaves_a_players_stream_when_it_closes(web, how):
    me, host = web.account(), web.guest()
    table = f"/tables/{host.post('/tables', {'variant': 'classic', 'visibility': 'public'}, 201)['id']}"
    if how == "deleted":
        web.guest().post(f"{table}/join")  # So that the table goes on waiting.
    with stream(me, "/me/stream") as messages:
        until(messages, "heartbeat")
        invitation = f"/invitations/{host.post(f'{table}/invitations', {'username': me.user['username']}, 201)['id']}"
        until(messages, "notice", kind="invited")
        for player, method, path in {
            "withdrawn": [(host, "DELETE", invitation)],
            "declined": [(me, "DELETE", invitation)],
            "accepted": [(me, "POST", f"{invitation}/accept")],
            "joined": [(me, "POST", f"{table}/join")],
            "blocked": [(me, "PUT", f"/me/blocks/{host.id}")],
            "deleted": [(host, "DELETE", "/me")],
            "started": [(host, "POST", f"{table}/bots"), (host, "POST", f"{table}/start")],
            "abandoned": [(host, "POST", f"{table}/leave")],
        }[how]:
            assert player.send(method, path).is_success
        name, data = next(messages)
        assert (name, data.get("notices")) == ("snapshot", [])


def test_a_page_on_another_origin_may_call_the_api_but_not_the_admin(web, game):
    origin = {"Origin": "https://app.example"}
    asked = origin | {"Access-Control-Request-Method": "DELETE", "Access-Control-Request-Headers": "authorization"}
    assert web.send("OPTIONS", "/me", headers=asked).headers["Access-Control-Allow-Headers"] == "authorization"
    for route in (game.path, f"{game.path}/events?wait=0", "/nothing"):
        headers = game.players["N"].send("GET", route, headers=origin).headers
        assert headers["Access-Control-Allow-Origin"] == "*"
        assert "Access-Control-Allow-Credentials" not in headers
    assert "Access-Control-Allow-Origin" not in web.http.get("/admin/login/", headers=origin).headers
