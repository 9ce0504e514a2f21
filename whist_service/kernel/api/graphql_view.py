"""The view at /graphql: a DRF view, so it has the same authentication as REST."""

import re
from collections.abc import Awaitable, Callable
from functools import cache, partial
from typing import Any

import msgspec
import strawberry
from django.http import HttpResponse
from django.template.loader import render_to_string
from rest_framework.request import Request
from strawberry.exceptions import MissingQueryError
from strawberry.schema.exceptions import CannotGetOperationTypeError, InvalidOperationTypeError
from strawberry.types.execution import ExecutionResult
from strawberry.types.graphql import OperationType
from strawberry.utils.str_converters import to_camel_case

from whist_service.kernel import limits, pools, work
from whist_service.kernel.api import graphql_requests
from whist_service.kernel.api.connection import IS_WEBSOCKET, Connection, KeepOpen, KeepOpenResponse
from whist_service.kernel.api.graphql_fields import Context
from whist_service.kernel.api.graphql_requests import Envelope
from whist_service.kernel.api.graphql_responses import error_response, result_response
from whist_service.kernel.api.nested_fields import nested_fields
from whist_service.kernel.api.operations import all_operations
from whist_service.kernel.api.policies import caller_of
from whist_service.kernel.api.rest import IDEMPOTENCY_KEY, REPLAYED_HEADER, ApiView, Route
from whist_service.kernel.errors import Code, Refusal, refusal_for

_MAX_QUICK_QUERY_BYTES = 10_000


def execute(
    schema: strawberry.Schema, envelope: Envelope, context: Context, *, may_write: bool = True
) -> ExecutionResult | None:
    """Run a query or a mutation. Returns None for a subscription, which only a WebSocket can carry."""
    allowed = (OperationType.QUERY, OperationType.MUTATION) if may_write else (OperationType.QUERY,)
    work.note_caller(context.caller)
    work.note_reading()
    if "mutation" not in envelope.query:
        limits.check_work(context.caller)
    try:
        return schema.execute_sync(
            envelope.query,
            envelope.variables,
            context,
            operation_name=envelope.operation_name,
            allowed_operation_types=allowed,
        )
    except InvalidOperationTypeError as error:
        if error.operation_type is OperationType.MUTATION:
            raise Refusal(Code.METHOD_NOT_ALLOWED, "Send a mutation by POST. GET runs only queries.") from None
        return None
    except MissingQueryError:
        raise Refusal(Code.INVALID, "The query is empty.", "query") from None
    except CannotGetOperationTypeError:
        raise Refusal(Code.INVALID, "The query has no operation of that name.", "operationName") from None


def pool_for(query: str, size: int) -> pools.ThreadPool:
    """Choose a request's thread pool without parsing it, by its size and by the operations that it names."""
    if is_move := "mutation" in query and _fields_marked("is_move").search(query):
        work.note_moving()
    if _fields_marked("costly").search(query):
        return pools.costly
    if size > _MAX_QUICK_QUERY_BYTES or _fields_marked("slow").search(query):
        return pools.slow
    if _fields_marked("external").search(query):
        return pools.external
    return pools.moves if is_move else pools.api


class GraphQLView(ApiView):
    """Runs queries and mutations, shows the explorer, and accepts WebSockets. Each field checks its own policy."""

    graphql_schema: strawberry.Schema | None = None
    serve_websocket: Callable[[Connection], Awaitable[None]] | None = None

    @classmethod
    def get_route(cls, method: str) -> Route:
        if method == "POST":
            return Route("graphql", graphql_requests.max_body_bytes(), _pool_for_body)
        return Route("graphql", pool_for=_pool_for_query_string) if method in ("GET", "HEAD") else Route()

    def perform_authentication(self, request: Request) -> None:
        """Wait until `request.user` is read. A WebSocket sends its token later, in `connection_init`."""

    def get(self, request: Request) -> HttpResponse:
        if self.serve_websocket and request.META.get(IS_WEBSOCKET):
            return KeepOpenResponse(KeepOpen(self.serve_websocket), "application/json", status=101)
        parameters = graphql_requests.parameters_of(request.META.get("QUERY_STRING", "").encode("latin-1"))
        if parameters.keys().isdisjoint({"query", "extensions"}):  # A persisted query has only the second.
            return HttpResponse(render_to_string("whist_service/graphql_explorer.html"))
        return self._answer(request, partial(graphql_requests.from_parameters, parameters))

    def post(self, request: Request) -> HttpResponse:
        return self._answer(request, partial(graphql_requests.from_body, request))

    def _answer(self, request: Request, read: Callable[[], Envelope]) -> HttpResponse:
        context = Context(caller_of(request), idempotency_key=request.META.get(IDEMPOTENCY_KEY))
        limits.check_empty_graphql_requests(context.caller)
        try:
            result = execute(self.graphql_schema, read(), context, may_write=request.method == "POST")  # type: ignore[arg-type]
        finally:
            if not context.called:
                limits.count_empty_graphql_request(context.caller)
        if result is None:
            raise Refusal(Code.INVALID, "Subscriptions run over WebSocket, at this same path.", "query")
        response = result_response(result, request.META.get("HTTP_ACCEPT", ""))
        if context.replayed:
            response[REPLAYED_HEADER] = "true"
        return response

    def handle_exception(self, exc: Exception) -> Any:
        if (refusal := refusal_for(exc)) is None:
            raise exc
        if refusal.code is Code.METHOD_NOT_ALLOWED and self.request.method in ("GET", "HEAD"):
            self.headers["Allow"] = "POST"
        return error_response(refusal, self.request.META.get("HTTP_ACCEPT", ""))


def _pool_for_body(body: bytes) -> pools.ThreadPool:
    if len(body) > _MAX_QUICK_QUERY_BYTES:
        return pools.costly if any(field in body for field in _costly_fields()) else pools.slow
    try:
        return pool_for(msgspec.json.decode(body, type=Envelope).query, len(body))
    except (ValueError, msgspec.DecodeError, RecursionError):
        return pools.slow  # The view may still read it, as it does a body with a byte order mark.


def _pool_for_query_string(query_string: bytes) -> pools.ThreadPool:
    if len(query_string) > _MAX_QUICK_QUERY_BYTES:
        return pools.slow
    return pool_for(graphql_requests.parameters_of(query_string).get("query", ""), len(query_string))


@cache
def _fields_marked(option: str) -> re.Pattern[str]:
    marked = [each for each in all_operations() if getattr(each, option)]
    names = [name for each in marked for name in each.graphql or [to_camel_case(each.name)]]
    nested = [name for own in nested_fields.values() for name, each in own.items() if each.pool.name == option]
    # A nested field's name may be a plain field's too, but only the first has a selection.
    patterns = [*(rf"{name}\b" for name in names), *(rf"{to_camel_case(name)}[\s,\ufeff]*[({{@#]" for name in nested)]
    return re.compile(rf"\b({'|'.join(patterns)})")


@cache
def _costly_fields() -> list[bytes]:
    return [to_camel_case(each.name).encode() for each in all_operations() if each.costly]
