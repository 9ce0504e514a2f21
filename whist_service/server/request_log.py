"""ASGI middleware that gives each request an id, counts it, and logs it."""

import logging
import random
import re
import time
from collections.abc import Awaitable
from functools import cache

from prometheus_client import Counter, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whist_service.kernel import metrics
from whist_service.server.log_lines import context

log = logging.getLogger("whist_service.requests")

OPERATION = "whist.operation"
"""The key in the ASGI scope under which the router names a request, for its metrics and its log line."""
_HEADER = b"x-request-id"
_ACCEPTABLE_ID = re.compile(rb"[A-Za-z0-9._=-]{1,128}")
_TABLE_ID = re.compile(r"/api/v1/tables/(\w{1,64})")


class RequestLog:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, request_id = time.perf_counter(), _id_of(scope)
        context.set({"request_id": request_id.decode()})

        def send_and_record(message: Message) -> Awaitable[None]:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (_HEADER, request_id)]
                _record(scope, message["status"], time.perf_counter() - began)
            return send(message)

        await self._app(scope, receive, send_and_record)


def _id_of(scope: Scope) -> bytes:
    for name, value in scope["headers"]:
        if name == _HEADER and _ACCEPTABLE_ID.fullmatch(value):
            return bytes(value)
    return b"%024x" % random.getrandbits(96)  # It is no secret, and `os.urandom` would give up the GIL.


def _record(scope: Scope, status: int, seconds: float) -> None:
    operation = scope.get(OPERATION, "other")
    count, durations = _series(operation, status)
    count.inc()
    durations.observe(seconds)
    if log.isEnabledFor(logging.INFO) and not (operation == "health" and status == 200):
        # Never the path or the query, where an invite code, a ticket or an emailed secret may be.
        fields = {"operation": operation, "status": status, "ms": round(seconds * 1000, 1)}
        table = _TABLE_ID.match(scope["path"])
        log.info("%s %s", scope["method"], operation, extra={"fields": fields | ({"table": table[1]} if table else {})})


@cache
def _series(operation: str, status: int) -> tuple[Counter, Histogram]:
    return metrics.requests.labels(operation, status), metrics.request_seconds.labels(operation)
