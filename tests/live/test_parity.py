"""Whatever REST can do GraphQL can, and the other way round. It compares the two published schemas."""

import json
import re

import graphql
import pytest
from django.core.management import call_command
from strawberry.utils.str_converters import to_camel_case

from whist_service.kernel.api.operations import all_operations

OF_THE_TRANSPORT = {"wait", "ticket"}
"""A subscription needs neither."""


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    directory = tmp_path_factory.mktemp("schemas")
    call_command("export_schemas", directory)
    document = json.loads((directory / "openapi.json").read_text())
    schema = graphql.build_schema((directory / "schema.graphql").read_text())
    routes = {route["operationId"]: route for methods in document["paths"].values() for route in methods.values()}
    fields = schema.query_type.fields | schema.mutation_type.fields | schema.subscription_type.fields
    return {name: rest_inputs(route, document) for name, route in routes.items()}, fields


def rest_inputs(route, document):
    names = {each["name"] for each in route.get("parameters", ()) if each["in"] in ("path", "query")}
    body = route.get("requestBody", {}).get("content", {}).get("application/json", {})
    for model in re.findall(r'#/components/schemas/(\w+)"', json.dumps(body)):
        shape = document["components"]["schemas"][model]
        names |= shape.get("properties", {}).keys() - {"type"}
    return set(map(to_camel_case, names - OF_THE_TRANSPORT))


def gaps(routes, fields):
    declared = {each.name: each for each in all_operations()}
    reached = set()
    for name, inputs in routes.items():
        twins = set(declared[name].graphql or [to_camel_case(name)])
        reached |= twins
        if not twins <= fields.keys():
            yield f"GraphQL lacks {name}"
            continue
        arguments = {argument for twin in twins for argument in fields[twin].args}
        if (body := to_camel_case(declared[name].body or "")) in arguments:
            # GraphQL takes the whole body as one argument: a file, or an input object.
            whole = graphql.get_named_type(fields[to_camel_case(name)].args[body].type)
            arguments = arguments - {body} | getattr(whole, "fields", {}).keys()
        if inputs != arguments:
            yield f"{name} differs in {sorted(inputs ^ arguments)}"
    yield from (f"REST lacks {name}" for name in fields.keys() - reached)


def test_each_route_has_a_field_with_the_same_inputs_and_each_field_a_route(published):
    assert list(gaps(*published)) == []


def test_the_comparison_sees_a_gap(published):
    routes, fields = map(dict, published)
    del routes["send_chat"], fields["myMessages"]
    routes["enter_queue"] = routes["enter_queue"] - {"pace"}
    assert set(gaps(routes, fields)) == {
        "REST lacks sendChat",
        "GraphQL lacks my_stream",
        "enter_queue differs in ['pace']",
    }
