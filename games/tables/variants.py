"""Describes the variants and their options, so that a client can build a form without knowing any of them."""

from enum import StrEnum
from typing import Annotated, Any

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from msgspec import Meta, Struct, inspect

from games.rules.options import EXCLUSIVE, NEEDS, Preset, Rules
from games.rules.variants import VariantName
from games.rules.variants.base import Variant
from games.tables.option_texts import TEXTS


class OptionType(StrEnum):
    """A `choice` takes one of `choices`. A `list` takes several in order, and may repeat them."""

    BOOLEAN = "boolean"
    INTEGER = "integer"
    CHOICE = "choice"
    LIST = "list"


class OptionChoice(Struct, frozen=True):
    """A value that an option can take."""

    value: str
    title: str


class OptionNeed(Struct, frozen=True):
    """The value that another option must have."""

    option: str
    value: str


class RuleOption(Struct, frozen=True):
    """One field of `rules`."""

    name: str
    title: str
    help: str
    type: OptionType
    choices: list[OptionChoice]
    minimum: Annotated[int | None, Meta(description="An integer's lowest value, or a list's shortest length.")]
    maximum: Annotated[int | None, Meta(description="An integer's highest value, or a list's longest length.")]
    needs: Annotated[OptionNeed | None, Meta(description="Send this option only while that holds.")]
    excludes: Annotated[list[str], Meta(description="Options to leave out, or set false, while this one is on.")]


class VariantInfo(Struct, frozen=True):
    """A game, with its options and its presets. Titles and help are in the caller's language."""

    name: VariantName
    title: str
    has_bidding: bool
    has_trumps: bool
    options: list[RuleOption]
    defaults: Annotated[Rules, Meta(description="What a table plays for each option that is left out.")]
    presets: list[Preset]


class VariantList(Struct, frozen=True):
    """Every game that the service plays."""

    items: list[VariantInfo]


def describe(variant: Variant) -> VariantInfo:
    return VariantInfo(
        name=VariantName(variant.name),
        title=_(variant.title),
        has_bidding=variant.has_bidding,
        has_trumps=variant.has_trumps,
        options=[_option(variant, name) for name in variant.options],
        defaults=variant.defaults,
        presets=[Preset(each.name, _(each.title), each.rules) for each in variant.presets],
    )


def _option(variant: Variant, name: str) -> RuleOption:
    texts, (kind, values, minimum, maximum) = TEXTS[name], _SHAPES[name]
    rivals = [other for pair in EXCLUSIVE if name in pair for other in pair if other != name]
    return RuleOption(
        name=name,
        title=str(texts.title),
        help=str(texts.help),
        type=kind,
        choices=[OptionChoice(value, capfirst(str(texts.choices[value]))) for value in values],
        minimum=minimum,
        maximum=maximum,
        needs=OptionNeed(*NEEDS[name]) if name in NEEDS else None,
        excludes=[other for other in rivals if other in variant.options],
    )


def _shape(kind: inspect.Type) -> tuple[OptionType, list[Any], int | None, int | None]:
    """An option's type, values and range, read from the annotation that also validates it."""
    match kind:
        case inspect.UnionType():
            return _shape(kind.types[0])
        case inspect.Metadata():
            return _shape(kind.type)
        case inspect.BoolType():
            return OptionType.BOOLEAN, [], None, None
        case inspect.IntType():
            return OptionType.INTEGER, [], kind.ge, kind.le
        case inspect.EnumType():
            return OptionType.CHOICE, [each.value for each in kind.cls], None, None
        case inspect.VarTupleType():
            return OptionType.LIST, _shape(kind.item_type)[1], 1, kind.max_length
    raise TypeError(f"No form has a field for {kind}.")


_RULES: Any = inspect.type_info(Rules)
_SHAPES = {field.name: _shape(field.type) for field in _RULES.fields}
