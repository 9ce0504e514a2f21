"""Fails any test that gets an error which the OpenAPI document does not list for that route."""

from django.apps import apps
from django.urls import Resolver404, resolve

# The document's introduction names these once, for all routes.
_ANYWHERE = ("method_not_allowed", "too_large", "internal")


def check_error_is_listed(response):
    """An event hook of httpx. It does nothing for a script that uses the tests' client without Django."""
    if response.headers.get("Content-Type") == "application/problem+json" and apps.ready and response.read():
        require_listed(response.request.method, response.request.url.path, response.json()["code"])


def require_listed(method, path, code):
    try:
        view = getattr(resolve(path).func, "cls", None)
    except Resolver404:
        return
    if hasattr(view, "operation_for") and (operation := view.operation_for(method)):
        is_listed = code in (*operation.error_codes, *_ANYWHERE)
        assert is_listed, f"{operation.name} gave `{code}`. Add that to `errors=` in its @operation."
