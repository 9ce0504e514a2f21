"""Builds a strawberry type for each msgspec type, or model, that an operation takes or returns."""

import dataclasses
import datetime
import inspect
from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Any, Optional, get_args, get_origin

import msgspec
import strawberry
import strawberry_django
from msgspec import inspect as info
from strawberry.scalars import JSON, Base64
from strawberry.utils.str_converters import to_camel_case

from whist_service.kernel.api.nulls import allows_null

_SCALARS: dict[type, Any] = {
    info.BoolType: bool,
    info.IntType: int,
    info.FloatType: float,
    info.StrType: str,
    info.BytesType: Base64,
    info.DateTimeType: datetime.datetime,
    info.DateType: datetime.date,
    info.DictType: JSON,
    info.AnyType: JSON,
}
_objects: dict[tuple[Any, bool], type] = {}
implementations: list[type] = []
"""The types that are reached only through an interface, which strawberry must be given by name."""
_json_inputs: set[str] = set()
_sources: dict[str, Any] = {}
_model_types: dict[type, type] = {}
extra_fields: list[Callable[[Any], dict[str, Any]]] = []
"""Each gives the strawberry fields that a struct's or a model's type has beyond its own."""


def model_type(model: type) -> Callable[[type], type]:
    """Make a class the strawberry-django type of a model. It is built later, when its nested fields are known."""
    return lambda cls: _model_types.setdefault(model, cls)


def source_of(type_name: str) -> Any:
    """The struct or the model that an object type was made from."""
    return _sources.get(type_name)


def output_type(shape: Any) -> Any:
    return graphql_type(info.type_info(shape), "", is_input=False)


def graphql_type(kind: info.Type, field_name: str, *, is_input: bool) -> Any:
    match kind:
        case info.Metadata():
            return graphql_type(kind.type, field_name, is_input=is_input)
        case info.StrType() if field_name == "id" or field_name.endswith("_id"):
            return strawberry.ID
        case info.EnumType():
            return _enum(kind.cls)
        case info.CollectionType():
            return list[graphql_type(kind.item_type, field_name, is_input=is_input)]  # type: ignore[misc]
        case info.StructType():
            return _object(kind, is_input)
        case info.CustomType():
            return _objects.get((kind.cls, False)) or _model_object(kind.cls)
        case info.UnionType():
            members = [member for member in kind.types if not isinstance(member, info.NoneType)]
            whole = (
                graphql_type(members[0], field_name, is_input=is_input) if len(members) == 1 else _interface_of(members)
            )
            return Optional[whole] if kind.includes_none else whole  # noqa: UP045
        case info.DictType() | info.AnyType() if is_input:
            _json_inputs.add(field_name)
    return _SCALARS[type(kind)]


def input_path(path: str) -> str:
    """Spell a path such as `rules.trump_order` in camelCase. Inside a JSON scalar, keys stay as they were sent."""
    name, dot, rest = path.partition(".")
    return to_camel_case(name) + dot + (rest if not rest or name in _json_inputs else input_path(rest))


def graphql_input(field: info.Field) -> tuple[Any, Any]:
    """An input's GraphQL type and default. One that may be left out is nullable, as GraphQL clients expect."""
    kind = graphql_type(field.type, field.name, is_input=True)
    if field.required:
        return kind, inspect.Parameter.empty
    has_plain_default = isinstance(field.default, bool | int | float | str)
    return Optional[kind], field.default if has_plain_default else strawberry.UNSET  # noqa: UP045


def to_json(value: Any, kind: info.Type) -> Any:
    """Convert a GraphQL argument to the JSON that REST would have got, so that one validation serves both."""
    match kind:
        case info.Metadata():
            return to_json(value, kind.type)
        case info.UnionType() if value is not None:
            return to_json(value, next(member for member in kind.types if not isinstance(member, info.NoneType)))
        case info.EnumType():
            return value.value
        case info.CollectionType():
            return [to_json(item, kind.item_type) for item in value]
        case info.StructType():
            given = value if isinstance(value, dict) else vars(value)
            return {each.name: to_json(given[each.name], each.type) for each in kind.fields if _is_given(each, given)}
    return value


