"""Declares the graph: the GraphQL fields that lead from one type to another. Each obeys the policy of a route."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, get_args

import strawberry

from whist_service.kernel import pools
from whist_service.kernel.api.operations import Function, Operation, operation_of
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal

Key = str | Callable[[Any], Any]
"""The attribute of a parent that holds the id to load, or a function that finds it."""


@dataclass(frozen=True)
class NestedField:
    operation: Operation
    key: Callable[[Any], Any]
    key_parameter: str | None
    """The operation's parameter that takes the key. None for one of the caller's own lists."""
    is_batched: bool = False
    is_list: bool = False
    """The key is a list of ids."""
    reuse_seconds: float = 0
    """How long a subscription may send the same value again, while its parents stay the same."""
    slow: bool = False
    """Load it in the `slow` thread pool though its route is quick, since it is a page of that route's answers."""

    @property
    def pool(self) -> pools.ThreadPool:
        return pools.slow if self.slow else self.operation.pool

    @cached_property
    def inputs(self) -> Any:
        return self.operation.inputs_without(self.key_parameter, "info")

    @property
    def returns(self) -> Any:
        if not self.is_batched:
            return self.operation.returns
        _, value = get_args(self.operation.returns)
        return list[value] if self.is_list else value  # type: ignore[valid-type]

    def load(self, caller: Caller, keys: list[str], arguments: dict[str, Any], info: strawberry.Info) -> dict[str, Any]:
        """The value for each key. What the route would answer with `not_found` is left out."""
        if not caller.is_authenticated:
            return {}  # This is a sign-in. An error would make a client drop the whole answer, with its token.
        if self.is_batched:
            self.operation.policy.admit(caller)
            wanted = {"info": info} if "info" in self.operation.hints else {}
            return dict(self.operation.function(caller, keys, **arguments, **wanted))
        if self.key_parameter is None:
            keys = [key for key in keys if key == caller.user_id]  # A sign-in's user is not its caller.
        found = {}
        for key in keys:
            self.operation.policy.admit(caller)
            try:
                found[key] = self.operation.run(
                    caller, arguments | ({self.key_parameter: key} if self.key_parameter else {})
                )
            except Refusal as refusal:
                if refusal.code is not Code.NOT_FOUND:
                    found[key] = refusal
        return found


nested_fields: dict[type, dict[str, NestedField]] = defaultdict(dict)
_graph_only: dict[Callable[..., Any], Callable[..., NestedField]] = {}


def like(route: Callable[..., Any], *, reuse_seconds: float = 0, slow: bool = False) -> Callable[[Function], Function]:
    """Give a function that only the graph calls the scope, the cost and the thread pool of a route."""

    def declare(function: Function) -> Function:
        operation = dataclasses.replace(operation_of(route), function=function)
        _graph_only[function] = partial(NestedField, operation, reuse_seconds=reuse_seconds, slow=slow)
        return function

    return declare


def nest(parent: type, name: str, function: Callable[..., Any], id_as: str | None = None) -> None:
    """Add a field that calls an operation for each parent, with the parent's id as its parameter `id_as`."""
    field = _graph_only.get(function) or partial(NestedField, operation_of(function))
    nested_fields[parent][name] = field(attrgetter("id"), id_as)


def link(
    parent: type, name: str, loader: Callable[..., Mapping[str, Any]], key: Key = "id", *, is_list: bool = False
) -> None:
    """Add a field that one call loads for all parents. The loader takes `ids`, and maps each that it finds."""
    read = attrgetter(key) if isinstance(key, str) else key
    nested_fields[parent][name] = _graph_only[loader](read, "ids", is_batched=True, is_list=is_list)
