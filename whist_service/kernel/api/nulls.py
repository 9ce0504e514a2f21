"""Generated Dart clients send null for every field that was never set, even for one that can't be null."""

from functools import cache
from typing import Any

from msgspec import inspect


def without_unset(body: Any, shape: Any) -> Any:
    """Take such a null as a field that was left out, as GraphQL does.

    Not for a PATCH: there the same client's other nulls would erase settings, so the request must stay refused.
    """
    if not isinstance(body, dict):
        return body
    never_null = _never_null(shape)
    return {name: value for name, value in body.items() if value is not None or name not in never_null}


@cache
def _never_null(shape: Any) -> frozenset[str]:
    """For a union, those of every member, since Dart merges the members into one class."""
    kind: Any = inspect.type_info(shape)
    fields = (field for struct in getattr(kind, "types", [kind]) for field in struct.fields)
    return frozenset(field.encode_name for field in fields if not allows_null(field))


def allows_null(field: inspect.Field) -> bool:
    kind = field.type.type if isinstance(field.type, inspect.Metadata) else field.type
    return isinstance(kind, inspect.UnionType) and kind.includes_none
