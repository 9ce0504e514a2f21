"""The OpenAPI document's descriptions, examples and errors, against the real API."""

import json
import re

import jsonschema_rs
import pytest
from django.db import transaction

from tests.access import asking
from tests.access.conftest import world  # noqa: F401
from tests.access.table import ROWS
from tests.released.compatibility import losses
from tests.support import readers
from tests.support.api import Api
from whist_service.kernel.api import openapi
from whist_service.kernel.api.operations import all_operations
from whist_service.kernel.errors import Code

OPERATIONS = {each.name: each for each in all_operations()}
JSON, PROBLEM, STREAM = "application/json", "application/problem+json", "text/event-stream"


class Document:
    def __init__(self):
        self.whole = json.loads(json.dumps(openapi.document()))
        self.routes = {each["operationId"]: each for path in self.whole["paths"].values() for each in path.values()}
        self._validators = {}

    def resolved(self, node):
        section, name = node.get("$ref", "/").split("/")[-2:]
        return self.whole["components"][section][name] if name else node

    def body(self, name):
        return self.routes[name].get("requestBody", {}).get("content", {}).get(JSON)

    def success(self, name):
        return next(iter(self.routes[name]["responses"].values()))

    def answer(self, name, kind=JSON):
        return self.resolved(self.success(name)["content"][kind]["examples"]["answer"])["value"]

    def errors(self, name):
        listed = {status: self.resolved(each) for status, each in self.routes[name]["responses"].items()}
        return {
            int(status): list(each["content"][PROBLEM]["examples"])
            for status, each in listed.items()
            if status >= "400"
        }

    def validate(self, schema, value):
        if (key := json.dumps(schema)) not in self._validators:
            whole = schema | {"components": {"schemas": self.whole["components"]["schemas"]}}
            self._validators[key] = jsonschema_rs.validator_for(whole, validate_formats=True)
        self._validators[key].validate(value)

    def validate_stream(self, name, messages):
        """Returns the names that it saw, and those that the document has."""
        described, seen = self.success(name)["content"][STREAM]["x-messages"], set()
        for sent_as, data in messages:
            seen.add(sent_as := "message" if sent_as == "event" else sent_as)
            self.validate(described[sent_as]["schema"], data)
        return seen, set(described)


@pytest.fixture(scope="module")
def document():
    return Document()


def test_every_success_tag_and_answer_is_described(document):
    assert [name for name in document.routes if not document.success(name)["description"].endswith((".", "|"))] == []
    assert document.success("table")["description"] == "What the caller may know of a table."
    assert document.success("my_tables")["description"] == "A page. Each item: what the caller may know of a table."
    used = {tag for route in document.routes.values() for tag in route["tags"]}
    assert {tag["name"] for tag in document.whole["tags"]} == used | {"webhook-messages"}


def test_every_example_fits_its_schema(document):
    for name in document.routes:
        if body := document.body(name):
            document.validate(body["schema"], body["example"])
        if "examples" in (content := document.success(name).get("content", {}).get(JSON, {})):
            document.validate(content["schema"], document.answer(name))
    for response in document.whole["components"]["responses"].values():
        for code, example in response["content"][PROBLEM]["examples"].items():
            document.validate(response["content"][PROBLEM]["schema"], problem := document.resolved(example)["value"])
            assert problem["code"] == code
    for name in ("table_stream", "my_stream"):
        seen, described = document.validate_stream(name, readers._messages(document.answer(name, STREAM).split("\n")))
        assert seen == described - {"chat"}


