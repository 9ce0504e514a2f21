"""The document's schemas, in the forms for generators, still describe the wire. tests/clients runs the generators."""

import json
import re
from copy import deepcopy

import jsonschema_rs
import pytest

from tests.clients.generated.document import DOCUMENT, SCHEMAS
from tests.released.compatibility import OpenApiChange
from tests.support.games import Game


def is_valid(name, value):
    return jsonschema_rs.is_valid({"$ref": f"#/components/schemas/{name}", "components": DOCUMENT["components"]}, value)


def test_every_time_has_its_format_and_every_enum_its_type():
    fields = [(name, each) for schema in SCHEMAS.values() for name, each in schema.get("properties", {}).items()]
    times = [name for name, _ in fields if re.fullmatch(r"(\w+_)?(at|since|time|timestamp|deadline)", name)]
    assert times == [name for name, schema in fields if schema.get("format") == "date-time"]
    schemas = [*SCHEMAS.values(), *(schema for _, schema in fields)]
    assert {schema.get("type") for schema in schemas if "enum" in schema} == {"string"}
    assert "(?!" not in json.dumps(DOCUMENT)


def test_real_answers_and_a_later_event_are_valid(api):
    game = Game(api, "norwegian")
    assert is_valid("TableView", game.play(turns=9))
    *_, last = events = game.players["N"].events(game.id)
    assert all(is_valid("EventView", event) for event in events)
    bare = {"seq": last["seq"], "at": last["at"]}
    assert is_valid("EventView", bare | {"type": "honours_claimed"})
    assert not is_valid("EventView", bare | {"type": "card_played"})


@pytest.mark.parametrize(
    ("name", "value", "valid"),
    [
        ("Action", {"type": "play", "card": "SA"}, True),
        ("Action", {"type": "play", "bid": "pass"}, False),
        ("CreateTableRequest", {"variant": "classic", "turn_seconds": None, "deals": []}, True),
        ("CreateTableRequest", {"variant": "classic", "turn_seconds": 0}, False),
        ("UpdateWebhookRequest", {"kinds": None}, True),
        ("TournamentSettings", {"trump_order": ["NT"]}, True),
        ("TournamentSettings", {"trump_order": None}, False),
    ],
)
def test_a_request_is_valid_as_the_service_reads_it(name, value, valid):
    assert is_valid(name, value) == valid


@pytest.mark.parametrize(("audience", "valid"), [("a", True), (["a"], True), ("", False), ([], False), (1, False)])
def test_an_audience_is_one_string_or_several(audience, valid):
    provider = {"issuer": "https://id.example", "jwks_url": "https://id.example/keys", "audience": audience}
    assert is_valid("PutIdentityProviderRequest", provider) == valid


@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("EventView", lambda it: it["oneOf"].pop(0), "can no longer be tagged table_created"),
        ("CreateTableRequest", lambda it: it["properties"]["turn_seconds"].update(type="integer"), "no longer be null"),
        ("CreateTableRequest", lambda it: it["properties"]["turn_seconds"].update(maximum=9), "tighter maximum"),
        ("TournamentSettingsTrumpOrder", lambda it: it.update(maxItems=2), "tighter maxItems"),
        ("PutIdentityProviderRequest", lambda it: it["properties"]["audience"].pop("else"), "no longer be array"),
    ],
)
def test_the_check_of_released_schemas_sees_a_break_in_these_forms(name, change, said):
    change(changed := deepcopy(SCHEMAS[name]))
    new = DOCUMENT | {"components": DOCUMENT["components"] | {"schemas": SCHEMAS | {name: changed}}}
    assert any(said in each for each in OpenApiChange(DOCUMENT, new).breaks())
