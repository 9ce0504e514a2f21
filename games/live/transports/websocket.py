"""GraphQL over WebSocket. Strawberry speaks the protocol; this adds who is calling, limits and threads."""

import asyncio
import re
from collections.abc import AsyncGenerator, Mapping
from contextlib import ExitStack, aclosing, suppress
from datetime import timedelta
from functools import partial
from typing import Any

import msgspec
import strawberry
from django.utils.translation import gettext
from graphql import GraphQLError
from msgspec import Struct
from starlette.datastructures import Headers
from strawberry.http.exceptions import WebSocketDisconnected
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.subscriptions.protocols.graphql_transport_ws.handlers import BaseGraphQLTransportWSHandler
from strawberry.types.execution import ExecutionResult, PreExecutionError

from accounts.authentication import authenticate
from games.live.fanout.followers import Follower
from games.live.fanout.hub import get_hub
from games.live.transports.http import CLOSE_TIMEOUT_SECONDS
from games.live.transports.subscriptions import SubscriptionContext
from whist_service.kernel import limits, pools, work
from whist_service.kernel.addresses import client_address
from whist_service.kernel.api.connection import Connection
from whist_service.kernel.api.graphql_fields import Context
from whist_service.kernel.api.graphql_guard import describe
from whist_service.kernel.api.graphql_requests import Envelope
from whist_service.kernel.api.graphql_view import execute, pool_for
from whist_service.kernel.api.inputs import MAX_BODY_BYTES, read_json, too_large, validate
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.languages import accepted_language, in_language

MAX_OPERATIONS = 50
INIT_TIMEOUT_SECONDS = 10
_MAX_REASON_LENGTH = 120
_TRY_AGAIN_LATER, _BAD_REQUEST, _FORBIDDEN, _WRONG_PROTOCOL = 1013, 4400, 4403, 4406
_ONLY_SUBSCRIBES = re.compile(r"\s*subscription\b(?!.*\b(query|mutation)\b)", re.DOTALL)


class _Frame(Struct):
    type: str
    id: str | None = None
    payload: dict[str, Any] | None = None


async def serve(schema: strawberry.Schema, connection: Connection) -> None:
    await Socket(schema, connection).serve()


