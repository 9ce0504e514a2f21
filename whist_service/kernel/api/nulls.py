"""Generated Dart clients send null for every field that was never set, even for one that can't be null."""

from functools import cache
from typing import Any, get_args

import msgspec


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
    fields = (field for struct in get_args(shape) or [shape] for field in msgspec.structs.fields(struct))
    return frozenset(field.encode_name for field in fields if type(None) not in get_args(field.type))
