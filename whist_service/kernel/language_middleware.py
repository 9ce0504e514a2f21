"""Middleware that makes the reader's language the active one, for one request only."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils import translation
from django.utils.cache import patch_vary_headers

from whist_service.kernel.languages import accepted_language, active_language, page_language

View = Callable[[HttpRequest], HttpResponseBase]


def for_pages(get_response: View) -> View:
    """Like Django's `LocaleMiddleware`, which would give English to a browser that asks for `no` or `nn`."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        language = page_language(request, accepted_language(request.META.get("HTTP_ACCEPT_LANGUAGE", "")))
        request.LANGUAGE_CODE = language
        with translation.override(language):
            response = get_response(request)
            response.setdefault("Content-Language", active_language())  # A view may have chosen another.
        patch_vary_headers(response, ("Accept-Language", "Cookie"))
        return response

    return respond


def for_api(get_response: View) -> View:
    """Follows `Accept-Language` alone, since the API reads no cookie."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        if header := request.META.get("HTTP_ACCEPT_LANGUAGE"):
            with translation.override(accepted_language(header)):
                response = get_response(request)
        else:
            response = get_response(request)
        if request.method in ("GET", "HEAD"):  # No cache keeps the answer to another method.
            patch_vary_headers(response, ("Accept-Language",))
        return response

    return respond