class Socket:
    """One WebSocket. To strawberry's protocol handler it is the view, the transport and the schema."""

    def __init__(self, schema: strawberry.Schema, connection: Connection) -> None:
        scope = connection.scope
        self._schema, self._receive, self._send = schema, connection.receive, connection.send
        self._protocols = scope["subprotocols"]
        peer = str(scope["client"][0]) if scope.get("client") else ""
        self._address = client_address(peer, ",".join(Headers(scope=scope).getlist("x-forwarded-for")))
        self._language = accepted_language(",".join(Headers(scope=scope).getlist("accept-language")))
        self._authorization = ""
        self._follower = Follower(Caller())
        self._is_closed = False

    async def serve(self) -> None:
        await self._receive()
        if GRAPHQL_TRANSPORT_WS_PROTOCOL not in self._protocols:
            await self._send({"type": "websocket.accept"})
            await self.close(_WRONG_PROTOCOL, f"Ask for the subprotocol {GRAPHQL_TRANSPORT_WS_PROTOCOL}.")
            return
        await self._send({"type": "websocket.accept", "subprotocol": GRAPHQL_TRANSPORT_WS_PROTOCOL})
        me: Any = self
        init_timeout = timedelta(seconds=INIT_TIMEOUT_SECONDS)
        # Strawberry's own limit, whose error has no code, stops a caller who sends without ever reading.
        handler: Any = BaseGraphQLTransportWSHandler(me, me, {}, None, me, init_timeout, 2 * MAX_OPERATIONS)
        self._operations = handler.operations
        closing = asyncio.create_task(self._close_at_end())
        try:
            with suppress(TimeoutError):
                async with self._follower.timeout_after_end(CLOSE_TIMEOUT_SECONDS):
                    await handler.handle()
        finally:
            closing.cancel()
            self._follower.close()

    async def _close_at_end(self) -> None:
        try:
            await self._follower.wait()
        except Refusal as refusal:
            await self._refuse(refusal)

    async def on_ws_connect(self, context: dict[str, Any]) -> Any:
        parameters = {name.lower(): value for name, value in context["connection_params"].items()}
        # A browser can't set the headers of a handshake.
        if isinstance(languages := parameters.get("accept-language"), str):
            self._language = accepted_language(languages)
        given = parameters.get("authorization")
        try:
            if not isinstance(given, str) or not given.strip():
                raise Refusal(Code.UNAUTHENTICATED, "Send `authorization: Bearer TOKEN` in connection_init.")
            self._authorization = given if " " in given.strip() else f"Bearer {given}"
            self._follower.caller = await pools.live.run(in_language, self._language, self._authenticate)
            get_hub().add(self._follower)
        except Refusal as refusal:
            await self._refuse(refusal)
            raise WebSocketDisconnected from None
        return strawberry.UNSET

    async def iter_json(self) -> AsyncGenerator[object, None]:
        while not self._is_closed and (message := await self._receive())["type"] == "websocket.receive":
            try:
                yield _read(message.get("bytes") or (message.get("text") or "").encode())
            except Refusal as refusal:
                await self.close(_BAD_REQUEST, f"{refusal.code}: {refusal.detail}")

    async def send_json(self, message: Mapping[str, object]) -> None:
        # A client resumes what was open when its socket closed. So a socket that is ending completes nothing first.
        if not self._is_closed and self._follower.ended is None:
            with suppress(OSError, RuntimeError):  # The reader has just left, as `iter_json` is about to learn.
                await self._send({"type": "websocket.send", "text": msgspec.json.encode(message).decode()})

    async def close(self, code: int, reason: str) -> None:
        if not self._is_closed:
            self._is_closed = True
            reason = reason.encode()[:_MAX_REASON_LENGTH].decode(errors="ignore")
            with suppress(OSError, RuntimeError):
                await self._send({"type": "websocket.close", "code": code, "reason": reason})

    async def _refuse(self, refusal: Refusal) -> None:
        is_transient = refusal.code in (Code.UNAVAILABLE, Code.RATE_LIMITED)
        await self.close(_TRY_AGAIN_LATER if is_transient else _FORBIDDEN, f"{refusal.code}: {refusal.detail}")

    async def stream(
        self, query: str, variable_values: Any, operation_name: str | None, **_: Any
    ) -> AsyncGenerator[Any, None]:
        return self._results(Envelope(query, variable_values, operation_name))

    async def _results(self, request: Envelope) -> AsyncGenerator[Any, None]:
        work.client.set(work.Client.of_header(self._authorization, self._follower.caller))
        try:
            if len(self._operations) > MAX_OPERATIONS:
                raise Refusal(Code.RATE_LIMITED, f"One socket may run {MAX_OPERATIONS} operations at once.")
            validate({"query": request.query, "variables": request.variables}, Envelope)
            size = len(msgspec.json.encode(request))
            pool = pools.live if _ONLY_SUBSCRIBES.match(request.query) else pool_for(request.query, size)
            answer = await pool.run(in_language, self._language, self._execute, request, size=size)
        except Refusal as refusal:
            answer = PreExecutionError(None, [describe(GraphQLError(refusal.detail, original_error=refusal))])
        if answer is not None:
            yield answer
            return
        with ExitStack() as streams:

            def track(stream: Follower) -> None:
                streams.callback(stream.close)
                stream.on_end.append(partial(self._drop_if_too_slow, stream))

            context = SubscriptionContext(self._follower.caller, track, self._language)
            results = await self._schema.subscribe(
                request.query, request.variables, context, None, request.operation_name
            )
            async with aclosing(results):
                async for result in results:
                    # A table is loaded once for all its readers, so an error in following it comes in English.
                    for error in result.errors or ():
                        error.message = in_language(self._language, gettext, error.message)
                    yield result

    def _drop_if_too_slow(self, stream: Follower) -> None:
        if stream.was_too_slow and stream.ended:
            self._follower.end(stream.ended)

    def _authenticate(self) -> Caller:
        return authenticate(self._authorization, self._address)

    def _execute(self, request: Envelope) -> ExecutionResult | None:
        """Run a query or a mutation as POST /graphql would. Returns None for a subscription."""
        context = Context(self._authenticate())
        limits.check_empty_graphql_requests(context.caller)
        is_subscription = False
        try:
            if (result := execute(self._schema, request, context)) is None:
                is_subscription = True  # It is counted when its stream opens.
                return None
        finally:
            if not (context.called or is_subscription):
                limits.count_empty_graphql_request(context.caller)
        if result.errors and result.data is None and (error := result.errors[0]).path is None:
            # As a plain error: for a syntax error strawberry would close the socket, with all its subscriptions.
            return PreExecutionError(None, [GraphQLError(error.message, extensions=error.extensions)])
        return result


def _read(text: bytes) -> dict[str, Any]:
    """Decode a message and check its shape, which strawberry takes on trust."""
    if len(text) > MAX_BODY_BYTES:
        raise too_large(MAX_BODY_BYTES)
    try:
        frame = msgspec.convert(read_json(text), _Frame)
        if frame.type == "subscribe":
            msgspec.convert(frame.payload, Envelope)
    except msgspec.ValidationError as error:
        raise Refusal(Code.INVALID, f"{error}.") from None
    return {name: value for name, value in msgspec.structs.asdict(frame).items() if value is not None}
