"""Reads the generated source. Nothing here compiles it."""

import json
import re

import pytest

from tests.clients.generated import guide
from tests.clients.generated.document import BARE, SCHEMAS, camel_case, surprises


def sent_by_default(source, name):
    """A nil is left out of the request, and any other default argument is sent."""
    defaults = dict(re.findall(r"[( ](\w+): [^=,]+ = ([^,]*?)(?=, |\) \{)", re.search("public init.*", source)[0]))
    optional = [field for field in SCHEMAS[name]["properties"] if field not in BARE[name]]
    values = {field: defaults[camel_case(field)] for field in optional}
    values = {field: re.sub(r"\.encodeValue\((.*)\)", r"\1", value) for field, value in values.items()}
    return {field: json.loads(value) for field, value in values.items() if value != "nil"}


@pytest.mark.slow
def test_the_source_has_unions_fallbacks_and_safe_defaults(tmp_path):
    sources = {path.stem: path.read_text() for path in (guide.generate("swift", tmp_path) / "Sources").rglob("*.swift")}
    for union in ("EventView", "Action"):
        assert f"public enum {union}:" in sources[union]
        decoded = re.findall(r'case "(\w+)":\s+self = \.type(\w+)\(try \2\(from: decoder\)\)', sources[union])
        mapping = SCHEMAS[union]["discriminator"]["mapping"]
        assert {tag: f"#/components/schemas/{member}" for tag, member in decoded} == mapping
        assert re.search(r"default:\s+self = \.unknownDefaultOpenApi", sources[union])
    for name in (name for name, schema in SCHEMAS.items() if "enum" in schema):
        assert "CaseIterableDefaultsLast" in sources[name]
        assert re.findall(r"^ +case (\w+)", sources[name], re.MULTILINE)[-1] == "unknownDefaultOpenApi"
    assert "public var at: Date\n" in sources["CardPlayedView"]
    assert "turnSeconds: NullEncodable<Int> = .encodeValue(30)" in sources["CreateTableRequest"]
    assert surprises({name: sent_by_default(sources[name], name) for name in BARE}) == {}

    names = re.findall(r"(?<=\.)\w+|\b\w+(?=:[^/])|\b[A-Z]\w+(?=[.(])", re.sub('".*"', "", guide.code("swift")))
    assert set(names) - set(re.findall(r"\w+", "".join(sources.values()))) == set()
