"""Serves the operations through Django REST framework."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, ClassVar, NoReturn

import msgspec
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, re_path
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.request import Request
from rest_framework.views import APIView

from whist_service.kernel.api.inputs import read_json, too_large, validate
from whist_service.kernel.api.operations import PATH_PARAMETER, Operation, all_operations
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal, refusal_for
from whist_service.kernel.idempotency import Key

API_ROOT = "/api/v1"
REPLAYED_HEADER = "Idempotent-Replayed"


class AlwaysJson(BaseContentNegotiation):
    """Neither `Accept` nor a forgotten `Content-Type` is a reason to refuse a move."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> tuple[Any, str]:
        return None, "application/json"


class ApiView(APIView):
    """Authenticates the caller, and answers every refusal as a problem document."""

    content_negotiation_class = AlwaysJson

    def handle_exception(self, exc: Exception) -> Any:
        if refusal := refusal_for(exc):
            return problem_response(refusal)
        raise exc

    def http_method_not_allowed(self, request: HttpRequest, *args: Any, **kwargs: Any) -> NoReturn:
        allowed = ", ".join(self.allowed_methods)
        raise Refusal(Code.METHOD_NOT_ALLOWED, f"This route takes {allowed}, not {request.method}.")

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return HttpResponse(status=204)


def caller_of(request: Request) -> Caller:
    caller: Any = request.user
    return caller  # type: ignore[no-any-return]


def idempotency_key_of(request: Request) -> str | None:
    key: str | None = request._request.META.get("HTTP_IDEMPOTENCY_KEY")
    return key


class OperationView(ApiView):
    """The operations at one path."""

    operations: ClassVar[dict[str, Operation]]

    def perform(self, request: Request, **path: str) -> HttpResponse:
        operation = self.operations["GET" if request.method == "HEAD" else str(request.method)]
        caller = caller_of(request)
        operation.admit(caller)
        arguments = _arguments(operation, request, path)
        if operation.takes_idempotency_key and (key := idempotency_key_of(request)) is not None:
            content, replayed = operation.run_once(caller, arguments, Key(key))
        else:
            content, replayed = msgspec.json.encode(operation.run(caller, arguments)), False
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
    """Matches with or without a closing slash."""
    return "^" + API_ROOT[1:] + PATH_PARAMETER.sub(r"(?P<\1>[^/]+)", path.replace(".", r"\.")) + "/?$"


def json_response(content: bytes, status: int = 200) -> HttpResponse:
    return HttpResponse(content, "application/json", status, headers={"Cache-Control": "no-store"})


def problem_response(refusal: Refusal) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(refusal.problem()), status=refusal.code.status, headers=refusal.headers())


def read_body(request: Request, max_bytes: int) -> bytes:
    body: bytes = request._request.read(max_bytes + 1)
    if len(body) > max_bytes:
        raise too_large(max_bytes)
    return body


def read_path(operation: Operation, path: dict[str, str]) -> dict[str, Any]:
    try:
        return msgspec.structs.asdict(validate(path, operation.path_inputs, from_text=True))
    except Refusal as refusal:
        raise Refusal(Code.NOT_FOUND, f"There is nothing at this path. {refusal.detail}") from None


def read_query(operation: Operation, query: Mapping[str, object]) -> Any:
    # A leading underscore marks a cache-buster.
    meant = {name: value for name, value in query.items() if not name.startswith("_")}
    return validate(meant, operation.other_inputs, from_text=True)


def _view(operations: dict[str, Operation]) -> Any:
    handlers = {method.lower(): OperationView.perform for method in operations}
    view: Any = type("OperationView", (OperationView,), {"operations": operations, **handlers})
    return view.as_view()


def _arguments(operation: Operation, request: Request, path: dict[str, str]) -> dict[str, Any]:
    arguments = read_path(operation, path)
    if operation.takes_json_fields:
        others = validate(read_json(read_body(request, operation.max_body_bytes)), operation.other_inputs)
    else:
        others = read_query(operation, request.query_params if request.META.get("QUERY_STRING") else {})
    if operation.body:
        body, shape = read_body(request, operation.max_body_bytes), operation.hints[operation.body]
        arguments[operation.body] = body if shape is bytes else validate(read_json(body), shape)
    return arguments | msgspec.structs.asdict(others)


def _conditional(request: Request, content: bytes) -> HttpResponse:
    # The tag comes from what this reader is shown, so it tells nothing more than the body does.
    tag = f'"{hashlib.blake2b(content, digest_size=12).hexdigest()}"'
    headers = {"ETag": tag, "Cache-Control": "private, no-cache", "Vary": "Authorization"}
    if tag in request.META.get("HTTP_IF_NONE_MATCH", ""):
        return HttpResponse(status=304, headers=headers)
    return HttpResponse(content, "application/json", headers=headers)
