"""Django's request handler for the API. Pages use Django's own `WSGIHandler`."""

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpRequest
from django.urls import ResolverMatch

RESOLVED = "whist.resolved"
"""The key in `request.META` for the path that the router has resolved, and its match."""


class ApiHandler(WSGIHandler):
    """Runs `API_MIDDLEWARE` in place of `MIDDLEWARE`, and reuses the router's match."""

    def load_middleware(self, is_async: bool = False) -> None:
        # Django reads only the one setting. This runs at start-up, before there is another thread to see the swap.
        for_pages, settings.MIDDLEWARE = settings.MIDDLEWARE, settings.API_MIDDLEWARE
        try:
            super().load_middleware(is_async)
        finally:
            settings.MIDDLEWARE = for_pages

    def resolve_request(self, request: HttpRequest) -> ResolverMatch:
        path, match = request.META.get(RESOLVED, (None, None))
        if match is None or path != request.path_info or hasattr(request, "urlconf"):  # Middleware may set either.
            return super().resolve_request(request)
        request.resolver_match = match
        return match  # type: ignore[no-any-return]
