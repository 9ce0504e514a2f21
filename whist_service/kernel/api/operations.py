"""Declares the API. An operation is a typed function in an app's `api` module, and serves both REST and GraphQL."""

import inspect
import re
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import msgspec
from django.utils.module_loading import autodiscover_modules
from rest_framework.authentication import BaseAuthentication

from whist_service.kernel import idempotency, pools, work
from whist_service.kernel.api.connection import KeepOpen
from whist_service.kernel.api.inputs import MAX_BODY_BYTES
from whist_service.kernel.api.policies import Policy, Servers
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code

Function = TypeVar("Function", bound=Callable[..., Any])
Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
PATH_PARAMETER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Operation:
    """A function, which takes the caller and then its inputs, and the options that `@operation` gave it."""

    function: Callable[..., Any]
    method: Method
    path: str | None
    """The path under /api/v1, or None for an operation that is only a GraphQL field."""
    scope: Scope | None
    """The scope that the token needs. None lets in callers who have no valid token."""
    any_token: bool = False
    """Require a token even though `scope` is None."""
    servers: Servers = "never"
    """Whether the token of an app's server may call it. A server needs no scope."""
    app_players: bool = False
    """Let in a player whom an app made, with that app's token, though it lacks the `account` scope."""
    authentication: type[BaseAuthentication] | None = None
    """A DRF authentication class that replaces the default for this path."""
    status: int = 200
    body: str | None = None
    """The parameter that takes the whole body. By default each field of the body is a parameter."""
    graphql: tuple[str, ...] = ()
    """The GraphQL fields that do this job. If any are named, the operation gets no field of its own."""
    max_body_bytes: int = MAX_BODY_BYTES
    produces: str = "application/json"
    cost: int = 1
    """How many requests a call counts as, against the rate limits."""
    slow: bool = False
    """Run it in the `slow` thread pool, because it may take a good part of a second."""
    costly: bool = False
    """Run it in the `costly` thread pool, because anyone can make it take seconds. It must write nothing."""
    is_move: bool = False
    """Run it in the `moves` thread pool, which goes before all others, because a clock is running."""
    external: bool = False
    """Run it in the `external` thread pool, because it may wait for another service, with `pools.wait_for`."""
    errors: tuple[Code, ...] = ()
    """The errors that it can give, apart from those that `error_codes` works out."""
    example: dict[str, Any] | None = None
    """A body for the OpenAPI document, by default `{}`. Write a value that only the caller has as `<your password>`."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.function, include_extras=True)

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.function).parameters.values())[1:]

    @cached_property
    def path_names(self) -> list[str]:
        return PATH_PARAMETER.findall(self.path or "")

    @cached_property
    def all_inputs(self) -> Any:
        return self._shape("Arguments", [parameter.name for parameter in self.parameters])

    @cached_property
    def path_inputs(self) -> Any:
        return self._shape("Path", self.path_names)

    @cached_property
    def other_inputs(self) -> Any:
        """The inputs that come in the query string or, if `takes_json_fields`, in the body."""
        taken = [*self.path_names, self.body]
        return self._shape("Request", [parameter.name for parameter in self.parameters if parameter.name not in taken])

    def inputs_without(self, *left_out: str | None) -> Any:
        return self._shape("Arguments", [each.name for each in self.parameters if each.name not in left_out])

    @property
    def needs_token(self) -> bool:
        return self.scope is not None or self.any_token or self.servers == "only"

    @property
    def takes_json_fields(self) -> bool:
        if self.method == "DELETE" and len(self.parameters) > len(self.path_names):
            return False  # Many clients can't send a body with it, so its options go in the query string.
        return self.method != "GET" and self.body is None

    @property
    def takes_idempotency_key(self) -> bool:
        """Only POST takes one: the other methods are safe to repeat."""
        return self.method == "POST"

    @cached_property
    def body_type(self) -> Any:
        """The type of the request's body, or None if it takes none."""
        if self.body:
            return self.hints[self.body]
        return self.other_inputs if self.takes_json_fields and self.other_inputs.__struct_fields__ else None

    @property
    def error_codes(self) -> list[Code]:
        """Every error that the route can give to a request of the right method and size, unless it has a bug."""
        follows = {
            Code.INVALID: True,  # Even a route with no inputs refuses an unknown one.
            Code.UNAUTHENTICATED: self.needs_token,
            Code.FORBIDDEN: True,  # Even a public route refuses the token of a suspended account.
            Code.NOT_FOUND: bool(self.path_names),
            Code.CONFLICT: self.policy.writes,  # Any write can race a deletion, and a POST its own retry.
            Code.TOO_LARGE: self.body_type is not None,
            Code.IDEMPOTENCY_KEY_REUSED: self.takes_idempotency_key,
            Code.RATE_LIMITED: True,
            Code.UNAVAILABLE: True,
        }
        return [code for code in Code if follows.get(code) or code in self.errors]

    @cached_property
    def returns(self) -> Any:
        """The type that the caller gets, at once or through a `KeepOpen`."""
        return self._streamed_type or self.hints["return"]

    @cached_property
    def _streamed_type(self) -> Any:
        hint = self.hints["return"]
        return next((get_args(each)[0] for each in (hint, *get_args(hint)) if get_origin(each) is KeepOpen), None)

    @property
    def returns_nothing(self) -> bool:
        return self.returns is type(None)

    @cached_property
    def policy(self) -> Policy:
        return Policy(self.scope, self.needs_token, self.cost, self.method != "GET", self.servers, self.app_players)

    @property
    def pool(self) -> pools.ThreadPool:
        if self.is_move or self.costly:
            return pools.moves if self.is_move else pools.costly
        if self.external:
            return pools.external
        return pools.slow if self.slow else pools.live if self._streamed_type else pools.api

    def run(self, caller: Caller, arguments: dict[str, Any]) -> Any:
        pools.count_operation()
        if not self.policy.writes:
            work.note_reading()
            return self.function(caller, **arguments)
        work.note_writing()
        # A password or an organiser's change takes as long as it takes, and has limits of its own.
        with work.uncharged() if self.slow else nullcontext():
            return self.function(caller, **arguments)

    def run_once(self, caller: Caller, arguments: dict[str, Any], key: idempotency.Key) -> tuple[bytes, bool]:
        """Run it unless `key` was used before. Returns the result as JSON, and whether that is a replay."""
        request = msgspec.json.encode([self.name, arguments], order="deterministic")
        atomic = not (self.slow or self.costly or self.external)
        work.note_writing()
        return idempotency.once(
            caller, key, request, lambda: msgspec.json.encode(self.run(caller, arguments)), atomic=atomic
        )

    def _shape(self, suffix: str, names: list[str]) -> Any:
        fields = [
            (each.name, self.hints[each.name], msgspec.NODEFAULT if each.default is each.empty else each.default)
            for each in self.parameters
            if each.name in names
        ]
        title = self.name.title().replace("_", "") + suffix
        return msgspec.defstruct(title, fields, kw_only=True, forbid_unknown_fields=True)


_declared: dict[str, Operation] = {}


def operation(method: Method, path: str | None, scope: Scope | None, **more: Any) -> Callable[[Function], Function]:
    """Declare an operation. Its name is its OpenAPI id and, in camelCase, its GraphQL field. See `Operation`."""
    if "most_body_bytes" in more:  # Its name in release 1.0.
        more["max_body_bytes"] = more.pop("most_body_bytes")

    def declare(function: Function) -> Function:
        if function.__name__ in _declared:
            raise ValueError(f"Two operations are named {function.__name__}.")
        _declared[function.__name__] = Operation(function, method, path, scope, **more)
        return function

    return declare


def operation_of(function: Callable[..., Any]) -> Operation:
    return _declared[function.__name__]


def all_operations() -> list[Operation]:
    autodiscover_modules("api")
    return sorted(_declared.values(), key=lambda each: (each.path or "", each.method, each.name))
