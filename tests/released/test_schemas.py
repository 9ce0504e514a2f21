import copy
import json

import graphql
import pytest
from django.core.management import call_command

from tests.released.compatibility import OpenApiChange, losses
from tests.released.files import RELEASES, read
from tests.support.service import ROOT


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    directory = tmp_path_factory.mktemp("schemas")
    call_command("export_schemas", directory)
    return {path.name: path.read_text() for path in directory.iterdir()}


@pytest.mark.parametrize("name", ["openapi.json", "schema.graphql"])
def test_the_committed_schemas_are_the_services(exported, name):
    is_current = (ROOT / "docs" / name).read_text() == exported[name]
    assert is_current, "Run `make schemas`."


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_both_schemas_have_only_grown(exported, release):
    old, new = json.loads(read(release, "openapi.json")), json.loads(exported["openapi.json"])
    assert list(OpenApiChange(old, new).breaks()) == []
    old, new = map(graphql.build_schema, (read(release, "schema.graphql").decode(), exported["schema.graphql"]))
    assert [change.description for change in graphql.find_breaking_changes(old, new)] == []


def schemas(document):
    return document["components"]["schemas"]


def table(document):
    return schemas(document)["TableView"]["properties"]


def security(document):
    return document["paths"]["/api/v1/tables/{id}"]["get"]["security"]


def answers(document, path):
    return document["paths"][f"/api/v1{path}"]["get"]["responses"]


def messages(document):
    return answers(document, "/me/stream")["200"]["content"]["text/event-stream"]["x-messages"]


def new_table(document):
    return schemas(document)["CreateTableRequest"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda doc: doc["paths"].pop("/api/v1/tables/{id}"), "GET /api/v1/tables/{id} is gone"),
        (lambda doc: answers(doc, "/me").pop("200"), "200 is no longer application/json"),
        (lambda doc: messages(doc).pop("notice"), "200 notice is gone"),
        (lambda doc: schemas(doc)["Heartbeat"]["properties"].pop("seq"), "200 heartbeat.seq is gone"),
        (lambda doc: table(doc).pop("seq"), ".seq is gone"),
        (lambda doc: table(doc).update(seq={"anyOf": [{"type": "integer"}, {"type": "null"}]}), "can now be null"),
        (lambda doc: table(doc).update(seq={"type": "string"}), "can no longer be integer"),
        (lambda doc: schemas(doc)["CardPlayedView"]["properties"].pop("by"), ".by is gone"),
        (lambda doc: schemas(doc)["BotLevel"]["enum"].remove("expert"), "lost a value"),
        (lambda doc: new_table(doc)["required"].append("seat"), "seat is now required"),
        (lambda doc: new_table(doc)["properties"]["bot_delay_ms"].update(maximum=10), "tighter maximum"),
        (lambda doc: new_table(doc)["properties"]["bot_delay_ms"].update(default=0), "new default"),
        (lambda doc: security(doc).append({}), "security was"),
        (lambda doc: security(doc)[0].update(second_factor=[]), "security was"),
    ],
)
def test_the_check_sees_a_break(exported, change, said):
    old = json.loads(exported["openapi.json"])
    change(new := copy.deepcopy(old))
    assert any(said in each for each in OpenApiChange(old, new).breaks())


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_generated_client_keeps_the_models_of_the_streams(exported, release):
    old, new = json.loads(read(release, "openapi.json")), json.loads(exported["openapi.json"])
    for name in ("TableMessage", "PlayerMessage"):
        assert schemas(old)[name]["properties"].keys() <= schemas(new)[name]["properties"].keys()


def test_the_check_allows_growth(exported):
    old = json.loads(exported["openapi.json"])
    new = copy.deepcopy(old)
    table(new)["more"] = new_table(new)["properties"]["more"] = {"type": "string"}
    schemas(new)["BotLevel"]["enum"].append("master")
    assert list(OpenApiChange(old, new).breaks()) == []


A, B, C = ({"name": name} for name in "abc")


@pytest.mark.parametrize("rows", [[A, B], [A | {"more": 1}, B], [A, B, C], [C, A, B], [A, C, B | {"more": 1}]])
def test_an_answer_may_gain_fields_and_rows(rows):
    assert list(losses({"variants": [A, B]}, {"variants": rows, "more": 1})) == []


def test_an_empty_list_and_the_tie_breaks_may_grow():
    assert list(losses({"items": [], "tie_breaks": [1, 1]}, {"items": [A], "tie_breaks": [1, 1, 1]})) == []


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([A], "$.items was"),
        (None, "$.items was"),
        ([A, C], "$.items[1].name was 'b', and is 'c'"),
        ([A, {}], "$.items[1].name is gone"),
        ([B, A], "$.items[0].name was 'a', and is 'b'"),
        ([A, C, C], "$.items[1] is gone or changed"),
        ([C, B, A], "$.items[1] has moved"),
        ([A, B, B], "$.items[1] is repeated"),
    ],
)
def test_a_lost_changed_moved_or_repeated_row_is_a_loss(rows, said):
    assert next(losses({"items": [A, B]}, {"items": rows})).startswith(said)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"my_cards": ["SA"]}, {"my_cards": ["SA", "SK"]}),
        ({"legal_cards": []}, {"legal_cards": ["SA"]}),
        ({"past_tricks": []}, {"past_tricks": [A]}),
        ({"events": [A]}, {"events": [A, B]}),
        ({"items": [{"trick": [A]}]}, {"items": [{"trick": [A, B]}, C]}),
    ],
)
def test_the_record_of_a_game_may_not_grow(old, new):
    assert list(losses(old, new))


def test_with_exact_lists_only_fields_may_be_gained():
    old = {"hand": [{"rows": [A]}]}
    assert list(losses(old, {"hand": [{"rows": [A], "more": 1}]}, exact_lists=True)) == []
    assert list(losses(old, {"hand": [{"rows": [A, B]}]}, exact_lists=True))
