"""GraphQL's executor, with a short way for plain values, which are most of an answer."""

from collections.abc import Callable
from functools import cache
from typing import Any

import graphql
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.schema.schema_converter import GraphQLCoreConverter

from whist_service.kernel import work


class Executor(StrawberryGraphQLCoreExecutionContext):
    def execute_field(self, parent_type: Any, source: Any, fields: Any, *rest: Any) -> Any:
        if plain := _plain_fields(parent_type).get(fields[0].node.name.value):
            attribute, serialize, is_nullable = plain
            if (value := getattr(source, attribute)) is not None:
                return serialize(value)
            if is_nullable:
                return None
        work.checkpoint()
        return super().execute_field(parent_type, source, fields, *rest)


@cache
def _plain_fields(parent_type: graphql.GraphQLObjectType) -> dict[str, tuple[str, Callable[[Any], Any], bool]]:
    """The fields that are an attribute holding a scalar, an enum or a list of those, and how to write each."""
    plain = {}
    for name, field in parent_type.fields.items():
        declared = field.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
        if declared and declared.is_basic_field and (serialize := _serializer(graphql.get_nullable_type(field.type))):
            plain[name] = declared.python_name, serialize, graphql.is_nullable_type(field.type)
    return plain


def _serializer(kind: Any) -> Callable[[Any], Any] | None:
    if graphql.is_leaf_type(kind):
        return kind.coerce_output_value
    if graphql.is_list_type(kind) and graphql.is_non_null_type(kind.of_type):
        each = _serializer(kind.of_type.of_type)
        return each and (lambda values: [each(value) for value in values])
    return None
