"""Serves the operations as GraphQL queries, mutations and nested fields."""

import inspect
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, Optional

import msgspec
import strawberry
from strawberry.tools import create_type

from whist_service.kernel.api.graphql_batches import Batches
from whist_service.kernel.api.graphql_types import description_of, extra_fields, graphql_input, output_type, to_json
from whist_service.kernel.api.inputs import validate
from whist_service.kernel.api.nested_fields import NestedField, nested_fields
from whist_service.kernel.api.operations import Operation, all_operations
from whist_service.kernel.callers import Caller
from whist_service.kernel.idempotency import Key


@dataclass
class Context:
    """What the fields of one GraphQL request share."""

    caller: Caller
    _: KW_ONLY
    idempotency_key: str | None = None
    called: bool = False
    """Whether any field ran, and so was counted against the rate limits."""
    replayed: bool = False
    batches: Batches | None = None
    """Set by the guard, if the operation selects a nested field."""


def query_type() -> type:
    return create_type("Query", [_field(each) for each in _own_fields() if each.method == "GET"])


def mutation_type() -> type:
    return create_type("Mutation", [_field(each) for each in _own_fields() if each.method != "GET"])


def _own_fields() -> list[Operation]:
    return sorted((each for each in all_operations() if not each.graphql), key=lambda each: each.name)


def _field(operation: Operation) -> Any:
    def resolve(info: strawberry.Info[Context], **given: Any) -> Any:
        context = info.context
        context.called = True
        operation.policy.admit(context.caller)
        arguments = read(given)
        if context.batches:
            context.batches.require_affordable()
        if operation.takes_idempotency_key and context.idempotency_key is not None:
            key = Key(context.idempotency_key, str(info.path.key))
            content, replayed = operation.run_once(context.caller, arguments, key)
            context.replayed |= replayed
            answer = msgspec.json.decode(content, type=operation.returns)
        else:
            answer = operation.run(context.caller, arguments)
        if context.batches:
            context.batches.start_from(info, answer)
        return True if operation.returns_nothing else answer

    read = _reader(operation.all_inputs)
    returns = bool if operation.returns_nothing else output_type(operation.returns)
    return _as_field(resolve, operation.name, operation.all_inputs, returns, operation.description)


def _nested_field(name: str, field: NestedField) -> Any:
    def resolve(root: Any, info: strawberry.Info, **given: Any) -> Any:
        return info.context.batches.resolve(field, root, lambda: read(given), info)

    read = _reader(field.inputs)
    # Nullable, so that an error here leaves the rest of the answer.
    returns = Optional[output_type(field.returns)]  # type: ignore[valid-type]  # noqa: UP045
    return _as_field(resolve, name, field.inputs, returns, field.operation.description, "root")


def _reader(inputs: Any) -> Callable[[dict[str, Any]], dict[str, Any]]:
    kind = msgspec.inspect.type_info(inputs)
    return lambda given: msgspec.structs.asdict(validate(to_json(given, kind), inputs))


def _as_field(resolve: Any, name: str, inputs: Any, returns: Any, description: str, *reserved: str) -> Any:
    parameters = [inspect.Parameter(each, inspect.Parameter.KEYWORD_ONLY) for each in reserved]
    parameters.append(inspect.Parameter("info", inspect.Parameter.KEYWORD_ONLY, annotation=strawberry.Info))
    shape: Any = msgspec.inspect.type_info(inputs)
    for field in shape.fields:
        kind, default = graphql_input(field)
        described = Annotated[kind, strawberry.argument(description=description_of(field.type))]  # type: ignore[valid-type]
        parameters.append(
            inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, annotation=described, default=default)
        )
    resolve.__signature__, resolve.__name__ = inspect.Signature(parameters, return_annotation=returns), name
    return strawberry.field(resolve, description=description)


extra_fields.append(lambda source: {name: _nested_field(name, each) for name, each in nested_fields[source].items()})
