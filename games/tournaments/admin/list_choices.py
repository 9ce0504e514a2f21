"""The part of the preview's form in which the organiser says how a list is to be read."""

from collections.abc import Iterable, Sequence

import msgspec
from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext
from msgspec import Struct

from games.tournaments.files.entrants import Choices, Columns, Reading
from games.tournaments.files.headings import ROWS_SEARCHED, Column
from games.tournaments.files.xlsx_reader import COLUMN_LETTERS
from whist_service.kernel.errors import Code, Refusal

STALE = gettext_lazy("This preview can no longer be used. Add the names again.")
_COLUMNS = {
    "name": (Column("name"), gettext_lazy("Name, or first name")),
    "last": (Column("last"), gettext_lazy("Last name")),
    "username": (Column("username"), gettext_lazy("Username")),
    "partner": (Column("name", True), gettext_lazy("Partner's name, or first name")),
    "partner_last": (Column("last", True), gettext_lazy("Partner's last name")),
    "partner_username": (Column("username", True), gettext_lazy("Partner's username")),
    "category": (Column("category"), gettext_lazy("Category")),
    "seed": (Column("seed"), gettext_lazy("Seed")),
    "coming": (Column("coming"), gettext_lazy("Leave out those who said no in")),
    "absent": (Column("absent"), gettext_lazy("Leave out those who said yes in")),
}
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "nothing": "\0"}
_MAX_LABEL_LENGTH = 60


class _Shown(Struct):
    """What a preview's fields held when it was shown, so that the next request can tell what was changed."""

    values: dict[str, str]
    chosen: set[str]
    guessed_in: set[int]
    guessed_out: set[int]


def layout_fields(reading: Reading) -> dict[str, forms.Field]:
    """Build the fields that say where the list is. A change to one of them makes the columns new."""
    table, fields = reading.table, {}
    if len(table.sheets) > 1:
        fields["sheet"] = _select(pgettext("spreadsheet", "Sheet"), enumerate(table.sheets), table.sheet)
    if table.separator:
        current = next((name for name, mark in _SEPARATORS.items() if mark == table.separator), "")
        labels = (_("Comma"), _("Semicolon"), pgettext("separator", "Tab"), pgettext("separator", "Bar"), _("Nothing"))
        options = [*zip(_SEPARATORS, labels, strict=True), *([] if current else [("", table.separator)])]
        fields["separator"] = _select(_("Columns are separated by"), options, current)
    lines = [
        (row.line, _("Line %(line)d: %(cells)s") % {"line": row.line, "cells": " | ".join(row.filled)})
        for row in table.rows[:ROWS_SEARCHED]
    ]
    fields["header"] = _select(
        _("Headings"), [(0, _("There are none")), *lines], reading.header.line if reading.header else 0
    )
    return fields


def column_fields(reading: Reading, *, in_pairs: bool) -> dict[str, forms.Field]:
    header, examples = reading.header, dict[int, str]()
    for row in reading.table.rows:
        if header is None or row.line > header.line:
            examples = {place: cell for place, cell in enumerate(row.cells) if cell} | examples
    options: list[tuple[object, str]] = [("", _("Not used"))]
    for place in sorted({*examples, *reading.columns.values()}):
        example, heading = examples.get(place, _("empty")), header.at(place) if header else ""
        label = f"{_shortened(heading, 40)} ({example})" if heading else example
        options.append((place, f"{COLUMN_LETTERS[place]}: {label}"))
    return {
        name: _select(str(label), options, reading.columns.get(column))
        for name, (column, label) in _COLUMNS.items()
        if column in reading.columns or in_pairs or not column.of_partner
    }


def shown_state(reading: Reading, choices: Choices, fields: dict[str, forms.Field], ticks: Sequence[int]) -> str:
    """Record the preview for `choices_from`. `ticks` are the lines that have a tick box."""
    said = {"sheet": choices.sheet, "separator": choices.separator, "header": choices.header_line}
    chosen = {name for name, value in (said | {"columns": choices.columns}).items() if value is not None}
    out = {line.row.line for line in reading.lines if line.left_out_because}
    values = {name: field.initial for name, field in fields.items()}
    return msgspec.json.encode(_Shown(values, chosen, set(ticks) - out, set(ticks) & out)).decode()


def choices_from(sent: QueryDict) -> tuple[Choices, bool]:
    """Return what the organiser has chosen so far, and whether it reads the list otherwise than was shown."""
    try:
        shown = msgspec.json.decode(sent.get("shown", ""), type=_Shown)
    except msgspec.DecodeError:
        raise Refusal(Code.INVALID, str(STALE)) from None
    changed = {name for name, value in shown.values.items() if sent.get(name, "") != value}
    chosen = shown.chosen | changed
    sheet = _number(sent, "sheet") if "sheet" in chosen else None
    separator = _SEPARATORS.get(sent.get("separator", "")) if "separator" in chosen else None
    if changed & {"sheet", "separator"}:
        return Choices(sheet, separator), True
    columns: Columns | None = None
    if "columns" in chosen or changed & _COLUMNS.keys() or sent.get("update") == "columns":
        places = {column: _number(sent, name) for name, (column, _label) in _COLUMNS.items()}
        columns = {
            column: place for column, place in places.items() if place is not None and place < len(COLUMN_LETTERS)
        }
    put_in = frozenset(line for line in shown.guessed_out if f"line-{line}" in sent)
    taken_out = frozenset(line for line in shown.guessed_in if f"line-{line}" not in sent)
    header = _number(sent, "header") if "header" in chosen else None
    return Choices(sheet, separator, header, columns, put_in, taken_out), bool(changed)


def _number(sent: QueryDict, name: str) -> int | None:
    value = sent.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 20 else None


def _select(label: str, options: Iterable[tuple[object, str]], current: object) -> forms.Field:
    choices = [(str(value), _shortened(text, _MAX_LABEL_LENGTH)) for value, text in options]
    return forms.ChoiceField(
        label=label, choices=choices, required=False, initial="" if current is None else str(current)
    )


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
