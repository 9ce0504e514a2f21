"""ASGI middleware that lets a page on any origin call the API. That is safe because the API reads no cookie."""

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

_OPEN_PATHS = ("/api/", "/graphql", "/.well-known/", "/oauth/token", "/oauth/revoke")
_PREFLIGHT_SECONDS = 7200


class Cors:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._across_origins = CORSMiddleware(
            app,
            allow_origins=["*"],
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["*"],
            max_age=_PREFLIGHT_SECONDS,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_asked = scope["path"].startswith(_OPEN_PATHS) and any(name == b"origin" for name, _ in scope["headers"])
        await (self._across_origins if is_asked else self._app)(scope, receive, send)
