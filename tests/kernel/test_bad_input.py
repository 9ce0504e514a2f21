import base64
import json

import graphql
import httpx
import msgspec
import pytest

from games.tables.api.playing import BidAction, PlayAction
from tests.support.rules import random_deal
from whist_service.kernel.api.inputs import validate
from whist_service.kernel.errors import Refusal

CLASSIC = {"variant": "classic"}


def deal_with_a_card_twice():
    deal = json.loads(msgspec.json.encode(random_deal(1)))
    deal["cards"]["N"][0] = deal["cards"]["E"][0]
    return deal


@pytest.mark.parametrize(
    ("body", "field", "said"),
    [
        (b'{"variant": ', None, "not JSON"),
        (b'{"variant": "\xff"}', None, "not JSON"),
        (b'{"variant": "\\ud800"}', None, "not JSON"),
        (b'{"variant": NaN}', None, "not JSON"),
        (b"[" * 100_000, None, "nested"),
        (b"null", None, "expected `object`"),
        ([], None, "expected `object`"),
        ({}, "variant", "required"),
        ({"variant": "bridge"}, "variant", "classic, norwegian"),
        ({"variant": "classic\x00"}, "variant", "NUL"),
        (CLASSIC | {"colour": "red"}, "colour", "no such field"),
        (CLASSIC | {"rules": {"taget": 7}}, "rules.taget", "target, hands"),
        (CLASSIC | {"rules": {"target": "7"}}, "rules.target", "got `str`"),
        (CLASSIC | {"rules": {"target": True}}, "rules.target", "got `bool`"),
        (CLASSIC | {"rules": {"target": 101}}, "rules.target", "<= 100"),
        (CLASSIC | {"rules": {"trump": "rotation", "trump_order": ["X"]}}, "rules.trump_order[0]", "S, H, D, C, NT"),
        (CLASSIC | {"turn_seconds": 0}, "turn_seconds", ">= 1"),
        (CLASSIC | {"turn_seconds": 10**30}, "turn_seconds", "too large"),
        (CLASSIC | {"deals": [deal_with_a_card_twice()]}, "deals[0].cards", "more than once"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_bad_table_is_refused_by_name_and_not_made(api, body, field, said):
    me = api.guest()
    problem = me.refused("POST", "/tables", body)
    assert (problem["code"], problem.get("field")) == ("invalid", field)
    assert said in problem["detail"]
    assert me.get("/tables")["items"] == []


@pytest.mark.parametrize(
    ("path", "body", "detail"),
    [
        ("/tables/a/actions", {"type": "play", "bid": "pass"}, "bid: no such field. Use one of: card, turn."),
        ("/tables/a/actions", {"card": "SA", "type": "bid"}, "card: no such field. Use one of: bid, turn."),
        ("/tables/a/actions", {"type": "lead"}, "type: 'lead' is not allowed. Use one of: play, bid."),
        ("/tables", CLASSIC | {"deals": [{"n": 1}]}, "deals[0].n: no such field. Use one of: dealer, cards, trump."),
        (
            "/tables",
            {"variant": "norwegian", "rules": {"trump": "turned"}},
            "rules.trump: Norwegian whist has no option trump. "
            "Use one of: partners, target, hands, pass_book, open_tricks, bidding, failed_grand.",
        ),
    ],
)
def test_a_refusal_offers_only_what_is_allowed_there(api, path, body, detail):
    assert api.guest().refused("POST", path, body)["detail"] == detail


def test_a_refusal_follows_the_tag_of_each_item_in_a_list():
    actions = [{"type": "bid", "bid": "pass"}, {"type": "play", "bid": "pass"}]
    with pytest.raises(Refusal, match=r"^\[1\].bid: no such field. Use one of: card, turn.$"):
        validate(actions, list[PlayAction | BidAction])


@pytest.mark.parametrize(
    ("method", "path", "body", "code"),
    [
        ("GET", "/no-such-route", None, "not_found"),
        ("GET", "/tables/a%00b", None, "not_found"),
        ("GET", "/tables/" + "a" * 5000, None, "not_found"),
        ("GET", "/tables/a/hands/one", None, "not_found"),
        ("GET", "/tables/a/hands/" + "9" * 30, None, "not_found"),
        ("PUT", "/tables", None, "method_not_allowed"),
        ("GET", "/tables?limit=0", None, "invalid"),
        ("GET", "/tables?limt=5", None, "invalid"),
        ("GET", "/tables?cursor=nonsense", None, "invalid"),
        ("GET", "/tables?cursor=WyJ4IiwieSJd", None, "invalid"),
        ("GET", "/tables?cursor=%C3%B8%00", None, "invalid"),
        ("POST", "/tables/a/actions", {"type": "shuffle"}, "invalid"),
        ("POST", "/tables/a/actions", {"type": "bid", "card": "SA"}, "invalid"),
        ("POST", "/tables/a/join", {"entropy": "line\n"}, "invalid"),
        ("POST", "/tables/a/start", {"entropy": "x" * 65}, "invalid"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_other_bad_requests(api, method, path, body, code):
    assert api.guest().refused(method, path, body)["code"] == code


def test_json_is_read_whatever_the_headers_say(api):
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Accept": "text/html"}
    response = api.send("POST", "/auth/guest/", '\ufeff{"name": "Åse"}'.encode(), headers)
    assert response.json()["user"]["name"] == "Åse"


@pytest.mark.parametrize("chunked", [False, True])
def test_a_huge_body_is_too_large(service, chunked):
    me, body = service.api().guest(), b'{"variant": "' + b"x" * 10_000_000 + b'"}'
    response = me.http.post("/api/v1/tables", content=iter([body]) if chunked else body, headers=me.headers)
    assert (response.status_code, response.json()["code"]) == (413, "too_large")
    for envelope in (
        {"query": "{" + " " * 10_000_000 + "me { id } }"},
        {"query": "{ me { id } }", "variables": {"a": "x" * 10_000_000}},
    ):
        response = me.send("POST", "/graphql", envelope)
        assert (response.status_code, response.json()["errors"][0]["extensions"]["code"]) == (413, "too_large")


def fragment_bomb():
    doubling = "".join(f"fragment F{n} on Query {{ ...F{n + 1} ...F{n + 1} }}" for n in range(18))
    return "{ ...F0 }" + doubling + "fragment F18 on Query { __typename }"


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("{" + "a{" * 3000 + "a" + "}" * 3001, "nested"),
        ("{ __schema { types {" + "fields { type {" * 15 + "name" + "}" * 33, "nested"),
        ("{ table(id: " + "[" * 4000 + "]" * 4000 + ") { id } }", "nested"),
        ("{" + " ".join(f"a{n}: me {{ id }}" for n in range(1000)) + "}", "repeats me"),
        ("{" + " ".join(f"a{n}: me {{ id }}" for n in range(11)) + "}", "top-level"),
        ("{ me {" + " id" * 5000 + "} }", "repeats id"),
        (fragment_bomb(), "repeats"),
        ("{ ...A } fragment A on Query { ...A }", "nested"),
        ("{ __typename } fragment A on User {" + " id" * 5000 + "}", "never used"),
        ("{ me { id " + "@a" * 20_000 + "} }", "tokens"),
        ("{ me { id }", "Syntax Error"),
        ("{ me { password } }", "Cannot query field"),
        ("", "empty"),
    ],
    ids=lambda value: value[:30],
)
def test_graphql_without_end_is_refused(api, query, said):
    error = api.guest().graphql_error(query)
    assert error["extensions"]["code"] == "invalid"
    assert said in error["message"]


@pytest.mark.parametrize("body", [b"nonsense", [], {"query": 1}, {"query": "{ me { id } }", "operationName": "Other"}])
def test_a_bad_graphql_envelope(api, body):
    response = api.send("POST", "/graphql", body)
    assert (response.status_code, response.json()["errors"][0]["extensions"]["code"]) == (400, "invalid")


def test_a_variable_of_the_wrong_type(api):
    error = api.guest().graphql_error("query($id: ID!) { table(id: $id) { id } }", id={"a": 1})
    assert error["extensions"]["code"] == "invalid"


def test_the_limits_let_tools_introspect(api):
    query = graphql.get_introspection_query(
        specified_by_url=True, input_value_deprecation=True, schema_description=True
    )
    assert "playCard" in graphql.build_client_schema(api.graphql(query)).mutation_type.fields


@pytest.mark.parametrize("time", ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2027-01-05"])
def test_a_cursor_with_a_time_that_no_list_gives_out_is_refused(api, time):
    cursor = base64.urlsafe_b64encode(f'["{time}", "1"]'.encode()).decode()
    assert api.guest().refused("GET", f"/tables?cursor={cursor}")["field"] == "cursor"


def test_half_an_emoji_is_named_as_such(api):
    assert "half a surrogate pair" in api.refused("POST", "/auth/guest", rb'{"name": "\ud83d"}')["detail"]
    assert "surrogate" not in api.refused("POST", "/auth/guest", rb'{"name": "\ud83d\ude00"')["detail"]


def test_graphql_names_the_field_as_graphql_spells_it(api):
    error = api.guest().graphql_error("mutation { createTable(variant: CLASSIC, rules: {trumpOrder: [S]}) { id } }")
    assert error["extensions"]["field"] == "rules.trumpOrder"
    assert error["message"].startswith("rules.trumpOrder:")


def test_a_program_that_forgets_the_prefix_is_told_of_it(api):
    assert "/api/v1" in api.http.get("/tables").json()["detail"]


@pytest.mark.parametrize("path", ["/admin/tables/tablerow/%00/change/", "/admin/tables/tablerow/?status__exact=%00"])
def test_a_nul_in_a_pages_address_is_refused(service, path):
    answer = httpx.get(service.url + path)
    assert (answer.status_code, "NUL" in answer.text) == (400, True)
