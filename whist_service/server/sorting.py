"""Tells, before Django sees a request, which operation it is for and what that needs."""

import re
from functools import lru_cache
from typing import NamedTuple

import msgspec
from msgspec import Struct
from strawberry.utils.str_converters import to_camel_case

from whist_service.kernel.api.graphql_view import max_envelope_bytes
from whist_service.kernel.api.inputs import MAX_BODY_BYTES
from whist_service.kernel.api.operations import all_operations
from whist_service.kernel.api.rest import path_pattern

GRAPHQL = "graphql"
_MAX_QUICK_QUERY_BYTES = 10_000


class Kind(NamedTuple):
    name: str
    max_body_bytes: int = MAX_BODY_BYTES
    slow: bool = False


class _Document(Struct):
    query: str


class Sorter:
    def __init__(self) -> None:
        routed = sorted((each for each in all_operations() if each.path), key=lambda each: str(each.path))
        self._kinds = {each.name: Kind(each.name, each.max_body_bytes, each.slow) for each in routed}
        self._kinds[GRAPHQL] = Kind(GRAPHQL, max_envelope_bytes())
        # One pattern, with a group for each operation. `{` sorts after letters, so fixed words win, as in Django.
        routes = [f"(?P<{each.name}>{each.method} /{_without_groups(path_pattern(str(each.path)))})" for each in routed]
        self._routes = re.compile("|".join([*routes, f"(?P<{GRAPHQL}>POST /graphql/?$)"]))
        slow = [field for each in all_operations() if each.slow for field in each.graphql or [to_camel_case(each.name)]]
        self._names_slow_field = lru_cache(maxsize=256)(re.compile(rf"\b(?:{'|'.join(slow) or '(?!)'})\b").search)
        self._documents = msgspec.json.Decoder(_Document)

    def kind_of(self, method: str, path: str) -> Kind:
        found = self._routes.match(f"{'GET' if method == 'HEAD' else method} {path}")
        return self._kinds[str(found.lastgroup)] if found else Kind("other")

    def is_slow(self, kind: Kind, body: bytes) -> bool:
        if kind.name != GRAPHQL:
            return kind.slow
        if len(body) > _MAX_QUICK_QUERY_BYTES:
            return True
        try:
            return self._names_slow_field(self._documents.decode(body).query) is not None
        except (ValueError, msgspec.DecodeError, RecursionError):
            return True  # Django may yet read it, as it does with a byte order mark.


def _without_groups(pattern: str) -> str:
    return re.sub(r"\(\?P<\w+>", "(?:", pattern.removeprefix("^"))
