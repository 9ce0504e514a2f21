"""Reads a GraphQL request from the body of a POST, or from the query string of a GET."""

from functools import cache
from typing import Annotated, Any
from urllib.parse import parse_qsl

from msgspec import Meta, Struct
from rest_framework.request import Request
from strawberry.utils.str_converters import to_camel_case

from whist_service.kernel.api.inputs import LARGE_INTEGERS, MAX_BODY_BYTES, read_json, too_large, validate
from whist_service.kernel.api.operations import all_operations
from whist_service.kernel.api.rest import read_body
from whist_service.kernel.errors import Code, Refusal, invalid

_EMPTY = Meta(max_length=0)


class Envelope(Struct, rename="camel"):
    """A GraphQL request."""

    query: str
    variables: Annotated[dict[str, Any] | None, Meta(extra=LARGE_INTEGERS)] = None  # Each field checks its own again.
    operation_name: str | None = None


class _HttpEnvelope(Envelope):
    # PHP writes {} as [], and some clients write it as "".
    extensions: dict[str, Any] | Annotated[list[Any], _EMPTY] | Annotated[str, _EMPTY] | None = None


def from_body(request: Request) -> Envelope:
    body = read_body(request, max_body_bytes())
    if len(body) > MAX_BODY_BYTES:
        limit = max((size for field, size in _file_limits().items() if field in body), default=MAX_BODY_BYTES)
        if len(body) > limit:
            raise too_large(limit)
        # A file is one long string. Anything else so large would only be slow to check.
        if body.count(b",") > MAX_BODY_BYTES // 8:
            raise too_large(MAX_BODY_BYTES)
    return _envelope(read_json(body))


def parameters_of(query_string: bytes) -> dict[str, str]:
    return dict(parse_qsl(query_string.decode(errors="replace"), keep_blank_values=True))


def from_parameters(parameters: dict[str, str]) -> Envelope:
    given: dict[str, Any] = {name: value for name, value in parameters.items() if value}
    for name in given.keys() & {"variables", "extensions"}:
        try:
            given[name] = read_json(given[name].encode())
        except Refusal:
            raise invalid(name, "it must be a JSON object, URL-encoded.") from None
    return _envelope(given)


@cache
def max_body_bytes() -> int:
    return max(_file_limits().values(), default=MAX_BODY_BYTES)


@cache
def _file_limits() -> dict[bytes, int]:
    """The largest body for each field that takes a file, allowing for Base64."""
    return {
        to_camel_case(each.name).encode(): each.max_body_bytes * 4 // 3 + MAX_BODY_BYTES
        for each in all_operations()
        if each.max_body_bytes > MAX_BODY_BYTES
    }


def _envelope(given: Any) -> Envelope:
    match given:
        case {"extensions": {"persistedQuery": _}} if not given.get("query"):
            # Apollo and urql look for these exact words, and then send the whole query.
            raise Refusal(Code.INVALID, "PersistedQueryNotSupported", "extensions")
    envelope: Envelope = validate(given, _HttpEnvelope)
    return envelope
