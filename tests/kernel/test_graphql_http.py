"""GraphQL over HTTP: GET, the two media types, and persisted queries."""

import json
from urllib.parse import urlencode

import pytest

from tests.support.api import Api
from tests.support.in_process import http_client, occupied, on_a_loop
from whist_service.kernel import limits
from whist_service.kernel.rate_counters import RateCounters
from whist_service.server.router import Router

JSON, GRAPHQL_RESPONSE = "application/json", "application/graphql-response+json"
APOLLO = f"{GRAPHQL_RESPONSE},{JSON};q=0.9"
URQL = f"{GRAPHQL_RESPONSE}, application/graphql+json, {JSON}, text/event-stream, multipart/mixed"
PERSISTED = {"persistedQuery": {"version": 1, "sha256Hash": "0" * 64}}


def ask(caller, method, accept=JSON, **request):
    if method == "POST":
        return caller.send(method, "/graphql", request, {"Accept": accept})
    texts = {name: value if isinstance(value, str) else json.dumps(value) for name, value in request.items()}
    return caller.send(method, f"/graphql?{urlencode(texts)}", headers={"Accept": accept})


def outcome(response):
    return response.status_code, response.json()["errors"][0]["extensions"]["code"]


def test_a_get_runs_the_named_query_as_its_caller_and_is_never_stored(api):
    me = api.guest("Åse")
    table = me.post("/tables", {"variant": "classic"}, 201)["id"]
    query = "mutation Leave { logOut } query Mine($id: ID!) { table(id: $id) { seats { name } } }"
    request = {"query": query, "operationName": "Mine", "variables": {"id": table}, "extensions": {"trace": 1}}
    mine = ask(me, "GET", **request)
    assert mine.json()["data"]["table"]["seats"][0] == {"name": "Åse"}
    assert mine.headers["Cache-Control"] == "no-store"
    assert outcome(ask(api.guest(), "GET", **request)) == (200, "not_found")
    assert outcome(ask(Api(api.http, "bad"), "GET", **request)) == (200, "unauthenticated")


def test_a_get_takes_an_empty_parameter_as_absent_and_ignores_others(api):
    answer = ask(api, "GET", query="{ __typename }", variables="", operationName="", extensions="null", _="1")
    assert answer.json() == {"data": {"__typename": "Query"}}


@pytest.mark.parametrize("method", ["GET", "HEAD"])
def test_a_get_never_runs_a_mutation(api, method):
    me = api.guest("Before")
    query = 'query Read { me { id } } mutation Rename { updateMe(name: "After") { id } }'
    refused = ask(me, method, query=query, operationName="Rename")
    assert (refused.status_code, refused.headers["Allow"], refused.headers["Cache-Control"]) == (
        405,
        "POST",
        "no-store",
    )
    assert me.get("/me")["name"] == "Before"


@pytest.mark.parametrize(
    ("parameters", "field"),
    [
        ("query=", "query"),
        ("query={me{id}}%00", "query"),
        ("query=subscription{myMessages{__typename}}", "query"),
        ("query={me{id}}&variables={", "variables"),
        ("query={me{id}}&variables=[1]", "variables"),
        ("query={me{id}}&variables=" + "[" * 5000, "variables"),
        ("query={me{id}}&extensions=%ff", "extensions"),
        ("query={me{id}}&extensions=0", "extensions"),
        ("query={me{id}}&operationName=Other", "operationName"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_get_names_the_parameter(api, parameters, field):
    refused = api.send("GET", f"/graphql?{parameters}")
    assert (*outcome(refused), refused.json()["field"]) == (400, "invalid", field)


@pytest.mark.parametrize("path", ["/graphql", "/graphql/?from=a-link"])
def test_a_get_with_no_query_shows_the_explorer(api, path):
    assert "explorer/main.js" in api.send("GET", path, headers={"Accept": "text/html"}).text


def test_gets_and_posts_share_their_limits(api, settings, monkeypatch):
    monkeypatch.setattr(limits, "counters", RateCounters())
    me = api.guest()
    settings.RATE_LIMITS, settings.USER_RATE, settings.REDIS_URL = True, 2, ""
    assert ["errors" in ask(me, method, query="{ me { id } }").json() for method in ("GET", "POST")] == [False, False]
    assert outcome(ask(me, "GET", APOLLO, query="{ me { id } }")) == (200, "rate_limited")
    refused = [ask(me, "GET", APOLLO, query="{") for _ in range(4)][-1]
    assert (*outcome(refused), refused.headers["Content-Type"]) == (429, "rate_limited", GRAPHQL_RESPONSE)
    assert int(refused.headers["Retry-After"]) >= 1


@pytest.mark.parametrize(
    ("accept", "media_type"),
    [
        ("", JSON),
        ("*/*", JSON),
        ("text/html", JSON),
        (f"{JSON}, {GRAPHQL_RESPONSE};q=0.5", JSON),
        (f"{GRAPHQL_RESPONSE};q=0", JSON),
        (APOLLO, GRAPHQL_RESPONSE),
        (URQL, GRAPHQL_RESPONSE),
        (f"{GRAPHQL_RESPONSE.upper()}; charset=utf-8; q=x", GRAPHQL_RESPONSE),
    ],
)
def test_a_faulty_query_gets_a_400_only_in_the_newer_media_type(api, accept, media_type):
    response = ask(api, "POST", accept, query="{ nothing }")
    assert response.headers["Content-Type"] == media_type
    expected = (200, "invalid", ["data", "errors"]) if media_type == JSON else (400, "invalid", ["errors"])
    assert (*outcome(response), list(response.json())) == expected


def test_the_newer_media_type_has_a_status_for_each_error_outside_a_field(api):
    needs_id = "query ($id: ID!) { table(id: $id) { id } }"
    assert outcome(ask(api, "POST", APOLLO, query=needs_id, variables={"id": None})) == (400, "invalid")
    assert outcome(ask(api, "POST", APOLLO, query="{ __typename }" + " " * 100_000)) == (413, "too_large")
    in_a_field = ask(api, "POST", APOLLO, query=needs_id, variables={"id": "t"})
    assert (*outcome(in_a_field), in_a_field.json()["data"]) == (200, "unauthenticated", None)


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_persisted_query_is_told_to_send_its_text(api, method):
    assert ask(api, method, extensions=PERSISTED).json()["errors"][0]["message"] == "PersistedQueryNotSupported"
    assert ask(api, method, query="{ __typename }", extensions=PERSISTED).json() == {"data": {"__typename": "Query"}}


@on_a_loop
async def test_a_get_waits_for_the_pool_of_its_fields_and_is_shed_in_the_type_that_it_asks_for(small_pools):
    async with http_client(Router()) as http, occupied(small_pools.slow):
        small_pools.slow.queue_timeout = 0.01

        async def get(query):
            return await http.get("/graphql", params={"query": query}, headers={"Accept": APOLLO})

        assert (await get("{ __typename }")).status_code == 200
        for query in ("{\nexportMyData { exportedAt } }", "{ __typename }" + " " * 10_000):
            shed = await get(query)
            assert (*outcome(shed), shed.headers["Content-Type"]) == (503, "unavailable", GRAPHQL_RESPONSE)
    small_pools.slow.queue_timeout = 60


@pytest.mark.parametrize("empty", [{}, [], "", None])
def test_empty_extensions_may_be_written_in_any_way(api, empty):
    assert api.post("/graphql", {"query": "{ __typename }", "extensions": empty}) == {"data": {"__typename": "Query"}}
