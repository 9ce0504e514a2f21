"""The front page and the reference client. Both are static, and get their data from the public API."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.views.decorators.http import require_safe

# Trusted Types make the browser refuse `innerHTML` and its kin, so no player's text can become markup.
_CSP = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; worker-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return _page(request, "web/home.html")


@require_safe
def play(request: HttpRequest) -> HttpResponse:
    return _page(request, "web/play.html")


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    """Lets a browser install /play on a home screen."""
    icons = [
        {"src": static(f"web/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    names = dict.fromkeys(("name", "short_name"), settings.SERVICE_NAME)
    colours = dict.fromkeys(("background_color", "theme_color"), "#0b2019")
    places = {"id": "/play", "start_url": "/play", "scope": "/"}
    content = names | colours | places | {"display": "standalone", "icons": icons}
    return JsonResponse(content, content_type="application/manifest+json")


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """Not a static file, because a service worker controls only the pages below its own directory."""
    return render(request, "web/service-worker.js", content_type="text/javascript")


def _page(request: HttpRequest, template: str) -> HttpResponse:
    response = render(request, template)
    response["Content-Security-Policy"] = _CSP
    return response