def _is_given(field: info.Field, given: dict[str, Any]) -> bool:
    """Whether the caller gave this field. A null counts as left out, unless the field's type allows None."""
    if (value := given.get(field.name, strawberry.UNSET)) is not None:
        return value is not strawberry.UNSET
    return allows_null(field)


def description_of(kind: info.Type) -> str | None:
    if isinstance(kind, info.UnionType):
        return next(filter(None, map(description_of, kind.types)), None)
    return (kind.extra_json_schema or {}).get("description") if isinstance(kind, info.Metadata) else None


@cache
def _enum(cls: type[Enum]) -> Any:
    return strawberry.enum(cls, name=cls.__name__, description=_doc(cls))


def _object(kind: info.StructType, is_input: bool) -> type:
    if (kind.cls, is_input) not in _objects:
        _objects[kind.cls, is_input] = _input_object(kind) if is_input else _output_object(kind)
    return _objects[kind.cls, is_input]


def _input_object(kind: info.StructType) -> type:
    namespace: dict[str, Any] = {"__annotations__": {}}
    for field in kind.fields:
        namespace["__annotations__"][field.name], default = graphql_input(field)
        default = dataclasses.MISSING if default is inspect.Parameter.empty else default
        namespace[field.name] = strawberry.field(description=description_of(field.type), default=default)
    return strawberry.input(type(_name(kind.cls) + "Input", (), namespace), description=_doc(kind.cls))


def _output_object(kind: info.StructType) -> type:
    if kind.tag_field is None:
        made = type(_name(kind.cls), (), {})
        return strawberry.type(_fill(made, kind.cls, lambda: _namespace(kind)), description=_doc(kind.cls))
    namespace = _namespace(kind)
    namespace["is_type_of"] = classmethod(lambda _, value, __: type(value) is kind.cls)
    made = type(_name(kind.cls), (_interface(kind.cls.__base__),), namespace)
    implementations.append(strawberry.type(made, description=_doc(kind.cls)))
    return made


def _model_object(model: Any) -> type:
    made = _model_types[model]
    return strawberry_django.type(model, description=_doc(made))(_fill(made, model, dict))


def _fill(made: type, source: Any, own_fields: Callable[[], dict[str, Any]]) -> type:
    """Give a class its fields. It is registered first, since they may lead back to it."""
    _objects[source, False], _sources[made.__name__] = made, source
    for fields in (own_fields(), *(each(source) for each in extra_fields)):
        for name, field in fields.items():
            setattr(made, name, field)
    return made


def _interface_of(members: list[info.Type]) -> type:
    """A union of tagged structs with one base class becomes an interface, named after that class."""
    (interface,) = {graphql_type(member, "", is_input=False).__base__ for member in members}
    return interface  # type: ignore[no-any-return]


@cache
def _interface(base: type) -> type:
    kind: Any = info.type_info(base)
    namespace = _namespace(kind)
    namespace[kind.tag_field] = strawberry.field(resolver=_tag, description="As in REST, in snake_case.")
    return strawberry.interface(type(_name(base), (), namespace), description=_doc(base))


def _tag(root: strawberry.Parent[msgspec.Struct]) -> str:
    return str(root.__struct_config__.tag)


def _namespace(kind: info.StructType) -> dict[str, Any]:
    types = {field.name: graphql_type(field.type, field.name, is_input=False) for field in kind.fields}
    fields = {field.name: strawberry.field(description=description_of(field.type)) for field in kind.fields}
    return {"__annotations__": types, **fields}


def _name(cls: Any) -> str:
    """`TableView` is `Table`, and `Page[TableView]` is `TablePage`."""
    return "".join(part.__name__.removesuffix("View") for part in (*get_args(cls), get_origin(cls) or cls))


def _doc(cls: Any) -> str | None:
    return inspect.cleandoc(doc) if (doc := (get_origin(cls) or cls).__dict__.get("__doc__")) else None
