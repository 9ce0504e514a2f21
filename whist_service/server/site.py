"""All that Django answers, as one ASGI application."""

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import get_resolver
from starlette.types import Receive, Scope, Send

from whist_service.kernel.api.answers import Answer, refuse, send_answer
from whist_service.kernel.api.rest import is_api_path
from whist_service.kernel.errors import Code, Refusal
from whist_service.server import bridge, health
from whist_service.server.handlers import ApiHandler
from whist_service.server.observing import OPERATION
from whist_service.server.sorting import Sorter
from whist_service.server.threads import Threads

MAX_FORM_BYTES = 16 * 1024 * 1024


class Site:
    """Pages and slow operations have threads of their own, so that no report or password holds up a move."""

    def __init__(self) -> None:
        get_resolver().reverse_dict  # noqa: B018 - builds the routes now, not during the first request
        self._sorter, self._probes = Sorter(), health.Probes()
        self._api_handler, self._page_handler = ApiHandler(), WSGIHandler()
        self._quick = Threads("api", settings.WEB_THREADS, patience=5, overtime=5)
        self._slow = Threads("slow", 2, patience=30, overtime=30)
        self._pages = Threads("pages", 3, patience=30)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return
        path = scope["path"]
        handle = self._api if is_api_path(path) else self._probe if path in health.PATHS else self._page
        try:
            answer = await handle(scope, receive)
        except Refusal as refusal:
            answer = refuse(refusal, path)
        if answer:
            await send_answer(send, answer)

    async def _api(self, scope: Scope, receive: Receive) -> Answer | None:
        kind = self._sorter.kind_of(scope["method"], scope["path"])
        scope[OPERATION] = kind.name
        if (body := await bridge.read_body(receive, kind.max_body_bytes)) is None:
            return None
        threads = self._slow if self._sorter.is_slow(kind, body) else self._quick
        return await threads.run(bridge.answer, self._api_handler, scope, body, size=len(body))

    async def _page(self, scope: Scope, receive: Receive) -> Answer | None:
        scope[OPERATION] = "page"
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:  # The admin would pass it on to PostgreSQL.
            raise Refusal(Code.INVALID, "An address may not hold a NUL.")
        if (body := await bridge.read_body(receive, MAX_FORM_BYTES)) is None:
            return None
        return await self._pages.run(bridge.answer, self._page_handler, scope, body, size=len(body))

    async def _probe(self, scope: Scope, receive: Receive) -> Answer:
        scope[OPERATION] = "health"
        return await self._probes.answer(scope["path"])
