"""Answers a GraphQL request over HTTP, in the media type that its `Accept` header asks for."""

import re
from typing import Any

import msgspec
from django.http import HttpResponse
from graphql import GraphQLError
from strawberry.types.execution import ExecutionResult

from whist_service.kernel.api.graphql_guard import describe
from whist_service.kernel.errors import Code, Refusal

_JSON = "application/json"
_GRAPHQL_RESPONSE = "application/graphql-response+json"
_QUALITY = re.compile(r";\s*q=([01](?:\.\d*)?)")


def result_response(result: ExecutionResult, accept: str) -> HttpResponse:
    """Answer with 200, unless no field ran and the caller takes the media type that has statuses for that."""
    media_type, status, errors = _media_type(accept), 200, result.errors or []
    body: dict[str, Any] = {"data": result.data} | ({"errors": [each.formatted for each in errors]} if errors else {})
    details = [each.extensions or {} for each in errors]
    if media_type == _GRAPHQL_RESPONSE and errors and result.data is None and errors[0].path is None:
        del body["data"]
        status = Code(details[0].get("code", Code.INVALID)).status
    wait = max((each.get("retryAfter", 0) for each in details), default=0)
    return _response(body, status, media_type, {"Retry-After": str(wait)} if wait else {})


def error_response(refusal: Refusal, accept: str) -> HttpResponse:
    """Answer a request that never reached the schema. As plain JSON, the body is a problem document too."""
    media_type = _media_type(accept)
    body = {"errors": [describe(GraphQLError(refusal.detail, original_error=refusal)).formatted]}
    if media_type == _JSON:
        body |= msgspec.to_builtins(refusal.problem())
    return _response(body, refusal.code.status, media_type, refusal.headers())


def _response(body: dict[str, Any], status: int, media_type: str, headers: dict[str, str]) -> HttpResponse:
    headers = headers | {"Content-Type": media_type, "Cache-Control": "no-store"}
    return HttpResponse(msgspec.json.encode(body), status=status, headers=headers)


def _media_type(accept: str) -> str:
    """The newer type if it is named, and ranks no lower than JSON. Apollo reads a 4xx's errors only in that type."""
    qualities = {}
    for each in accept.lower().split(","):
        quality = _QUALITY.search(each)
        qualities[each.partition(";")[0].strip()] = float(quality[1]) if quality else 1.0
    wanted = qualities.get(_GRAPHQL_RESPONSE, 0)
    return _GRAPHQL_RESPONSE if wanted and wanted >= qualities.get(_JSON, 0) else _JSON
