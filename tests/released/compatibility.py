"""What it means for a later answer, or a later schema, to keep the promise of an earlier one."""

_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_BRANCHES = ("then", "else")
# These rows record what happened in a game or a round. One more would change history, or show a hidden card.
_FIXED_ROWS = {
    *("events", "seats", "draws", "bids", "trick", "plays", "past_tricks", "results"),
    *("matches", "byes", "players", "hands"),
}
# A line of the standings has a value for each tie-break, and there may be more of those.
_GROWING_VALUES = {"tie_breaks"}


def losses(old, new, place="$", *, exact_lists=False):
    """Yields each place where `new` fails to say all that `old` said.

    An object may gain fields, and a list of objects may gain rows anywhere. A list of plain values, such as a hand of
    cards, may gain nothing. Nor may those in `_FIXED_ROWS`, or any list with `exact_lists`.
    """
    are_lists = isinstance(old, list) and isinstance(new, list)
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name in new:
                yield from losses(value, new[name], f"{place}.{name}", exact_lists=exact_lists)
            else:
                yield f"{place}.{name} is gone"
    elif are_lists and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from losses(*pair, f"{place}[{index}]", exact_lists=exact_lists)
    elif are_lists and len(old) < len(new) and not exact_lists and _may_grow(place.rpartition(".")[2], new):
        yield from _lost_rows(old, new, place)
    elif old != new:
        yield f"{place} was {old!r}, and is {new!r}"


def _may_grow(name, items):
    return name in _GROWING_VALUES or (name not in _FIXED_ROWS and all(isinstance(item, dict) for item in items))


def _lost_rows(old, new, place):
    """The old rows must all be among the new ones, in their order."""
    start = 0
    for index, row in enumerate(old):
        found = [at for at, candidate in enumerate(new) if not any(losses(row, candidate))]
        if not (later := [at for at in found if at >= start]):
            yield f"{place}[{index}] {'has moved' if found else 'is gone or changed'}: it was {row!r}"
            continue
        start = later[0] + 1
        if isinstance(row, dict) and len(found) > old.count(row):
            yield f"{place}[{index}] is repeated"


class OpenApiChange:
    """A request that was valid must stay valid, and an answer must keep its fields and their types."""

    def __init__(self, old, new):
        self._old, self._new = old, new

    def breaks(self):
        for path, methods in self._old["paths"].items():
            for method, old in methods.items():
                place, new = f"{method.upper()} {path}", self._new["paths"].get(path, {}).get(method)
                yield from self._operation(old, new, place) if new else [f"{place} is gone"]

    def _operation(self, old, new, place):
        for name in ("operationId", "security"):
            if old[name] != new[name]:
                yield f"{place} {name} was {old[name]!r}, and is {new[name]!r}"
        yield from self._schema(_parameters(old), _parameters(new), place, is_input=True)
        old_body, new_body = old.get("requestBody", {}), new.get("requestBody", {})
        if new_body.get("required") and not old_body.get("required"):
            yield f"{place} now needs a body"
        yield from self._content(old_body, new_body, f"{place} body", is_input=True)
        for status, answer in old["responses"].items():
            # Release 1 listed every error on every route. The tests' client checks that each real one is still listed.
            if int(status) >= 400 and status not in new["responses"]:
                continue
            later = _resolved(self._new, new["responses"].get(status, {}))
            yield from self._content(_resolved(self._old, answer), later, f"{place} {status}", is_input=False)

    def _content(self, old, new, place, is_input):
        for kind, content in old.get("content", {}).items():
            if later := new.get("content", {}).get(kind):
                for name, schema in _schemas(self._old, kind, content).items():
                    if later_schema := _schemas(self._new, kind, later).get(name):
                        yield from self._schema(schema, later_schema, place + name, is_input)
                    else:
                        yield f"{place}{name} is gone"
            else:
                yield f"{place} is no longer {kind}"

    def _schema(self, old, new, place, is_input):
        if is_input and "default" in old and old["default"] != new.get("default"):
            yield f"{place} has a new default"
        olds, news = _options(self._old, old), _options(self._new, new)
        for kind, option in olds.items():
            if kind in news:
                yield from self._option(option, news[kind], place, is_input)
            elif is_input or kind != "null":
                yield f"{place} can no longer be {kind}"
        # A new kind of event is growth. A new type for a field is not.
        for kind in () if is_input else news.keys() - olds.keys():
            if not kind.startswith("tagged"):
                yield f"{place} can now be {kind}"

    def _option(self, old, new, place, is_input):
        if "enum" in new and not set(old.get("enum", [None] if is_input else [])) <= set(new["enum"]):
            yield f"{place} lost a value"
        old_required, new_required = set(old.get("required", [])), set(new.get("required", []))
        for name in new_required - old_required if is_input else old_required - new_required:
            yield f"{place}.{name} is {'now required' if is_input else 'no longer certain'}"
        if is_input:
            yield from (f"{place} has a tighter {limit}" for limit in _tightened(old, new))
        for name, field in old.get("properties", {}).items():
            if later := new.get("properties", {}).get(name):
                yield from self._schema(field, later, f"{place}.{name}", is_input)
            else:
                yield f"{place}.{name} is gone"
        if old.get("items"):
            yield from self._schema(old["items"], new["items"], f"{place}[]", is_input)


def _schemas(document, kind, content):
    """The schema of a body or, for a stream, that of each message."""
    if kind != "text/event-stream":
        return {"": content["schema"]}
    if "x-messages" in content:
        return {f" {name}": message["schema"] for name, message in content["x-messages"].items()}
    # Release 1 showed a wrapper that was never sent, with a nullable field for each message.
    fields = _resolved(document, content["schema"])["properties"]
    return {" message" if name == "event" else f" {name}": schema for name, schema in fields.items()}


def _tightened(old, new):
    yield from (name for name in _CEILINGS if name in new and new[name] < old.get(name, float("inf")))
    yield from (name for name in _FLOORS if name in new and new[name] > old.get(name, float("-inf")))
    # A pattern without a closing look-ahead accepts all that it did with one.
    patterns = (None, old.get("pattern"), old.get("pattern", "").removesuffix(r"(?!\n)"))
    yield from ["pattern"] if new.get("pattern") not in patterns else []


def _parameters(operation):
    given = operation["parameters"]
    return {
        "type": "object",
        "properties": {each["name"]: each["schema"] for each in given},
        "required": [each["name"] for each in given if each.get("required")],
    }


def _resolved(document, node):
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return document["components"][section][name]


def _options(document, schema):
    """The members of a union, or the one schema, by what tells them apart."""
    schema = _resolved(document, schema)
    if members := schema.get("anyOf") or schema.get("oneOf") or [schema[key] for key in _BRANCHES if key in schema]:
        return {kind: each for member in members for kind, each in _options(document, member).items()}
    if "allOf" in schema:
        (only,) = schema["allOf"]
        return _options(document, only)
    if isinstance(schema.get("type"), list):
        return {kind: {} if kind == "null" else schema for kind in schema["type"]}
    tag = schema.get("properties", {}).get("type", {})
    tags = ["unknown"] if "not" in tag else tag.get("enum", [])
    return {f"tagged {tags[0]}" if len(tags) == 1 else schema.get("type", "string"): schema}
