"""The way in: finds a request's view in the URLconf, and runs Django in the thread pool that the view asks for."""

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpResponse
from django.urls import Resolver404, ResolverMatch, get_resolver
from django.utils.translation import gettext
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from whist_service.kernel import pools, work
from whist_service.kernel.addresses import client_address, network_of
from whist_service.kernel.api.connection import Connection
from whist_service.kernel.api.graphql_responses import error_response
from whist_service.kernel.api.problems import problem_response
from whist_service.kernel.api.rest import Route, is_api_path
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.languages import accepted_language, in_language
from whist_service.pages import plain_page
from whist_service.server import health, wsgi_bridge
from whist_service.server.handlers import ApiHandler
from whist_service.server.request_log import OPERATION
from whist_service.server.uploads import Uploads

_PAGE = Route("page", max_body_bytes=16 * 1024 * 1024, pool_for=lambda body: pools.pages)
_SESSION_COOKIE = f"{settings.SESSION_COOKIE_NAME}=".encode()
_WEBSOCKET = Route("stream", pool_for=lambda body: pools.live)


class Router:
    """The ASGI application behind every request, stream and WebSocket."""

    def __init__(self) -> None:
        self._urls = get_resolver()
        self._urls.reverse_dict  # noqa: B018 - builds the routes now, not during the first request
        self._api, self._pages = ApiHandler(), WSGIHandler()
        self._uploads = Uploads()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection, path = Connection(scope, receive, send), scope["path"]
        try:
            match = self._resolve(path) if is_api_path(path) else None
            if connection.is_websocket and not _takes_websockets(match):
                await send({"type": "websocket.close"})
            elif is_api_path(path):
                route = _WEBSOCKET if connection.is_websocket else _route_of(match, scope["method"])
                await self._serve(connection, route, self._api, match)
            elif path in health.PATHS:
                scope[OPERATION] = "health"
                await health.respond(connection)
            else:
                await self._serve(connection, _PAGE, self._pages, None)
        except Refusal as refusal:
            error = _error(refusal, path, Headers(scope=scope))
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
        if (body := await self._uploads.read(connection, route.max_body_bytes)) is None:
            return
        if is_get := scope.get("method") in ("GET", "HEAD"):
            body = b""  # No view reads it, and the queue for streams is too long to hold bodies.
        work.client.set(_client_of(scope))
        if (pool := route.pool_for(scope["query_string"] if is_get else body)) is pools.moves:
            work.note_moving()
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


def _client_of(scope: Scope) -> work.Client:
    headers = dict(scope["headers"])
    if token := headers.get(b"authorization"):
        return work.Client.of_header(token.decode("latin-1"))
    peer = str(scope["client"][0]) if scope.get("client") else ""
    network = network_of(client_address(peer, ",".join(Headers(scope=scope).getlist("x-forwarded-for"))))
    # The organiser's laptop shares its address with every phone in the hall.
    return work.Client(network + " signed in" if _SESSION_COOKIE in headers.get(b"cookie", b"") else network)


def _error(refusal: Refusal, path: str, headers: Headers) -> HttpResponse:
    """The answer to a request that Django has not seen."""
    refusal.detail = in_language(accepted_language(headers.get("accept-language", "")), gettext, refusal.detail)
    accept = ",".join(headers.getlist("accept"))
    if path.startswith("/graphql"):
        return error_response(refusal, accept)
    return problem_response(refusal) if is_api_path(path) or "text/html" not in accept else plain_page(refusal)


def _takes_websockets(match: ResolverMatch | None) -> bool:
    return match is not None and (match.url_name == "graphql" or _route_of(match, "GET").label == _WEBSOCKET.label)


def _route_of(match: ResolverMatch | None, method: str) -> Route:
    get_route = getattr(getattr(match and match.func, "view_class", None), "get_route", None)
    return get_route(method) if get_route else Route()
