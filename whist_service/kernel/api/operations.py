"""An operation is a typed function in an app's `api` module: the caller first, then its inputs."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar, get_type_hints

import msgspec
from django.utils.module_loading import autodiscover_modules

from whist_service.kernel import idempotency, limits
from whist_service.kernel.api.inputs import MAX_BODY_BYTES
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal

Function = TypeVar("Function", bound=Callable[..., Any])
Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
PATH_PARAMETER = re.compile(r"\{(\w+)\}")

admitted: list[Callable[[Caller], None]] = []
"""Each hears of every caller who is let in, on the request's own thread, so it must be quick."""


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    method: Method
    path: str | None
    """Under /api/v1. None for a GraphQL field that stands in for part of a route."""
    scope: Scope | None
    """None lets in callers who have not signed in, or whose token is dead."""
    any_token: bool = False
    """With no scope: it needs a token all the same."""
    status: int = 200
    body: str | None = None
    """The parameter that is the whole body, where the body is not simply the other parameters."""
    graphql: tuple[str, ...] = ()
    """The GraphQL fields that do this job, where it doesn't become one itself."""
    max_body_bytes: int = MAX_BODY_BYTES
    produces: str = "application/json"
    cost: int = 1
    """How many requests a call counts as, against the rate limits."""
    slow: bool = False
    """It keeps its thread for a good part of a second, so it is kept away from the threads that moves need."""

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
        """What travels in the query string or, where `takes_json_fields`, in the body."""
        taken = [*self.path_names, self.body]
        return self._shape("Request", [parameter.name for parameter in self.parameters if parameter.name not in taken])

    @property
    def needs_token(self) -> bool:
        return self.scope is not None or self.any_token

    @property
    def takes_json_fields(self) -> bool:
        return self.method != "GET" and self.body is None

    @property
    def takes_idempotency_key(self) -> bool:
        """The other methods are safe to repeat as they are."""
        return self.method == "POST"

    @property
    def returns(self) -> Any:
        return self.hints["return"]

    @property
    def returns_nothing(self) -> bool:
        return self.returns is type(None)

    def admit(self, caller: Caller) -> None:
        """Decide whether this caller may call at all, before any input is read."""
        if caller.token_fault and self.needs_token:  # It was counted as a bad token, apart from the hall's sign-ins.
            raise Refusal(Code.UNAUTHENTICATED, caller.token_fault)
        limits.count_request(caller, self.cost, writes=self.method != "GET")
        if self.needs_token:
            require_scope(caller, self.scope)
        for hear in admitted:
            hear(caller)

    def run(self, caller: Caller, arguments: dict[str, Any]) -> Any:
        return self.function(caller, **arguments)

    def run_once(self, caller: Caller, arguments: dict[str, Any], key: idempotency.Key) -> tuple[bytes, bool]:
        """The answer as JSON, and whether it is that of an earlier request with this key."""
        request = msgspec.json.encode([self.name, arguments], order="deterministic")
        return idempotency.once(
            caller, key, request, lambda: msgspec.json.encode(self.run(caller, arguments)), atomic=not self.slow
        )

    def _shape(self, suffix: str, names: list[str]) -> Any:
        fields = [
            (each.name, self.hints[each.name], msgspec.NODEFAULT if each.default is each.empty else each.default)
            for each in self.parameters
            if each.name in names
        ]
        title = self.name.title().replace("_", "") + suffix
        return msgspec.defstruct(title, fields, kw_only=True, forbid_unknown_fields=True)


def require_scope(caller: Caller, scope: Scope | None) -> None:
    if not caller.is_authenticated:
        raise Refusal(Code.UNAUTHENTICATED, "Send `Authorization: Bearer TOKEN`. POST /api/v1/auth/guest gives one.")
    if scope is not None and scope not in caller.scopes:
        lack = "only a sign-in has" if scope is Scope.ACCOUNT else "the token lacks"
        raise Refusal(Code.FORBIDDEN, f"This needs the `{scope}` scope, which {lack}.")


_declared: dict[str, Operation] = {}


def operation(method: Method, path: str | None, scope: Scope | None, **more: Any) -> Callable[[Function], Function]:
    """Declare an operation. Its name is its OpenAPI id and, in camelCase, its GraphQL field. See `Operation`."""

    def declare(function: Function) -> Function:
        if function.__name__ in _declared:
            raise ValueError(f"Two operations are named {function.__name__}.")
        _declared[function.__name__] = Operation(function, method, path, scope, **more)
        return function

    return declare


def all_operations() -> list[Operation]:
    autodiscover_modules("api")
    return sorted(_declared.values(), key=lambda each: (each.path or "", each.method, each.name))