def test_the_examples_make_a_first_game_with_the_answers_shown(api, document):
    def execute(caller, name, **path):
        operation = OPERATIONS[name]
        return caller.post(operation.path.format(**path), document.body(name)["example"], operation.status)

    def differences(name, answer):
        return {re.match(r"\S+", each)[0] for each in losses(document.answer(name), answer, "", exact_lists=True)}

    signed_in = execute(api, "create_guest")
    assert differences("create_guest", signed_in) == {".token", ".user.id", ".user.created_at"}
    me = Api(api.http, **signed_in)
    table = execute(me, "create_table")
    by_chance = {".id", ".seats[0].user_id", ".fairness.commitment", ".invite_code", ".created_at"}
    assert differences("create_table", table) == by_chance
    assert differences("add_bots", execute(me, "add_bots", table_id=table["id"])) == by_chance
    started = execute(me, "start_game", table_id=table["id"])
    assert (started["status"], started["turn_seconds"]) == ("playing", None)
    for name in ("register", "log_in"):
        assert differences(name, execute(me, name)) == {".token", ".user.id", ".user.created_at"}
    assert me.refused("POST", "/tables", {}) == document.whole["components"]["examples"]["invalid"]["value"]


def filled_in(example, sound):
    """The example, with each `<placeholder>` replaced as its reader would."""
    if isinstance(example, dict):
        return {name: filled_in(value, (sound or {}).get(name)) for name, value in example.items()}
    return sound if str(example).startswith("<") else example


@pytest.mark.slow
def test_the_api_accepts_every_example_body(world, db, document):  # noqa: F811
    refused = {}
    for name in filter(document.body, document.routes):
        operation = OPERATIONS[name]
        kind = "server" if operation.servers == "only" else "owner"
        sound = asking.filled(ROWS[name], world.things_for(kind))
        body = filled_in(document.body(name)["example"], sound[operation.body] if operation.body else sound)
        with transaction.atomic():
            if name == "log_in":
                world.nobody.post("/auth/register", document.body("register")["example"], 201)
            answer = getattr(world, kind).send(operation.method, operation.path.format(**sound), body)
            transaction.set_rollback(True)
        if not answer.is_success:
            refused[name] = answer.json()["detail"]
    assert refused == {}


def test_a_route_lists_only_its_own_errors(document):
    anywhere = {400: ["invalid"], 403: ["forbidden"], 429: ["rate_limited"], 503: ["unavailable"]}
    assert document.errors("service") == anywhere
    assert document.errors("table") == anywhere | {401: ["unauthenticated"], 404: ["not_found"]}
    assert document.errors("make_bid") == document.errors("table") | {
        403: ["not_seated", "forbidden"],
        409: ["stale_turn", "not_your_turn", "wrong_phase", "conflict"],
        413: ["too_large"],
        422: ["idempotency_key_reused"],
    }
    for name in document.routes:
        assert [code for codes in document.errors(name).values() for code in codes] == OPERATIONS[name].error_codes


def test_the_tests_client_fails_on_an_error_that_is_not_listed(api, monkeypatch):
    me = api.guest()
    assert me.refused("GET", "/matchmaking")["code"] == Code.NOT_FOUND
    monkeypatch.setitem(vars(OPERATIONS["my_queue_entry"]), "errors", ())
    with pytest.raises(AssertionError, match="my_queue_entry gave `not_found`"):
        me.send("GET", "/matchmaking")


def test_real_streams_send_the_messages_described(service, document):
    me = service.api().guest()
    table = me.post("/tables", document.body("create_table")["example"], 201)["id"]
    with readers.stream(me, f"/tables/{table}/stream") as of_table, readers.stream(me, "/me/stream") as mine:

        def through(messages, last):
            taken = [next(messages)]
            while taken[-1][0] != last:
                taken.append(next(messages))
            return taken

        sent = through(of_table, "presence")
        me.post(f"/tables/{table}/chat", document.body("send_chat")["example"], 201)
        sent += through(of_table, "chat")
        me.post(f"/tables/{table}/bots")
        me.post(f"/tables/{table}/start")
        sent, notices = sent + through(of_table, "turn"), through(mine, "notice")
        me.post("/auth/logout", status=204)
        for name, messages in (("table_stream", [*sent, *of_table]), ("my_stream", [*notices, *mine])):
            seen, described = document.validate_stream(name, messages)
            assert seen | {"heartbeat"} == described  # A heartbeat comes only after a long silence.
