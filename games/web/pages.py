"""The front page and the reference client. Both are static, and get their data from the public API."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

# Trusted Types make the browser refuse `innerHTML` and its kin, so no player's text can become markup.
_CSP = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return _page(request, "web/home.html")


@require_safe
def play(request: HttpRequest) -> HttpResponse:
    return _page(request, "web/play.html")


def _page(request: HttpRequest, template: str) -> HttpResponse:
    response = render(request, template)
    response["Content-Security-Policy"] = _CSP
    return response
