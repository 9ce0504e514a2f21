import json

import pytest
from django.urls import resolve

from whist_service.kernel.api.operations import PATH_PARAMETER, all_operations
from whist_service.server.sorting import Sorter


@pytest.fixture(scope="module")
def sorter():
    return Sorter()


def test_each_request_is_taken_for_the_operation_that_django_will_run(sorter):
    for operation in all_operations():
        for slash in ("", "/") if operation.path else ():
            path = "/api/v1" + PATH_PARAMETER.sub("x1", operation.path) + slash
            assert resolve(path).func.view_class.operations[operation.method] is operation
            kind = sorter.kind_of(operation.method, path)
            assert kind == (operation.name, operation.max_body_bytes, operation.slow)


def test_unknown_requests_share_one_name(sorter):
    asked = [("GET", "/api/v1/nothing"), ("BREW", "/api/v1/me"), ("GET", "/api/v2/me")]
    assert {sorter.kind_of(*each).name for each in asked} == {"other"}


@pytest.mark.parametrize(
    ("body", "is_slow"),
    [
        (json.dumps({"query": 'mutation { playCard(tableId: "t", card: SA) { seq } }'}), False),
        (json.dumps({"query": "{ me { id } }", "variables": {"name": "parseDeals"}}), False),
        (json.dumps({"query": 'mutation {\nparseDeals(file: "") { deals { board } } }'}), True),
        ('{"query": "mutation { r: \\u0070arseDeals { deals } }"}', True),
        (json.dumps({"query": "{ me { id } }" + " " * 20_000}), True),
        ("[" * 9000, True),
    ],
    ids=["move", "variable", "field", "escaped", "long", "not json"],
)
def test_graphql_is_slow_by_the_fields_that_it_names(sorter, body, is_slow):
    assert sorter.is_slow(sorter.kind_of("POST", "/graphql"), body.encode()) is is_slow
