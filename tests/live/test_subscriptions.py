"""GraphQL over WebSocket, from a real service."""

import json

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.games import against_bots
from tests.support.readers import socket

MESSAGES = """subscription($id: ID!, $after: Int) {
    tableMessages(tableId: $id, after: $after) {
        event { seq } snapshot { status seq mySeat } turn { number legalCards }
    }
}"""
PLAY = "mutation($id: ID!, $card: Card!, $turn: Int) { playCard(tableId: $id, card: $card, turn: $turn) { seq } }"
MINE = "subscription { myMessages { snapshot { notices { kind } } notice { kind tableId } } }"


@pytest.fixture
def me(service):
    return service.api().guest()


def closing_of(opened):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            opened.receive()
    return closed.value.rcvd


def test_a_whole_game_over_one_socket(me):
    table_id, seqs = against_bots(me), []
    with socket(me) as opened:
        opened.subscribe(MESSAGES, "table", id=table_id)
        while True:
            answer = opened.receive()
            assert answer["type"] == "complete" or "errors" not in answer["payload"]
            if answer["id"] != "table":
                continue
            message = answer["payload"]["data"]["tableMessages"]
            if message["event"]:
                seqs.append(message["event"]["seq"])
            elif (turn := message["turn"]) and turn["legalCards"]:
                opened.subscribe(
                    PLAY, str(turn["number"]), id=table_id, card=turn["legalCards"][0], turn=turn["number"]
                )
            elif (view := message["snapshot"]) and view["status"] == "FINISHED":
                break
    assert seqs == list(range(1, view["seq"] + 1))


def test_table_updated_is_enough_to_play_and_shows_every_card(me):
    fields = """seq turn { number } results { lastTrick { plays { card } } }
        hand { legalCards trick { card } lastTrick { plays { card } } }"""
    table_id, views = against_bots(me), []
    with socket(me) as opened:
        opened.subscribe(f"subscription($id: ID!) {{ tableUpdated(tableId: $id) {{ {fields} }} }}", id=table_id)
        for view in opened.results():
            views.append(view)
            if not view["turn"]:
                break
            if legal := view["hand"]["legalCards"]:
                me.post(f"/tables/{table_id}/play", {"card": legal[0], "turn": view["turn"]["number"]})

    def newest_card(view):
        hand = view["hand"] or {"trick": [], **view["results"][-1]}
        return (hand["trick"] or hand["lastTrick"]["plays"])[-1]["card"]

    played = [play["card"] for play in me.get(f"/tables/{table_id}/hands/1")["plays"]]
    assert [newest_card(view) for view in views[1:]] == played[views[0]["turn"]["number"] - 1 :]


def test_my_messages(me):
    with socket(me) as opened:
        opened.subscribe(MINE)
        results = opened.results()
        assert next(results)["snapshot"] == {"notices": []}
        table_id = against_bots(me)
        assert next(filter(None, (each["notice"] for each in results))) == {"kind": "GAME_STARTED", "tableId": table_id}


def test_a_refused_operation_has_its_code_and_leaves_the_socket_open(me):
    mine, theirs = against_bots(me), against_bots(me.guest())
    cases = [
        (MESSAGES, {"id": theirs}, "not_found"),
        (MESSAGES, {"id": mine, "after": 9999}, "invalid"),
        (MESSAGES, {"id": mine, "after": -1}, "invalid"),
        (MESSAGES, {"id": mine, "after": "x"}, "invalid"),
        (MESSAGES, {"id": "\0"}, "invalid"),
        (MESSAGES, {"id": json.loads("[" * 50 + "]" * 50)}, "invalid"),
        ("subscription { nothing }", {}, "invalid"),
        ("{", {}, "invalid"),
        ("", {}, "invalid"),
        (PLAY, {"id": mine, "card": "SA", "turn": 999}, "stale_turn"),
    ]
    with socket(me) as opened:
        for number, (query, variables, code) in enumerate(cases):
            opened.subscribe(query, str(number), **variables)
            while (answer := opened.receive())["id"] != str(number):
                pass
            errors = answer["payload"] if answer["type"] == "error" else answer["payload"]["errors"]
            assert errors[0]["extensions"]["code"] == code, query


def test_a_subscription_that_is_ended_says_why(me):
    guest = me.guest()
    made = me.post("/tables", {"variant": "classic"}, 201)
    guest.post(f"/invite-codes/{made['invite_code']}/join")
    with socket(guest) as opened:
        opened.subscribe(MESSAGES, id=made["id"])
        opened.receive()
        me.post(f"/tables/{made['id']}/remove", {"seat": "E"})
        while "errors" not in (payload := opened.receive()["payload"]):
            pass
    assert payload["errors"][0]["extensions"]["code"] == "not_found"


@pytest.mark.parametrize("payload", [None, {}, {"authorization": "Bearer no"}, {"authorization": 7}])
def test_a_socket_without_a_good_token_is_closed(me, payload):
    with socket(me, sign_in=False) as opened:
        opened.send("connection_init", payload)
        closing = closing_of(opened)
    assert (closing.code, closing.reason.partition(":")[0]) == (4403, "unauthenticated")


@pytest.mark.parametrize(
    "frame",
    [
        *("{", "[]", b"\xff", '{"type": "shout"}', '{"type": "subscribe", "id": "1"}', '{"type": "complete"}'),
        '{"type": "subscribe", "payload": {"query": "{ me { id } }"}}',
    ],
)
def test_a_bad_frame_closes_the_socket(me, frame):
    with socket(me) as opened:
        opened.connection.send(frame)
        assert closing_of(opened).code == 4400


def test_deleting_the_account_closes_the_socket(me, service):
    with socket(me) as opened:
        opened.subscribe(MINE)
        opened.receive()
        me.call("DELETE", "/me", status=204)
        assert closing_of(opened).code == 4403
    assert "games/live" not in service.log()
