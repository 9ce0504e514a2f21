"""Serves the operations as Django REST framework views."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, NoReturn

import msgspec
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, re_path
from rest_framework.request import Request
from rest_framework.views import APIView

from whist_service.kernel import pools
from whist_service.kernel.api.connection import KeepOpen, KeepOpenResponse
from whist_service.kernel.api.inputs import MAX_BODY_BYTES, read_json, too_large, validate
from whist_service.kernel.api.nulls import without_unset
from whist_service.kernel.api.operations import PATH_PARAMETER, Operation, all_operations
from whist_service.kernel.api.policies import Policy, caller_of
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.idempotency import Key

API_ROOT = "/api/v1"
EVENT_STREAM = "text/event-stream"
IDEMPOTENCY_KEY = "HTTP_IDEMPOTENCY_KEY"
REPLAYED_HEADER = "Idempotent-Replayed"


class Route(NamedTuple):
    """What the router must know of a view before Django runs it. A plain DRF view gets these defaults."""

    label: str = "other"
    """Its name in metrics and logs."""
    max_body_bytes: int = MAX_BODY_BYTES
    pool_for: Callable[[bytes], pools.ThreadPool] = lambda body: pools.api
    """Chooses its thread pool from the body, or from the query string of a GET."""


class ApiView(APIView):
    """The base of the operations' views and the GraphQL view."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().dispatch(request, *args, **kwargs)
        finally:
            # DRF leaves both in cycles, with the response. Collecting those pauses every stream, every few seconds.
            getattr(self.request, "parser_context", {}).clear()
            vars(self).clear()

    def get_policy(self) -> Policy | None:
        """What the default permission and throttle enforce. None lets the request through."""
        return None

    def http_method_not_allowed(self, request: HttpRequest, *args: Any, **kwargs: Any) -> NoReturn:
        allowed = ", ".join(self.allowed_methods)
        raise Refusal(Code.METHOD_NOT_ALLOWED, f"This route takes {allowed}, not {request.method}.")

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return HttpResponse(status=204)


class OperationView(ApiView):
    """Serves the operations at one path. `routes` makes a subclass for each path."""

    operations: ClassVar[dict[str, Operation]]

    @classmethod
    def operation_for(cls, method: str | None) -> Operation | None:
        return cls.operations.get("GET" if method == "HEAD" else str(method))

    @classmethod
    def get_route(cls, method: str) -> Route:
        if (operation := cls.operation_for(method)) is None:
            return Route()
        label = "stream" if operation.produces == EVENT_STREAM else operation.name
        return Route(label, operation.max_body_bytes, lambda body: operation.pool)

    def get_policy(self) -> Policy | None:
        return operation.policy if (operation := self.operation_for(self.request.method)) else None

    def perform(self, request: Request, **path: str) -> HttpResponse:
        """Validate the inputs, call the operation, and encode its result."""
        operation = self.operation_for(request.method) or self.http_method_not_allowed(request)
        caller, arguments, replayed = caller_of(request), _arguments(operation, request, path), False
        if operation.takes_idempotency_key and (key := request.META.get(IDEMPOTENCY_KEY)) is not None:
            content, replayed = operation.run_once(caller, arguments, Key(key))
        elif isinstance(result := operation.run(caller, arguments), KeepOpen):
            return KeepOpenResponse(result, operation.produces)
        else:
            content = msgspec.json.encode(result)
        if operation.method == "GET" and not operation.returns_nothing:
            return _conditional(request, content)
        response = HttpResponse(status=204) if operation.returns_nothing else json_response(content, operation.status)
        if replayed:
            response[REPLAYED_HEADER] = "true"
        return response


def routes() -> list[URLPattern]:
    by_path: dict[str, dict[str, Operation]] = defaultdict(dict)
    for operation in all_operations():
        if operation.path is not None:
            by_path[operation.path][operation.method] = operation
    # Django tries patterns in turn, so a table's come first. `{` sorts after letters, so fixed words win.
    in_order = sorted(by_path, key=lambda path: (not path.startswith("/tables"), path))
    return [re_path(path_pattern(path), _view(by_path[path])) for path in in_order]


def is_api_path(path: str) -> bool:
    return path.startswith(("/api/", "/graphql"))


def path_pattern(path: str) -> str:
    """The regular expression for a path under the API's root, with or without a closing slash."""
    return "^" + API_ROOT[1:] + PATH_PARAMETER.sub(r"(?P<\1>[^/]+)", path.replace(".", r"\.")) + "/?$"


def json_response(content: bytes, status: int = 200) -> HttpResponse:
    return HttpResponse(content, "application/json", status, headers={"Cache-Control": "no-store"})


def read_body(request: Request, max_bytes: int) -> bytes:
    body: bytes = request.read(max_bytes + 1)
    if len(body) > max_bytes:
        raise too_large(max_bytes)
    return body


def _read_path(operation: Operation, path: dict[str, str]) -> dict[str, Any]:
    try:
        return msgspec.structs.asdict(validate(path, operation.path_inputs, from_text=True))
    except Refusal as refusal:
        raise Refusal(Code.NOT_FOUND, f"There is nothing at this path. {refusal.detail}") from None


def _view(operations: dict[str, Operation]) -> Any:
    handlers = {method.lower(): OperationView.perform for method in operations}
    view: Any = type("OperationView", (OperationView,), {"operations": operations, **handlers})
    own = [operation.authentication for operation in operations.values() if operation.authentication]
    return view.as_view(authentication_classes=own or view.authentication_classes)


def _arguments(operation: Operation, request: Request, path: dict[str, str]) -> dict[str, Any]:
    arguments = _read_path(operation, path)
    if operation.takes_json_fields:
        others = validate(read_json(read_body(request, operation.max_body_bytes)), operation.other_inputs)
    else:
        query = request.query_params.items() if request.META.get("QUERY_STRING") else ()
        meant = {name: value for name, value in query if not name.startswith("_")}  # Those are cache-busters.
        others = validate(meant, operation.other_inputs, from_text=True)
    if operation.body:
        arguments[operation.body] = _whole_body(operation, operation.hints[operation.body], request)
    return arguments | msgspec.structs.asdict(others)


def _whole_body(operation: Operation, shape: Any, request: Request) -> Any:
    body = read_body(request, operation.max_body_bytes)
    if shape is bytes:
        return body
    data = read_json(body)
    return validate(data if operation.method == "PATCH" else without_unset(data, shape), shape)


def _conditional(request: Request, content: bytes) -> HttpResponse:
    """Answer a GET with an ETag, or with 304 if the caller has this content."""
    # The tag comes from what this reader is shown, so it tells nothing more than the body does.
    tag = f'"{hashlib.blake2b(content, digest_size=12).hexdigest()}"'
    headers = {"ETag": tag, "Cache-Control": "private, no-cache", "Vary": "Authorization"}
    if tag in request.META.get("HTTP_IF_NONE_MATCH", ""):
        return HttpResponse(status=304, headers=headers)
    return HttpResponse(content, "application/json", headers=headers)
