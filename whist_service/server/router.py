"""The way in: finds a request's view in the URLconf, and runs Django in the thread pool that the view asks for."""

from django.core.handlers.wsgi import WSGIHandler
from django.urls import Resolver404, ResolverMatch, get_resolver
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from whist_service.kernel import pools
from whist_service.kernel.api.connection import Connection
from whist_service.kernel.api.graphql_responses import error_response
from whist_service.kernel.api.problems import problem_response
from whist_service.kernel.api.rest import Route, is_api_path
from whist_service.kernel.errors import Code, Refusal
from whist_service.server import health, wsgi_bridge
from whist_service.server.handlers import ApiHandler
from whist_service.server.request_log import OPERATION

_PAGE = Route("page", max_body_bytes=16 * 1024 * 1024, pool_for=lambda body: pools.pages)
_WEBSOCKET = Route("stream", pool_for=lambda body: pools.live)


class Router:
    """The ASGI application behind every request, stream and WebSocket."""

    def __init__(self) -> None:
        self._urls = get_resolver()
        self._urls.reverse_dict  # noqa: B018 - builds the routes now, not during the first request
        self._api, self._pages = ApiHandler(), WSGIHandler()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection, path = Connection(scope, receive, send), scope["path"]
        try:
            match = self._resolve(path) if is_api_path(path) else None
            if connection.is_websocket and not (match and match.url_name == "graphql"):
                await send({"type": "websocket.close"})
            elif is_api_path(path):
                await self._serve(connection, _route_of(connection, match), self._api, match)
            elif path in health.PATHS:
                scope[OPERATION] = "health"
                await health.respond(connection)
            else:
                await self._serve(connection, _PAGE, self._pages, None)
        except Refusal as refusal:
            accept = ",".join(Headers(scope=scope).getlist("accept"))
            error = error_response(refusal, accept) if path.startswith("/graphql") else problem_response(refusal)
            connection.headers = list((dict(connection.headers) | dict(error.items())).items())
            await connection.respond(error.status_code, error.content)

    def _resolve(self, path: str) -> ResolverMatch | None:
        try:
            return self._urls.resolve(path)
        except Resolver404:
            return None

    async def _serve(
        self, connection: Connection, route: Route, django: WSGIHandler, match: ResolverMatch | None
    ) -> None:
        scope = connection.scope
        scope[OPERATION] = route.label
        if route is _PAGE and ("\0" in scope["path"] or b"%00" in scope["query_string"]):
            raise Refusal(Code.INVALID, "An address may not hold a NUL.")  # The admin would pass it on to PostgreSQL.
        if (body := await connection.read_body(route.max_body_bytes)) is None:
            return
        if is_get := scope.get("method") in ("GET", "HEAD"):
            body = b""  # No view reads it, and the queue for streams is too long to hold bodies.
        pool = route.pool_for(scope["query_string"] if is_get else body)
        reply = await pool.run(wsgi_bridge.call, django, scope, body, match, size=len(body))
        if reply.keep_open is None:
            connection.headers = reply.headers
            await connection.respond(reply.status, reply.body)
            return
        scope[OPERATION] = "stream"
        connection.headers = [header for header in reply.headers if header[0].lower() != "content-length"]
        if scope.get("method") == "HEAD":
            await connection.start(reply.status)
            await connection.write(b"", more=False)
        else:
            await reply.keep_open.finish(connection)


def _route_of(connection: Connection, match: ResolverMatch | None) -> Route:
    if connection.is_websocket:
        return _WEBSOCKET
    get_route = getattr(getattr(match and match.func, "view_class", None), "get_route", None)
    return get_route(connection.scope["method"]) if get_route else Route()
