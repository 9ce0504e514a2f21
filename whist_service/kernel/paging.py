"""Cursor paging, whose cost does not grow with the page's position."""

import base64
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from django.core.exceptions import ValidationError
from django.db.models import Model, Q, QuerySet
from msgspec import Meta, Struct

from whist_service.kernel.errors import Refusal, invalid

Item = TypeVar("Item")
Row = TypeVar("Row", bound=Model)

DEFAULT_LIMIT = 20
MAX_LIMIT = 100
Limit = Annotated[int, Meta(ge=1, le=MAX_LIMIT, description="How many items a page holds at most.")]
Cursor = Annotated[str, Meta(max_length=400, description="The `next_cursor` of the page before.")]


class Page(Struct, Generic[Item], frozen=True):
    """One page of a list. `next_cursor` is null on the last."""

    items: list[Item]
    next_cursor: str | None


def paginate(
    rows: QuerySet[Row], order: str, cursor: str | None, limit: int, show: Callable[[Row], Item]
) -> Page[Item]:
    """Return one page of rows. `order` names a field that is never null, and the primary key breaks ties."""
    field = order.removeprefix("-")
    sign, beyond = ("-", "lt") if order.startswith("-") else ("", "gt")
    rows = rows.order_by(order, f"{sign}pk")
    if cursor is not None:
        value, key = read_cursor(cursor, rows.model, field)
        rows = rows.filter(**{f"{field}__{beyond}e": value})
        rows = rows.filter(Q(**{f"{field}__{beyond}": value}) | Q(**{f"pk__{beyond}": key}))
    found = list(rows[: limit + 1])
    next_cursor = write_cursor(found[limit - 1], field) if len(found) > limit else None
    return Page([show(row) for row in found[:limit]], next_cursor)


def page_of_numbers(count: int, cursor: str | None, limit: int) -> Page[int]:
    """Return one page of the numbers from 1 to `count`."""
    if cursor is not None and cursor not in map(str, range(count)):
        raise _wrong_cursor()
    last = min(count, (before := int(cursor or 0)) + limit)
    return Page(list(range(before + 1, last + 1)), str(last) if last < count else None)


def write_cursor(row: Model, field: str) -> str:
    return base64.urlsafe_b64encode(msgspec.json.encode([str(getattr(row, field)), str(row.pk)])).decode().rstrip("=")


def read_cursor(cursor: str, model: type[Model], field: str) -> tuple[Any, Any]:
    try:
        value, key = msgspec.json.decode(base64.urlsafe_b64decode(cursor + "=="), type=tuple[str, str])
        if not (value + key).isprintable():
            raise ValueError(cursor)
        column: Any = model._meta.get_field(field)
        if isinstance(position := column.to_python(value), datetime) and position.utcoffset() != timedelta():
            raise ValueError(cursor)  # Bringing it to UTC could overflow.
        return position, model._meta.pk.to_python(key)
    except (ValueError, msgspec.DecodeError, ValidationError):
        raise _wrong_cursor() from None


def _wrong_cursor() -> Refusal:
    return invalid("cursor", "not one that this list gave out.")
