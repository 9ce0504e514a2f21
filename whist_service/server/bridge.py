"""Between ASGI and Django's WSGI handler.

Django's own ASGI handler makes a thread and a connection for each request. Here the body is read and the answer is
written on the event loop, so a slow phone never holds a thread.
"""

import io
import sys
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from starlette.types import Receive, Scope

from whist_service.kernel.api.answers import Answer
from whist_service.kernel.api.inputs import too_large

# Refusing before a client has finished sending resets its connection, and it never reads why.
_MAX_BYTES_DISCARDED = 64 * 1024 * 1024


async def read_body(receive: Receive, max_bytes: int) -> bytes | None:
    """None where the client left before it had sent it all."""
    chunks, size = [], 0
    while size <= max_bytes + _MAX_BYTES_DISCARDED:
        message = await receive()
        if message["type"] == "http.disconnect":
            return None
        size += len(chunk := message.get("body", b""))
        if size <= max_bytes:
            chunks.append(chunk)
        if not message.get("more_body"):
            break
    if size > max_bytes:
        raise too_large(max_bytes)
    return b"".join(chunks)


def answer(handler: WSGIHandler, scope: Scope, body: bytes) -> Answer:
    """It blocks, so it runs in a thread."""
    started: list[Any] = []
    response = handler(_environ(scope, body), lambda *status_and_headers: started.extend(status_and_headers))  # type: ignore[arg-type]
    try:
        content = b"".join(response)
    finally:
        response.close()
    return Answer(int(started[0][:3]), started[1], content)


def _environ(scope: Scope, body: bytes) -> dict[str, Any]:
    host, port = scope.get("server") or ("localhost", 80)
    environ: dict[str, Any] = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0] if scope.get("client") else "",
        "wsgi.url_scheme": scope["scheme"],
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
