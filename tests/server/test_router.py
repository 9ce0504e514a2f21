"""How a request, a stream and a WebSocket travel through the ASGI application."""

import asyncio
import gc
import json

import pytest
from django.http import HttpResponse
from django.urls import URLResolver, resolve
from django.utils.deprecation import MiddlewareMixin
from rest_framework.request import Request

from tests.support.games import Game
from tests.support.in_process import Socket, http_client, occupied, on_a_loop
from whist_service.kernel import limits, pools
from whist_service.kernel.api.graphql_view import GraphQLView
from whist_service.kernel.api.operations import PATH_PARAMETER, all_operations
from whist_service.kernel.api.rest import ApiView
from whist_service.kernel.rate_counters import RateCounters
from whist_service.server.router import Router

STANDINGS = '{ tournamentStandings(tournamentId: "t") { __typename } }'


class Gatekeeper(MiddlewareMixin):
    def process_view(self, request, view, args, kwargs):
        return HttpResponse(status=451) if "X-Banned" in request.headers else None

    def process_response(self, request, response):
        response.status_code = int(request.headers.get("X-Status", response.status_code))
        response["X-Seen"] = str(response.status_code)
        return response


def old_address(get_response):
    def middleware(request):
        request.path_info = request.path_info.replace("/myself", "/me").replace("/me/keys", "/me")
        return get_response(request)

    return middleware


@pytest.fixture
def game(small_pools, api):
    return Game(api)


def test_every_operation_is_found_with_or_without_a_closing_slash():
    for operation in all_operations():
        for slash in ("", "/") if operation.path else ():
            view = resolve("/api/v1" + PATH_PARAMETER.sub("x1", operation.path) + slash).func.view_class
            assert view.operation_for(operation.method) is operation
            assert (view.get_route(operation.method).pool_for(b"") is pools.slow) is operation.slow


@on_a_loop
async def test_a_request_is_resolved_once(game, monkeypatch):
    me, asked, original = game.mover, [], URLResolver.resolve
    monkeypatch.setattr(URLResolver, "resolve", lambda self, path: asked.append(path) or original(self, path))
    async with http_client(Router()) as http:
        for path in (f"/api/v1{game.path}", "/play"):
            assert (await http.get(path, headers=me.headers)).status_code == 200
            assert asked.count(path) == 1


@pytest.mark.parametrize(
    ("body", "pool"),
    [
        (json.dumps({"query": 'mutation { playCard(tableId: "t", card: SA) { seq } }'}), "moves"),
        (json.dumps({"query": "{ me { id } }", "variables": {"name": "parseDeals"}}), "api"),
        (json.dumps({"query": 'mutation {\nparseDeals(file: "") { deals { board } } }'}), "costly"),
        ('{"query": "mutation { r: \\u0070arseDeals { deals } }"}', "costly"),
        (json.dumps({"query": "{ me { id } }" + " " * 20_000}), "slow"),
        ("[" * 9000, "slow"),
    ],
    ids=["move", "variable", "field", "escaped", "long", "not json"],
)
def test_graphql_gets_its_pool_by_the_fields_that_it_names(body, pool):
    assert GraphQLView.get_route("POST").pool_for(body.encode()).name == pool


@on_a_loop
async def test_slow_requests_wait_for_their_own_threads_and_leave_the_moves_theirs(small_pools):
    async with occupied(pools.slow), http_client(Router()) as http:
        pools.slow.queue_timeout = 0.01
        for path, body in ("/api/v1/auth/login", {}), ("/graphql", {"query": "mutation { register { token } }"}):
            shed = await http.post(path, json=body)
            assert (shed.status_code, shed.headers["Retry-After"], shed.json()["code"]) == (503, "1", "unavailable")
        assert (await http.post("/api/v1/tables/t/actions")).json()["code"] == "unauthenticated"
    pools.slow.queue_timeout = 60


@on_a_loop
async def test_slow_queries_on_a_socket_hold_up_no_move(game):
    card = (view := game.mover.view(game.id))["hand"]["legal_cards"][0]
    socket = await Socket(Router()).sign_in(game.mover)
    async with occupied(pools.slow):
        for name in "abc":
            socket.send(type="subscribe", id=name, payload={"query": STANDINGS})
        move = f'mutation {{ playCard(tableId: "{game.id}", card: {card}) {{ seq }} }}'
        first = await socket.ask(type="subscribe", id="move", payload={"query": move})
        assert (first["id"], first["payload"]["data"]) == ("move", {"playCard": {"seq": view["seq"] + 1}})
    late = [await socket.ask(type="pong") for _ in "abc"]
    assert {(each["id"], each["payload"]["errors"][0]["extensions"]["code"]) for each in late} == {
        (name, "not_found") for name in "abc"
    }
    await socket.close()


