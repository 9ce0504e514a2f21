"""The API's reference pages, and Django's handlers for 400, 404, 500 and a failed CSRF check."""

import sys
from functools import cache

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.pages.layout import render_page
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
    return _error_page(request, 400, _("Bad request"), _("The service could not read this request."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api_path(request.path) or "text/html" not in request.headers.get("Accept", ""):
        detail = "There is no such route. The API is under /api/v1, and /api/v1/docs lists its routes."
        return problem_response(Refusal(Code.NOT_FOUND, detail))
    text = _("There is nothing at this address. Check that the link is whole, or ask for a new one.")
    return _error_page(request, 404, _("Page not found"), text)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = _("Nothing was saved. Go back, reload the page and try again. Your browser must allow cookies.")
    return _error_page(request, 403, _("This form has expired"), text)


def server_error(request: HttpRequest) -> HttpResponse:
    if (error := sys.exception()) and (outage := refusal_for(error)):
        return problem_response(outage) if is_api_path(request.path) else plain_page(outage)
    if is_api_path(request.path):
        return problem_response(internal_error())
    return _error_page(request, 500, _("Something went wrong"), internal_error().detail)


def _error_page(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    return render_page(request, "error", title, status=status, text=text)


def plain_page(outage: Refusal) -> HttpResponse:
    """An error for a browser that needs neither the database nor a template."""
    headers = outage.headers() | {"Content-Type": "text/plain; charset=utf-8"}
    return HttpResponse(outage.detail, status=outage.code.status, headers=headers)


@cache
def _openapi_json() -> bytes:
    return msgspec.json.encode(openapi.document())
