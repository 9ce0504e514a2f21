"""Loads nested fields. The first parent to ask loads the field for all of its peers, so no query is made per row.

Strawberry's DataLoader needs an event loop, and queries run in a thread that has none.
"""

import asyncio
import time
from collections.abc import Callable, Mapping
from typing import Any

import strawberry

from whist_service.kernel.api.graphql_plan import Estimate, Path, Plan
from whist_service.kernel.api.nested_fields import NestedField
from whist_service.kernel.callers import Caller

Arguments = Callable[[], dict[str, Any]]
"""Validates a field's arguments, which are the same for every parent."""


class Batches:
    """The nested fields of one query or mutation."""

    def __init__(self, plan: Plan, variables: Mapping[str, Any], caller: Caller) -> None:
        self._plan, self._variables, self._caller = plan, variables, caller
        self._estimate: Estimate | None = None
        self._values: dict[Path, list[Any]] = {}
        self._found: dict[Path, dict[str, Any]] = {}

    def require_affordable(self) -> None:
        """Price the whole operation. It may count rows in the database, so call it once the caller is admitted."""
        self._estimate = self._estimate or Estimate(self._plan, self._variables, self._caller)
        self._estimate.require_affordable()

    def start_from(self, info: strawberry.Info, answer: Any) -> None:
        """Take a top-level field's answer."""
        self._values[_path(info)] = [answer]

    def resolve(self, field: NestedField, parent: Any, arguments: Arguments, info: strawberry.Info) -> Any:
        if (path := _path(info)) not in self._found:
            keys = self._keys(field, path)
            try:
                found = field.load(self._caller, keys, arguments(), info) if keys else {}
            except Exception as error:  # Each parent gets it, and none tries again.
                found = dict.fromkeys(keys, error)
            self._keep(path, found)
        return _value_for(field, parent, self._found[path])

    def _keys(self, field: NestedField, path: Path) -> list[str]:
        loaded, attributes = self._plan.parents[path]
        parents = _flat(self._values[loaded])
        for attribute in attributes:
            parents = _flat([getattr(each, attribute) for each in parents])
        return list(dict.fromkeys(_flat([field.key(each) for each in parents])))

    def _keep(self, path: Path, found: dict[str, Any]) -> None:
        self._found[path] = found
        self._values[path] = [value for value in found.values() if not isinstance(value, Exception)]


class SubscriptionBatches(Batches):
    """The nested fields of a subscription, which runs on the event loop, so each batch is loaded in a thread."""

    def __init__(self, plan: Plan, variables: Mapping[str, Any], caller: Caller) -> None:
        super().__init__(plan, variables, caller)
        self._loading = asyncio.Lock()
        self._is_current: set[Path] = set()
        self._reusable: dict[Path, tuple[list[str], float]] = {}

    def start_from(self, info: strawberry.Info, answer: Any) -> None:
        super().start_from(info, answer)
        self._is_current.clear()

    async def resolve(self, field: NestedField, parent: Any, arguments: Arguments, info: strawberry.Info) -> Any:
        async with self._loading:
            if (path := _path(info)) not in self._is_current:
                self._is_current.add(path)
                await self._refresh(field, path, arguments, info)
        return _value_for(field, parent, self._found[path])

    async def _refresh(self, field: NestedField, path: Path, arguments: Arguments, info: strawberry.Info) -> None:
        keys, now = self._keys(field, path), time.monotonic()
        kept_for, until = self._reusable.pop(path, (None, now))
        try:
            if kept_for != keys or now >= until:
                run = field.pool.run
                self._keep(path, await run(field.load, self._caller, keys, arguments(), info) if keys else {})
                until = now + field.reuse_seconds
            self._reusable[path] = keys, until
        except Exception as error:
            self._keep(path, dict.fromkeys(keys, error))


def _path(info: strawberry.Info) -> Path:
    return tuple(key for key in info.path.as_list() if isinstance(key, str))


def _flat(values: list[Any]) -> list[Any]:
    items = (item for value in values for item in (value if isinstance(value, list | tuple) else [value]))
    return [item for item in items if item is not None]


def _value_for(field: NestedField, parent: Any, found: dict[str, Any]) -> Any:
    values = [found[key] for key in _flat([field.key(parent)]) if key in found]
    for value in values:
        if isinstance(value, Exception):
            raise value
    return values if field.is_list else next(iter(values), None)
