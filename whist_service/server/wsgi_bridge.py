"""Calls Django's WSGI handler for an ASGI request.

Django's own ASGI handler makes a thread and a database connection for each request. Here the threads are pooled, and
the event loop reads the body and writes the response, so a slow phone never holds a thread.
"""

import io
import sys
from typing import Any, NamedTuple

from django.core.handlers.wsgi import WSGIHandler
from django.urls import ResolverMatch
from starlette.types import Scope

from whist_service.kernel.api.connection import IS_WEBSOCKET, KeepOpen, KeepOpenResponse
from whist_service.server.handlers import RESOLVED


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    keep_open: KeepOpen[object] | None


def call(django: WSGIHandler, scope: Scope, body: bytes, match: ResolverMatch | None) -> Reply:
    """Run one request through the middleware and its view. This blocks, so call it in a thread pool."""
    started: list[Any] = []
    environ = _environ(scope, body) | {RESOLVED: (scope["path"], match), IS_WEBSOCKET: scope["type"] == "websocket"}
    response = django(environ, lambda *status_and_headers: started.extend(status_and_headers))  # type: ignore[arg-type]
    try:
        content = b"".join(response)
    finally:
        response.close()
    # Middleware may have turned the response into an error.
    keep_open = response.keep_open if isinstance(response, KeepOpenResponse) and response.status_code < 300 else None
    return Reply(response.status_code, started[1], content, keep_open)


def _environ(scope: Scope, body: bytes) -> dict[str, Any]:
    host, port = scope.get("server") or ("localhost", 80)
    environ: dict[str, Any] = {
        "REQUEST_METHOD": scope.get("method", "GET"),
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope.get('http_version', '1.1')}",
        "REMOTE_ADDR": scope["client"][0] if scope.get("client") else "",
        "wsgi.url_scheme": "https" if scope.get("scheme") in ("https", "wss") else "http",
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
    }
    for raw_name, raw_value in scope["headers"]:
        if b"_" in raw_name:  # It could pose as a header that a proxy sets.
            continue
        name, value = "HTTP_" + raw_name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1")
        environ[name] = f"{environ[name]}{'; ' if name == 'HTTP_COOKIE' else ','}{value}" if name in environ else value
    environ["CONTENT_TYPE"] = environ.pop("HTTP_CONTENT_TYPE", "")
    environ["CONTENT_LENGTH"] = str(len(body))
    return environ
