"""Serves the operations as GraphQL queries and mutations."""

import inspect
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

import msgspec
import strawberry
import strawberry_django
from strawberry.tools import create_type

from whist_service.kernel.api.graphql_types import description_of, graphql_input, output_type, to_json
from whist_service.kernel.api.inputs import validate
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
        arguments = msgspec.structs.asdict(validate(to_json(given, inputs), operation.all_inputs))
        if operation.takes_idempotency_key and context.idempotency_key is not None:
            key = Key(context.idempotency_key, str(info.path.key))
            content, replayed = operation.run_once(context.caller, arguments, key)
            context.replayed |= replayed
            answer = msgspec.json.decode(content, type=operation.returns)
        else:
            answer = operation.run(context.caller, arguments)
        return True if operation.returns_nothing else answer

    parameters = [inspect.Parameter("info", inspect.Parameter.KEYWORD_ONLY, annotation=strawberry.Info)]
    inputs: Any = msgspec.inspect.type_info(operation.all_inputs)
    for field in inputs.fields:
        kind, default = graphql_input(field)
        described = Annotated[kind, strawberry.argument(description=description_of(field.type))]  # type: ignore[valid-type]
        parameters.append(
            inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, annotation=described, default=default)
        )
    returns = bool if operation.returns_nothing else output_type(operation.returns)
    resolve.__signature__ = inspect.Signature(parameters, return_annotation=returns)  # type: ignore[attr-defined]
    resolve.__name__ = operation.name
    return strawberry_django.field(resolve, description=operation.description)
