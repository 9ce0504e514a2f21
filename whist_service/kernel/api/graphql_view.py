"""GraphQL over HTTP, behind the same authentication as REST."""

from functools import cache
from typing import Any

import msgspec
import strawberry
from django.http import HttpResponse
from django.shortcuts import render
from graphql import GraphQLError
from msgspec import Struct
from rest_framework.request import Request
from strawberry.exceptions import MissingQueryError
from strawberry.schema.exceptions import CannotGetOperationTypeError, InvalidOperationTypeError
from strawberry.types.execution import ExecutionResult
from strawberry.types.graphql import OperationType
from strawberry.utils.str_converters import to_camel_case

from whist_service.kernel import limits
from whist_service.kernel.api.graphql_fields import Context
from whist_service.kernel.api.graphql_guard import describe
from whist_service.kernel.api.inputs import MAX_BODY_BYTES, read_json, too_large, validate
from whist_service.kernel.api.operations import all_operations
from whist_service.kernel.api.rest import (
    REPLAYED_HEADER,
    ApiView,
    caller_of,
    idempotency_key_of,
    json_response,
    read_body,
)
from whist_service.kernel.errors import Code, Refusal, refusal_for


class Envelope(Struct, rename="camel"):
    query: str
    variables: dict[str, Any] | None = None
    operation_name: str | None = None


def execute(schema: strawberry.Schema, envelope: Envelope, context: Context) -> ExecutionResult | None:
    """Run a query or a mutation. None for a subscription, which only a socket can carry."""
    try:
        return schema.execute_sync(
            envelope.query,
            envelope.variables,
            context,
            operation_name=envelope.operation_name,
            allowed_operation_types=(OperationType.QUERY, OperationType.MUTATION),
        )
    except InvalidOperationTypeError:
        return None
    except MissingQueryError:
        raise Refusal(Code.INVALID, "The query is empty.", "query") from None
    except CannotGetOperationTypeError:
        raise Refusal(Code.INVALID, "The query has no operation of that name.", "operationName") from None


class GraphQLView(ApiView):
    graphql_schema: strawberry.Schema | None = None

    def get(self, request: Request) -> HttpResponse:
        return render(request._request, "whist_service/graphql_explorer.html")

    def post(self, request: Request) -> HttpResponse:
        context = Context(caller_of(request), idempotency_key=idempotency_key_of(request))
        limits.check_idle_requests(context.caller)
        try:
            response = self._execute(validate(read_json(_read_envelope(request)), Envelope), context)
        finally:
            if not context.called:
                limits.count_idle_request(context.caller)
        if context.replayed:
            response[REPLAYED_HEADER] = "true"
        return response

    def _execute(self, envelope: Envelope, context: Context) -> HttpResponse:
        if (result := execute(self.graphql_schema, envelope, context)) is None:  # type: ignore[arg-type]
            raise Refusal(Code.INVALID, "Subscriptions run over WebSocket, at this same path.", "query")
        errors = {"errors": [error.formatted for error in result.errors]} if result.errors else {}
        response = json_response(msgspec.json.encode({"data": result.data} | errors))
        for error in result.errors or ():
            if seconds := (error.extensions or {}).get("retryAfter"):
                response["Retry-After"] = seconds
        return response

    def handle_exception(self, exc: Exception) -> Any:
        if refusal := refusal_for(exc):
            return HttpResponse(refused_body(refusal), status=refusal.code.status, headers=refused_headers(refusal))
        raise exc


def refused_body(refusal: Refusal) -> bytes:
    """For a request refused before any field ran. It carries the code where both kinds of client look for it."""
    error = describe(GraphQLError(refusal.detail, original_error=refusal))
    return msgspec.json.encode({"errors": [error.formatted]} | msgspec.to_builtins(refusal.problem()))


def refused_headers(refusal: Refusal) -> dict[str, str]:
    return refusal.headers() | {"Content-Type": "application/json"}


@cache
def max_envelope_bytes() -> int:
    return max(_room_by_field().values(), default=MAX_BODY_BYTES)


@cache
def _room_by_field() -> dict[bytes, int]:
    """The fields that take a file, with room for it in Base64."""
    return {
        to_camel_case(each.name).encode(): each.max_body_bytes * 4 // 3 + MAX_BODY_BYTES
        for each in all_operations()
        if each.max_body_bytes > MAX_BODY_BYTES
    }


def _read_envelope(request: Request) -> bytes:
    body = read_body(request, max_envelope_bytes())
    if len(body) > MAX_BODY_BYTES:
        room = max((most for field, most in _room_by_field().items() if field in body), default=MAX_BODY_BYTES)
        if len(body) > room:
            raise too_large(room)
        # A file is one long string. Anything else so large would only be slow to check.
        if body.count(b",") > MAX_BODY_BYTES // 8:
            raise too_large(MAX_BODY_BYTES)
    return body
