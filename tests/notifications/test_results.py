"""What an app is told when a game ends."""

import json
import re

import jsonschema_rs
import pytest
from standardwebhooks import Webhook

from tests.support.accounts import App
from tests.support.hosting import four_players, host, play_out, sign_in
from tests.support.notifications import work
from tests.support.receivers import Reply
from tests.support.service import ROOT
from tests.test_docs import shape
from whist_service.kernel.api import openapi
from whist_service.kernel.notices import NoticeKind


@pytest.fixture
def developer(api):
    return api.account()


@pytest.fixture
def app(developer):
    return App(developer, client_type="confidential")


def subscribe(developer, app, receiver, *kinds):
    return developer.post("/webhooks", {"url": receiver.url, "app_id": app.id, "kinds": kinds}, 201)


def received(receiver, kind):
    return [message["data"] for each in receiver.requests if (message := each.json())["type"] == kind]


def test_a_table_gives_one_signed_result_and_each_player_one_game_over(developer, app, receiver):
    secret = subscribe(developer, app, receiver, "table_finished", "game_over")["secret"]
    players = four_players(server := app.server())
    view = play_out(host(server, players, metadata={"match": "7"}), players)
    server.post(f"/app/tables/{view['id']}/abandon")
    work()
    work()
    tricks = [each["seat"] for each in server.events(view["id"]) if each["type"] == "trick_won"]
    ns = tricks.count("N") + tricks.count("S")
    result = {"winner": "NS" if ns > 6 else "EW", "score": {"ns": max(0, ns - 6), "ew": max(0, 7 - ns)}}
    result |= {"table_id": view["id"], "end_reason": "played_out"}
    seats = [{"seat": s, "user_id": each.id, "external_id": f"user-{s}", "away": False} for s, each in players.items()]
    assert received(receiver, "table_finished") == [
        result | {"status": "finished", "metadata": {"match": "7"}, "seats": seats, "games": None}
    ]
    over = {
        each["user_id"]: {name: each[name] for name in (*result, "seat")} for each in received(receiver, "game_over")
    }
    assert over == {each.id: result | {"seat": seat} for seat, each in players.items()}
    assert [Webhook(secret).verify(each.body, each.headers) for each in receiver.requests] and len(
        receiver.requests
    ) == 5


def test_an_abandoned_table_has_a_result_with_no_ids_for_bots_or_the_deleted(api, developer, app, receiver):
    subscribe(developer, app, receiver, "table_finished")
    server, account = app.server(), api.account()
    app.pair(account)
    players = {"N": sign_in(server, "stays"), "E": sign_in(server, "goes"), "S": account}
    table = host(server, players)["id"]
    server.post(f"/app/tables/{table}/abandon")
    players["E"].call("DELETE", "/me", status=204)
    work()
    (result,) = received(receiver, "table_finished")
    assert (result["status"], result["end_reason"], result["winner"]) == ("abandoned", "abandoned", None)
    assert [(each["user_id"], each["external_id"]) for each in result["seats"]] == [
        (players["N"].id, "stays"),
        (None, None),
        (account.id, None),
        (None, None),
    ]


def test_no_other_app_and_no_player_gets_the_result(api, developer, app, receiver):
    other_developer = api.account()
    subscribe(other_developer, App(other_developer), receiver)
    player = sign_in(server := app.server(), "42")
    player.post("/webhooks", {"url": receiver.url}, 201)
    server.post(f"/app/tables/{host(server, {'N': player})['id']}/abandon")
    work()
    kinds = [each.json()["type"] for each in receiver.requests]
    assert kinds.count("game_over") == 1 and "table_finished" not in kinds
    problem = developer.refused("POST", "/webhooks", {"url": receiver.url, "kinds": ["table_finished"]})
    assert "app_id" in problem["detail"]


def test_an_apps_webhook_covers_its_players_who_are_signed_out(developer, app, receiver):
    subscribe(developer, app, receiver, "game_started")
    player = sign_in(server := app.server(), "42")
    player.post("/auth/logout", status=204)
    host(server, {"N": player})
    work()
    assert [each["user_id"] for each in received(receiver, "game_started")] == [player.id]


def test_a_result_is_retried_under_one_id_and_shown_in_the_log(developer, app, receiver, later):
    webhook, server = subscribe(developer, app, receiver, "table_finished")["id"], app.server()
    server.post(f"/app/tables/{host(server, {})['id']}/abandon")
    for receiver.reply in (Reply(500), Reply(204)):
        work()
        later(seconds=10)
    (logged,) = developer.get(f"/webhooks/{webhook}/deliveries")["items"]
    assert [(each.headers["webhook-id"], each.json()) for each in receiver.requests] == [
        (logged["id"], logged["body"])
    ] * 2
    assert (logged["status"], logged["message"]["type"]) == ("delivered", "table_finished")


def test_real_messages_fit_the_openapi_document_and_the_guide(developer, app, receiver):
    document = openapi.document()
    assert set(document["webhooks"]) == {*NoticeKind, "ping"}
    developer.post(f"/webhooks/{subscribe(developer, app, receiver)['id']}/ping", status=201)
    players = four_players(server := app.server())
    play_out(host(server, players, metadata={"match": "final"}), players)
    work()
    messages = {each.json()["type"]: each.json() for each in receiver.requests}
    assert set(messages) == {"ping", "game_started", "your_turn", "game_over", "table_finished"}
    for kind, message in messages.items():
        body = document["webhooks"][kind]["post"]["requestBody"]["content"]["application/json"]["schema"]
        jsonschema_rs.validate(body | {"components": document["components"]}, message)
    printed = json.loads(re.findall(r"```json\n(.*?)```", (ROOT / "docs/own-users.md").read_text(), re.DOTALL)[-1])
    for each in (printed, messages["table_finished"]):
        del each["data"]["seats"][1:]
    assert shape(printed) == shape(messages["table_finished"])