@on_a_loop
async def test_streams_open_while_the_apis_threads_are_busy(game):
    me, app = game.mover, Router()
    async with occupied(pools.api), http_client(app) as http:
        polled = await http.get(f"/api/v1{game.path}/events?wait=1", headers=me.headers)
        assert polled.json()["events"] and "ETag" not in polled.headers
        socket = await Socket(app).sign_in(me)
        query = f'subscription {{ tableEvents(tableId: "{game.id}") {{ seq }} }}'
        first = await socket.ask(type="subscribe", id="1", payload={"query": query})
        assert first["payload"]["data"] == {"tableEvents": {"seq": 1}}
        await socket.close()


@on_a_loop
async def test_faulty_queries_count_against_the_limit_on_a_socket_too(small_pools, api, settings, monkeypatch):
    me = api.guest()
    monkeypatch.setattr(limits, "counters", RateCounters())
    settings.RATE_LIMITS, settings.USER_RATE = True, 2
    socket = await Socket(Router()).sign_in(me)
    answers = [await socket.ask(type="subscribe", id=str(number), payload={"query": "{"}) for number in range(4)]
    await socket.close()
    assert [answer["payload"][0]["extensions"]["code"] for answer in answers] == ["invalid"] * 3 + ["rate_limited"]


@on_a_loop
async def test_api_middleware_sees_rest_graphql_streams_and_sockets_but_no_page(game, settings):
    settings.API_MIDDLEWARE = [f"{__name__}.Gatekeeper", "django.middleware.common.CommonMiddleware"]
    me, app, table = game.mover, Router(), f"/api/v1{game.path}"
    long_poll = f"{table}/events?after={game.view()['seq']}&wait=0.01"
    async with http_client(app) as http:
        for method, path in [("GET", table), ("POST", "/graphql"), ("GET", long_poll), ("GET", f"{table}/stream")]:
            assert (await http.request(method, path, headers=me.headers | {"X-Banned": "1"})).status_code == 451
        assert (await http.get(f"{table}/stream", headers=me.headers | {"X-Status": "403"})).status_code == 403
        waited = await http.get(long_poll, headers=me.headers)
        assert (waited.headers["X-Seen"], waited.json()["events"]) == ("200", [])
        assert int(waited.headers["Content-Length"]) == len(waited.content)
        assert (await http.get("/api/v1/tables/none/stream", headers=me.headers)).headers["X-Seen"] == "404"
        page = await http.get("/play", headers={"X-Banned": "1"})
        assert (page.status_code, "X-Seen" in page.headers, page.headers["X-Frame-Options"]) == (200, False, "DENY")
    rejection = await Socket(app, headers=[(b"x-banned", b"1")]).receive()
    assert (rejection["type"], rejection["status"]) == ("websocket.http.response.start", 451)


@on_a_loop
async def test_api_middleware_may_change_the_path(game, settings):
    settings.API_MIDDLEWARE = [f"{__name__}.old_address"]
    async with http_client(Router()) as http:
        for path in ("/api/v1/myself", "/api/v1/me/keys"):
            assert (await http.get(path, headers=game.mover.headers)).json()["id"] == game.mover.id


@on_a_loop
async def test_head_on_a_stream_answers_at_once(game):
    async with http_client(Router()) as http:
        answer = await asyncio.wait_for(http.head(f"/api/v1{game.path}/stream", headers=game.mover.headers), 30)
    assert (answer.status_code, answer.headers["Content-Type"]) == (200, "text/event-stream")
    assert "Content-Length" not in answer.headers


def test_a_ticket_is_checked_only_where_it_opens_a_stream(api):
    answers = [api.send(method, "/me/stream?ticket=bad") for method in ("OPTIONS", "POST", "GET")]
    assert [answer.status_code for answer in answers] == [204, 405, 401]


@pytest.mark.parametrize("path", ["/play", "/healthz", "/api/v1/me/notices", "/api/v1/me/export", "/api/v1/none"])
@on_a_loop
async def test_only_graphql_and_streams_take_a_websocket(game, path):
    headers = [(b"authorization", game.mover.headers["Authorization"].encode())]
    assert (await Socket(Router(), path, headers).receive())["type"] == "websocket.close"


def test_a_request_leaves_nothing_for_the_garbage_collector(api):
    gc.collect()
    gc.disable()
    try:
        assert api.guest().get("/me")
        assert not [each for each in gc.get_objects() if type(each) is Request or issubclass(type(each), ApiView)]
    finally:
        gc.enable()
