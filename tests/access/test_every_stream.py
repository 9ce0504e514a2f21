"""The table's rows for what stays open, which only a real service serves."""

import json

import pytest
from websockets.exceptions import ConnectionClosed

from tests.access import asking
from tests.access.table import KINDS, OK, ROWS, SERVER_KINDS, SUBSCRIPTIONS
from tests.support.accounts import with_key
from tests.support.api import Api
from tests.support.games import Game
from tests.support.hosting import host, server_of
from tests.support.readers import socket, stream, until

_PREPARE = """
from django.contrib.auth.models import Group
from accounts.app_players import sign_in
from accounts.models import RegisteredApp, User
from accounts.services import set_suspended
Group.objects.get(name="Organiser").user_set.add("{organiser}")
set_suspended(user=User.objects.get(id="{suspended}"), suspended=True)
RegisteredApp.objects.filter(id__in={trusted}).update(is_trusted=True)
print(sign_in(app=RegisteredApp.objects.get(id="{untrusted}"), issuer="provider", subject="42", name=None)[1])
"""


@pytest.fixture(scope="module")
def visits(service):
    """For each kind of caller: the caller, and the things that they ask about."""
    api = service.api()
    callers = {kind: api.guest() for kind in KINDS} | {"nobody": api}
    players = [callers[kind] for kind in ("owner", "seated", "revoked", "suspended")]
    private, public = (Game(api, players=players, visibility=each).id for each in ("private", "public"))
    callers["wrong_scope"] = with_key(callers["owner"], "play", "organise")
    callers["revoked"].post("/auth/logout", status=204)
    developer, confidential = api.account(), {"name": "Example app", "client_type": "confidential"}
    *trusted, untrusted = (developer.post("/apps", confidential, 201) for _ in range(3))
    ids = {"organiser": callers["other_organiser"].id, "suspended": callers["suspended"].id}
    script = _PREPARE.format(**ids, trusted=[app["id"] for app in trusted], untrusted=untrusted["id"])
    callers["untrusted_app"] = Api(api.http, service.run("shell", "-c", script).stdout.split()[-1])
    callers |= {kind: server_of(api, app) for kind, app in zip(SERVER_KINDS, trusted, strict=True)}
    tables = {"spectator": public} | dict.fromkeys(SERVER_KINDS, host(callers["server"], {}, bot_delay_ms=60_000)["id"])
    return {kind: (callers[kind], {"playing": tables.get(kind, private)}) for kind in KINDS}


def expected(name):
    return {kind: ROWS[name].expected(kind) for kind in KINDS}


def opening(caller, path):
    with caller.http.stream("GET", f"/api/v1{path}", headers=caller.headers) as response:
        return OK if response.is_success else json.loads(response.read())["code"]


def subscribing(caller, field, arguments):
    query, variables = asking.document(field, arguments)
    with socket(caller, sign_in=False) as opened:
        try:
            opened.send("connection_init", {name.lower(): value for name, value in caller.headers.items()})
            opened.receive()
            opened.subscribe(query, **variables)
            message = opened.receive()
        except ConnectionClosed as closed:
            return closed.rcvd.reason.partition(":")[0]
    return asking.graphql_outcome(
        message["payload"] if message["type"] == "error" else message["payload"].get("errors")
    )


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("table_stream", "/tables/{playing}/stream"),
        ("poll_events", "/tables/{playing}/events?wait=1"),
        ("my_stream", "/me/stream"),
    ],
)
def test_a_held_request_obeys_the_table(visits, name, path):
    assert {kind: opening(caller, path.format(**things)) for kind, (caller, things) in visits.items()} == expected(name)


@pytest.mark.parametrize(("field", "name"), SUBSCRIPTIONS.items())
def test_a_subscription_obeys_the_table(visits, field, name):
    got = {
        kind: subscribing(caller, field, asking.filled(ROWS[name], things)) for kind, (caller, things) in visits.items()
    }
    assert got == expected(name)


@pytest.mark.parametrize("ending", ["/me/keys/{key}", "/me"])
def test_an_open_stream_ends_with_its_token(service, ending):
    me = service.api().guest()
    key = me.post("/me/keys", {"name": "Script", "scopes": ["read"]}, 201)
    with stream(Api(service.api().http, key["token"]), "/me/stream") as messages:
        until(messages, "snapshot")
        me.call("DELETE", ending.format(key=key["id"]), status=204)
        assert until(messages, "closed")["code"] == "unauthenticated"


@pytest.mark.slow
def test_only_its_player_may_follow_a_daily_table(service, visits):
    me = service.api().guest()
    table_id = me.post("/daily/classic/boards/3/start")["id"]
    for kind, caller, allowed in (
        ("me", me, OK),
        *((each, visits[each][0], "not_found") for each in ("owner", "server")),
    ):
        got = [opening(caller, f"/tables/{table_id}/{path}") for path in ("stream", "events?wait=1")]
        got += [subscribing(caller, field, {"table_id": table_id}) for field in SUBSCRIPTIONS if "table" in field]
        assert got == [allowed] * 5, kind
