"""The decorator and the renderer that all account pages use."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from accounts.api.inputs import PASSWORD_COST
from accounts.views import view_service
from whist_service.kernel import limits
from whist_service.kernel.addresses import address_of
from whist_service.kernel.callers import Caller

_CSP = "default-src 'none'; style-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"


def page(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Decorates a view so that it is throttled like the API, and never cached."""

    @wraps(view)
    def counted(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        caller, writes = Caller(request.user.pk or "", address=address_of(request.META)), request.method == "POST"
        limits.count_request(caller, PASSWORD_COST if writes else 1, writes=writes)
        return view(request, *args, **kwargs)

    return never_cache(counted)


def render_page(request: HttpRequest, template: str, title: str, *, status: int = 200, **context: Any) -> HttpResponse:
    context |= {"title": title, "service": view_service()}
    response = render(request, f"accounts/{template}.html", context, status=status)
    response["Content-Security-Policy"] = _CSP
    return response
