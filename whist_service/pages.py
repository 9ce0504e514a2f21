"""The API's reference pages, and Django's handlers for 400, 404 and 500."""

import sys
from functools import cache

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views import defaults
from django.views.decorators.http import require_safe

from whist_service.kernel.api import openapi
from whist_service.kernel.api.problems import problem_response
from whist_service.kernel.api.rest import is_api_path
from whist_service.kernel.errors import Code, Refusal, internal_error, refusal_for


@require_safe
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "whist_service/api_docs.html")


@require_safe
def api_schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_openapi_json(), "application/json")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api_path(request.path):
        return problem_response(Refusal(Code.INVALID, f"The request is malformed: {type(exception).__name__}."))
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api_path(request.path) or "text/html" not in request.headers.get("Accept", ""):
        detail = "There is no such route. The API is under /api/v1, and /api/v1/docs lists its routes."
        return problem_response(Refusal(Code.NOT_FOUND, detail))
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if (error := sys.exception()) and (outage := refusal_for(error)):
        return problem_response(outage) if is_api_path(request.path) else _unavailable_page(outage)
    return problem_response(internal_error()) if is_api_path(request.path) else defaults.server_error(request)


def _unavailable_page(outage: Refusal) -> HttpResponse:
    headers = outage.headers() | {"Content-Type": "text/plain; charset=utf-8"}
    return HttpResponse(outage.detail, status=outage.code.status, headers=headers)


@cache
def _openapi_json() -> bytes:
    return msgspec.json.encode(openapi.document())
