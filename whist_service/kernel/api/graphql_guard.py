"""Bounds what one GraphQL document may ask for, and gives each error its code."""

import logging
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import graphql
import strawberry
from graphql import DocumentNode, FieldNode, FragmentDefinitionNode, GraphQLError, OperationDefinitionNode
from graphql.language import FragmentSpreadNode, SelectionSetNode
from strawberry.extensions import SchemaExtension

from whist_service.kernel import work
from whist_service.kernel.api.graphql_batches import Batches, SubscriptionBatches
from whist_service.kernel.api.graphql_plan import Plan, plan_of
from whist_service.kernel.api.graphql_types import input_path
from whist_service.kernel.errors import Code, Refusal, internal_error, refusal_for

log = logging.getLogger(__name__)

MAX_CHARACTERS = 100_000
MAX_TOKENS = 10_000
MAX_SELECTIONS = 600
MAX_DEPTH = 20
MAX_ROOT_FIELDS = 10
MAX_REPEATS = 20
MAX_SCALAR_REPEATS = 100
"""Higher, because `id` and `__typename` are in every fragment."""
_MAX_CACHED_LENGTH = 10_000


class Guard(SchemaExtension):
    """Parses, validates and plans each distinct document once, measuring it before the costlier validation."""

    def on_parse(self) -> Iterator[None]:
        context = self.execution_context
        query = context.query or ""
        check = _parse_cached if len(query) <= _MAX_CACHED_LENGTH else _parse_and_validate
        context.graphql_document, plans = check(context.schema._schema, query)
        context.validation_rules = ()
        if plan := plans.get(context.operation_name):
            batches = SubscriptionBatches if plan.kind is graphql.OperationType.SUBSCRIPTION else Batches
            context.context.batches = batches(plan, context.variables or {}, context.context.caller)
        yield


class GuardedSchema(strawberry.Schema):
    """A schema whose errors carry the same codes as REST's."""

    def process_errors(self, errors: list[GraphQLError], execution_context: Any = None) -> None:
        for error in errors:
            describe(error)


def describe(error: GraphQLError) -> GraphQLError:
    """Give an error the code that REST would. An error outside any field, such as bad syntax, is `invalid`."""
    cause = error.original_error
    refusal = refusal_for(cause) if cause else None
    if refusal is None and error.path is None:
        refusal = Refusal(Code.INVALID, error.message[:500])
    if refusal is None:
        log.error("GraphQL failed at %s", error.path, exc_info=cause or error)
        refusal = internal_error()
    field = refusal.field and input_path(refusal.field)
    details = {"code": refusal.code.value, "field": field, "retryAfter": refusal.retry_after}
    error.message = refusal.detail.replace(refusal.field, field, 1) if refusal.field and field else refusal.detail
    error.extensions = {name: value for name, value in details.items() if value is not None}
    return error


class _GivesWay(graphql.ValidationRule):
    def enter_field(self, *_: object) -> None:
        work.checkpoint()


def _parse_and_validate(schema: graphql.GraphQLSchema, query: str) -> tuple[DocumentNode, dict[str | None, Plan]]:
    """Returns the document, and a plan for each of its operations that selects a nested field."""
    if len(query) > MAX_CHARACTERS:
        raise Refusal(Code.TOO_LARGE, f"The query is over the limit of {MAX_CHARACTERS:,} characters.")
    try:
        document = graphql.parse(query, max_tokens=MAX_TOKENS)
        _measure(document)
        errors = graphql.validate(schema, document, [*graphql.specified_rules, _GivesWay], max_errors=1)
    except RecursionError:
        raise _query_error(f"is nested more than {MAX_DEPTH} deep") from None
    if errors:
        raise errors[0]
    operations = [each for each in document.definitions if isinstance(each, OperationDefinitionNode)]
    plans = {each.name.value if each.name else None: plan_of(schema, document, each) for each in operations}
    return document, {name: plan for name, plan in plans.items() if plan.roots}


_parse_cached = lru_cache(maxsize=256)(_parse_and_validate)


def _measure(document: DocumentNode) -> None:
    """Walk the document with its fragments spread out, stopping at the first limit."""
    fragments = {each.name.value: each for each in document.definitions if isinstance(each, FragmentDefinitionNode)}
    spread: set[str] = set()
    selections = 0
    repeats: dict[tuple[str, ...], int] = {}

    def walk(inside: SelectionSetNode, path: tuple[str, ...], fragments_deep: int) -> None:
        nonlocal selections
        if len(path) >= MAX_DEPTH or fragments_deep >= MAX_DEPTH:
            raise _query_error(f"is nested more than {MAX_DEPTH} deep")
        for node in inside.selections:
            if (selections := selections + 1) > MAX_SELECTIONS:
                raise _query_error(f"selects more than {MAX_SELECTIONS} fields")
            holder: Any = node
            place = path
            if isinstance(node, FieldNode):
                # Aliases count as repeats: each runs the field again, and validation compares every pair.
                place = (*path, node.name.value)
                repeats[place] = repeats.get(place, 0) + 1
                if repeats[place] > (limit := MAX_REPEATS if node.selection_set else MAX_SCALAR_REPEATS):
                    raise _query_error(f"repeats {node.name.value} more than {limit} times")
            elif isinstance(node, FragmentSpreadNode):
                spread.add(node.name.value)
                holder = fragments.get(node.name.value)
            if holder is not None and holder.selection_set:
                walk(holder.selection_set, place, fragments_deep + (place == path))

    for definition in document.definitions:
        if isinstance(definition, OperationDefinitionNode):
            repeats.clear()
            walk(definition.selection_set, (), 0)
            repeats.pop(("__typename",), None)
            if sum(count for place, count in repeats.items() if len(place) == 1) > MAX_ROOT_FIELDS:
                raise _query_error(f"has more than {MAX_ROOT_FIELDS} top-level fields")
    defined = sum(isinstance(each, FragmentDefinitionNode) for each in document.definitions)
    if defined != len(spread & fragments.keys()):
        raise _query_error("has a fragment that is never used, or is defined twice")


def _query_error(what: str) -> Refusal:
    return Refusal(Code.INVALID, f"The query {what}.", "query")
