"""The request bodies of the OpenAPI document, and what a client may send for the fields that its user did not set."""

import json
import re

from tests.support.service import ROOT

# tests/released/test_schemas.py fails if this is not the service's.
DOCUMENT = json.loads((ROOT / "docs/openapi.json").read_text())
SCHEMAS = DOCUMENT["components"]["schemas"]


def _reached(node):
    names = set(re.findall(r'"#/components/schemas/(\w+)"', json.dumps(node)))
    return names.union(*(_reached(SCHEMAS[name]) for name in names))


def _bodies(*methods):
    return _reached(
        [path.get(method, {}).get("requestBody") for path in DOCUMENT["paths"].values() for method in methods]
    )


def _sample(schema):
    if "$ref" in schema or "anyOf" in schema:
        return _sample(SCHEMAS[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema["anyOf"][0])
    if "enum" in schema:
        return schema["enum"][0]
    if schema.get("type") == "object":
        return {name: _sample(schema["properties"][name]) for name in schema.get("required", [])}
    kind = schema.get("type")
    return {"integer": 1, "number": 1, "array": []}.get(kind[0] if isinstance(kind, list) else kind, "text")


PATCHES = _bodies("patch")
BARE = {
    name: _sample(schema)
    for name in sorted(_bodies("post", "put", "patch"))
    for schema in [SCHEMAS[name]]
    if "oneOf" not in schema and len(schema.get("properties", [])) > len(schema.get("required", []))
}
"""Each object of a request that has optional fields, with only its required ones."""


def camel_case(name):
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def surprises(sent):
    """The fields that a client added to `BARE`, and that the service would not take as left out."""
    assert sent.keys() == BARE.keys()
    return {
        f"{name}.{field}": value
        for name, body in sent.items()
        for field, value in body.items()
        if field not in BARE[name] and not _is_as_if_left_out(name, SCHEMAS[name]["properties"][field], value)
    }


def _is_as_if_left_out(name, schema, value):
    if "default" in schema and value == schema["default"]:
        return True
    # tests/tables/test_unset_fields.py shows that the service reads these so.
    harmless = (None, [], {}) if "default" in schema else (None,)
    return name not in PATCHES and schema.get("default") is None and value in harmless
