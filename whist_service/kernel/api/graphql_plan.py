"""Finds the nested fields that a GraphQL operation selects, and prices them before anything runs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, get_origin

import graphql
from graphql import FieldNode, FragmentDefinitionNode, GraphQLNamedType, OperationDefinitionNode, SelectionSetNode
from strawberry.utils.str_converters import to_snake_case

from whist_service.kernel import work
from whist_service.kernel.api.graphql_types import source_of
from whist_service.kernel.api.nested_fields import NestedField, nested_fields
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal

MAX_ROWS = 25_000
CALL_ROWS = 20
"""What it counts as to call an operation for one parent, apart from the rows that come back."""
SLOW_CALL_ROWS = 1000
_MAX_QUICK_ROWS = 500

Path = tuple[str, ...]
"""The keys of the answer that lead to a field, without list positions."""
Length = int | Callable[["Estimate", Mapping[str, Any]], int]
"""How long a list may be. A number is for a part of a row, such as a table's seats. A list of rows has a function."""

lengths: dict[tuple[Any, str], Length] = {}
"""For each list of rows, and each list that leads to a nested field. A top-level field's type is None."""
weights: dict[type, int] = {}
"""How many rows one object counts as, where that is more than one."""


@dataclass(frozen=True)
class Selected:
    """A field of the operation that is nested, leads to one that is, or is a list of rows inside one."""

    path: Path
    arguments: tuple[graphql.ArgumentNode, ...]
    nested: NestedField | None
    length: Length | None
    weight: int
    children: tuple["Selected", ...]


@dataclass(frozen=True)
class Plan:
    roots: tuple[Selected, ...]
    kind: graphql.OperationType
    defaults: dict[str, Any]
    """Of the variables."""
    parents: dict[Path, tuple[Path, tuple[str, ...]]]
    """For each nested field: the field above that loads its parents, and the attributes that lead from there."""


def plan_of(schema: graphql.GraphQLSchema, document: graphql.DocumentNode, operation: OperationDefinitionNode) -> Plan:
    fragments = {each.name.value: each for each in document.definitions if isinstance(each, FragmentDefinitionNode)}
    parents: dict[Path, tuple[Path, tuple[str, ...]]] = {}

    def fields_in(inside: SelectionSetNode, owner: Any) -> Iterator[tuple[Any, FieldNode]]:
        for node in inside.selections:
            if not isinstance(node, FieldNode):
                fragment: Any = fragments[node.name.value] if isinstance(node, graphql.FragmentSpreadNode) else node
                condition = fragment.type_condition
                narrowed = schema.get_type(condition.name.value) if condition else owner
                yield from fields_in(fragment.selection_set, narrowed)
            else:
                yield owner, node

    def select(
        sets: list[SelectionSetNode], kind: GraphQLNamedType | None, above: Path, loaded: Path, steps: Path
    ) -> tuple[tuple[Selected, ...], int]:
        """Returns the fields that matter here, and how often aliases repeat any part of the row that they are in."""
        merged, selected, copies = defaultdict(list), [], Counter[str]()
        for owner, node in (each for inside in sets for each in fields_in(inside, kind)):
            merged[owner, (node.alias or node.name).value].append(node)
        for (owner, key), nodes in merged.items():
            if (name := nodes[0].name.value).startswith("__"):
                copies[f"{owner}.{name}"] += 1
                continue
            path, attribute = (*above, key), to_snake_case(name)
            source, returned = source_of(owner.name), graphql.get_named_type(owner.fields[name].type)
            if nested := nested_fields.get(source, {}).get(attribute):
                parents[path] = loaded, steps
            origin = (path, ()) if nested or not above else (loaded, (*steps, attribute))
            inner = [node.selection_set for node in nodes if node.selection_set]
            children, repeats = select(inner, returned, path, *origin)
            length = lengths.get((source, attribute), lengths.get((get_origin(source) or source, attribute)))
            if is_row := nested is not None or (callable(length) and loaded in parents):
                weight = weights.get(source_of(returned.name), 1) * repeats
            else:
                weight, copies[f"{owner}.{name}"] = 0, copies[f"{owner}.{name}"] + repeats
            if children or is_row:
                arguments = tuple(nodes[0].arguments or ())
                selected.append(Selected(path, arguments, nested, length, weight, children))
        return tuple(selected), max(copies.values(), default=1)

    roots, _ = select([operation.selection_set], schema.get_root_type(operation.operation), (), (), ())
    defaults = {
        each.variable.name.value: graphql.value_from_ast_untyped(each.default_value)
        for each in operation.variable_definitions or ()
        if each.default_value
    }
    return Plan(roots, operation.operation, defaults, parents)


class Estimate:
    """The most rows that a plan's nested fields may return. Top-level fields have limits of their own."""

    def __init__(self, plan: Plan, variables: Mapping[str, Any], caller: Caller) -> None:
        self.caller, self._variables = caller, plan.defaults | dict(variables)
        self.is_mutation = plan.kind is graphql.OperationType.MUTATION
        self.once: Callable[..., int] = cache(lambda count, *arguments: count(*arguments))
        """Calls a function that counts in the database, unless it has been asked the same before."""
        self.rows: Counter[Path] = Counter()
        for root in plan.roots:
            self._add(root, 1, {})

    def require_affordable(self) -> None:
        if (total := self.rows.total()) > MAX_ROWS:
            ((path, rows),) = self.rows.most_common(1)
            detail = (
                f"The query may return {total:,} rows, and the limit is {MAX_ROWS:,}. "
                f"{'.'.join(path)} counts as {rows:,} of them. Give a smaller `limit` or `top` to a list on that path, "
                "or start from a field that takes an id."
            )
            raise Refusal(Code.TOO_LARGE, detail)
        if self.is_mutation and total > _MAX_QUICK_ROWS:  # Once it has written, it can't change pools.
            work.declare_costly()

    def _add(self, field: Selected, count: int, given: dict[str, Any]) -> None:
        own = {each.name.value: graphql.value_from_ast_untyped(each.value, self._variables) for each in field.arguments}
        own = {name: value for name, value in own.items() if value is not graphql.Undefined}
        if nested := field.nested:
            # An id holds for the calls that are made for that object. A link leads to another object.
            ids = {} if nested.is_batched else {name: given[name] for name in given if name.lower().endswith("id")}
            given = ids | own
            if not nested.is_batched:
                self.rows[field.path] += count * (SLOW_CALL_ROWS if nested.operation.slow else CALL_ROWS)
        else:
            given = given | own
        if field.length is not None:
            count *= max(0, field.length if isinstance(field.length, int) else field.length(self, given))
        self.rows[field.path] += count * field.weight
        for child in field.children:
            self._add(child, count, given)
