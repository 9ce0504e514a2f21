"""Rewrites msgspec's JSON Schemas into the forms that client generators understand.

Each form says the same about the wire as msgspec's did. tests/clients runs the generators on the result.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from datetime import datetime
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import fields

Json = dict[str, Any]
_NULL = {"type": "null"}
_COMPONENTS = "#/components/schemas/"
_UNKNOWN = "A type that was added after this document was made. Its `type` is its real one, and never `unknown`."


def for_generators(document: Json) -> Json:
    document = deepcopy(document)
    components = document["components"]["schemas"]
    structs = _structs_of(components)
    for name, struct in structs.items():
        _mark_times(components[name], struct)
    for method, route in (each for path in document["paths"].values() for each in path.items()):
        body = route.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
        if "$ref" in body:
            _name_optional_lists(_name(body), components, is_patch=method == "patch")
    for schema in list(_schemas_in(document)):
        _simplify(schema)
    for schema in list(_schemas_in(document)):
        if "discriminator" in schema and "anyOf" in schema:
            _name_union(schema, components, structs)
    document["components"]["schemas"] = dict(sorted(components.items()))
    return document


def _mark_times(schema: Json, struct: type[Struct]) -> None:
    """msgspec gives the format only to a time that must have a zone. All of ours have one."""
    for field in fields(struct):
        if _holds_a_time(field.type):
            for each in _parts(schema["properties"][field.encode_name]):
                if each.get("type") == "string":
                    each["format"] = "date-time"


def _holds_a_time(hint: Any) -> bool:
    return hint is datetime or any(map(_holds_a_time, get_args(hint)))


def _name_optional_lists(name: str, components: Json, *, is_patch: bool) -> None:
    """Dart sends `[]` for an inline list that was never set, but null for a named one.

    That matters in a PATCH, where `[]` erases, and for a list whose default the service chooses.
    """
    properties = components[name]["properties"]
    for field, schema in properties.items():
        kind = schema.get("anyOf", [schema])[0]
        is_optional = field not in components[name]["required"]
        if kind.get("type") == "array" and is_optional and (is_patch or "default" not in schema):
            list_name = name + field.title().replace("_", "")
            components[list_name], named = kind, _reference(list_name)
            properties[field] = schema | {"anyOf": [named, _NULL]} if "anyOf" in schema else {"allOf": [named]}


def _simplify(schema: Json) -> None:
    if "enum" in schema:
        schema["type"] = "string"
    if "pattern" in schema:
        # Only Python's `$` needs this look-ahead, and Go and Rust can't compile one.
        schema["pattern"] = schema["pattern"].removesuffix(r"(?!\n)")
    match schema.get("anyOf"):
        case [{"type": str(kind)} as member, {"type": "null"}]:
            # Generators lose a default beside `anyOf`, and Dart then sends null for it.
            del schema["anyOf"]
            schema |= member | schema | {"type": [kind, "null"]}
            if schema.get("default") is not None:
                schema["x-null-encodable"] = True  # Or Swift leaves a nil out, and gets the default instead of null.
        case [{"type": str(kind)} as one, {"type": "array"} as several]:
            # Generators make an empty class of this union, and Dart's does not compile. A condition gives them "any".
            del schema["anyOf"]
            schema |= {"if": {"type": kind}, "then": one, "else": several}
            schema.setdefault("description", f"{one.get('description', '')} One {kind}, or a list of them.".strip())


def _name_union(schema: Json, components: Json, structs: dict[str, type[Struct]]) -> None:
    """Replace a tagged union with a reference to a `oneOf`, named for its members' base class or their last word."""
    references, discriminator = schema.pop("anyOf"), schema.pop("discriminator")
    first, tag = structs[_name(references[0])], discriminator["propertyName"]
    base = first.__mro__[1]
    name = re.findall("[A-Z][a-z]+", first.__name__)[-1] if base is Struct else base.__name__
    schema |= _reference(name)
    members = [components[_name(each)] for each in references]
    shared = [field for field in members[0]["required"] if all(field in each["required"] for each in members)]
    # Dart has no unions. It makes one class of every member's fields, and needs them all unless they are listed here.
    properties = _fields_of_all(members, tag)
    mapping = discriminator["mapping"]
    if not first.__struct_config__.forbid_unknown_fields:  # The service sends it, so an old client may meet a new tag.
        other_tag = {"type": "string", "not": {"enum": list(mapping)}}
        components[f"Unknown{name}"] = {
            "description": _UNKNOWN,
            "type": "object",
            "properties": {field: properties.get(field, other_tag) for field in shared},
            "required": shared,
        }
        mapping = mapping | {"unknown": f"{_COMPONENTS}Unknown{name}"}
    components[name] = {
        "description": f"One of several objects, told apart by `{tag}`.",
        "type": "object",
        "oneOf": [{"$ref": each} for each in mapping.values()],
        "discriminator": {"propertyName": tag, "mapping": mapping},
        "properties": properties,
        "required": [field for field in shared if field != tag],
    }


def _fields_of_all(members: list[Json], tag: str) -> Json:
    merged: Json = {}
    for name, schema in (each for member in members for each in member["properties"].items() if each[0] != tag):
        kind = {key: value for key, value in schema.items() if key != "description"}
        known = merged.setdefault(name, kind)
        if kind == {"anyOf": [known, _NULL]}:
            merged[name] = kind
        elif known not in (kind, {"anyOf": [kind, _NULL]}):
            raise TypeError(f"`{name}` has two types in one union. Generated clients need one, so rename a field.")
    return merged


def _structs_of(components: Json, base: type[Struct] = Struct) -> dict[str, type[Struct]]:
    """The struct that each component was made from. msgspec names a component after its class."""
    found = {}
    for struct in base.__subclasses__():
        described = components.get(struct.__name__, {}).get("properties", {})
        if described and described.keys() - {struct.__struct_config__.tag_field} == {*struct.__struct_encode_fields__}:
            found[struct.__name__] = struct
        found |= _structs_of(components, struct)
    return found


def _schemas_in(document: Json) -> Iterator[Json]:
    for schema in document["components"]["schemas"].values():
        yield from _parts(schema)
    yield from _inline_schemas(document | {"components": document["components"] | {"schemas": {}}})


def _inline_schemas(node: Any) -> Iterator[Json]:
    if isinstance(node, list):
        node = dict(enumerate(node))
    for key, value in node.items() if isinstance(node, dict) else ():
        if key not in ("example", "examples"):
            yield from _parts(value) if key == "schema" else _inline_schemas(value)


def _parts(schema: Any) -> Iterator[Json]:
    """A schema and all those inside it, innermost first."""
    if isinstance(schema, dict):
        nested = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *schema.get("oneOf", ())]
        for each in (*nested, schema.get("items"), schema.get("additionalProperties")):
            yield from _parts(each)
        yield schema


def _name(reference: Json) -> str:
    return str(reference["$ref"]).removeprefix(_COMPONENTS)


def _reference(name: str) -> Json:
    return {"$ref": _COMPONENTS + name}
