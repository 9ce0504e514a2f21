"""Requests and streams that survive a bad network."""

import logging
import threading
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from copy import deepcopy
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any, Self
from uuid import uuid4

import httpx

from whist_client import errors, sse
from whist_client.clock import ServerClock
from whist_client.errors import WhistError
from whist_client.pacing import Throttle, backoff
from whist_client.views import View

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 8.0
"""Short enough to send a move again within its clock."""
RETRY_SECONDS = 90.0
"""Long enough to outlast a rate limit's minute."""
SILENCE_SECONDS = 35.0
"""A stream that misses two heartbeats is dead."""
_NOT_CONNECTED = (httpx.ConnectError, httpx.ConnectTimeout, httpx.UnsupportedProtocol)


class Client:
    """One player's connection to a service. Threads may share it.

    `token` is a session token or an API key. `requests_per_minute` is the service's limit for one user, which the
    client stays under. None means that there is no limit.
    """

    def __init__(self, url: str, token: str | None = None, *, requests_per_minute: int | None = 1800) -> None:
        self.url, self.token = url.rstrip("/").removesuffix("/api/v1"), token
        self._http = httpx.Client(limits=httpx.Limits(max_connections=None, max_keepalive_connections=None))
        self._reads = None if requests_per_minute is None else Throttle(requests_per_minute)
        self._writes = None if requests_per_minute is None else Throttle(requests_per_minute)
        self._clock = ServerClock()
        self._has_connected = False
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed.set()
        self._http.close()

    def guest(self, name: str | None = None) -> dict[str, Any]:
        """Become a new guest, and return that user. Only `token` can bring the guest back, so save it."""
        return self._sign_in("/auth/guest", {"name": name} if name else {})

    def login(self, username: str, password: str) -> dict[str, Any]:
        """Log in, and return the user."""
        return self._sign_in("/auth/login", {"username": username, "password": password})

    def request(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        params: Mapping[str, Any] | None = None,
        retry: bool = True,
    ) -> Any:
        """Call a route under /api/v1. Returns its JSON, a file's bytes, or None. A `bytes` body is sent as it is."""
        method = method.upper()
        headers = {"Idempotency-Key": str(uuid4())} if retry and method == "POST" else {}
        return self._send(self._build(method, path, body, params, headers), RETRY_SECONDS if retry else 0)

    def items(self, path: str, *, params: Mapping[str, Any] | None = None, retry: bool = True) -> Iterator[Any]:
        """Yield every item of a list that comes in pages."""
        query = {"limit": 100, **(params or {})}
        while True:
            page = self.request("GET", path, params=query, retry=retry)
            yield from page["items"]
            if not page.get("next_cursor"):
                return
            query["cursor"] = page["next_cursor"]

    def move(self, view: View, move: str) -> View | None:
        """Take the turn that this view shows, with a card or a bid. Returns the new view, or None if it is too late."""
        if (turn := view["turn"]) is None:
            return None
        # The turn's number makes a retry harmless, so this needs no Idempotency-Key.
        body = {"type": turn["kind"], "bid" if turn["kind"] == "bid" else "card": move, "turn": turn["number"]}
        try:
            after: View = self._send(self._build("POST", f"/tables/{view['id']}/actions", body), RETRY_SECONDS)
        except WhistError as error:
            if error.code == "stale_turn":
                return None
            raise
        return after

    def seconds_left(self, view: View) -> float | None:
        """The time left for the turn that this view shows, by the server's clock. None where no clock runs."""
        deadline = view["turn"] and view["turn"]["deadline"]
        return self._clock.seconds_until(datetime.fromisoformat(deadline)) if deadline else None

    def follow(self, table_id: str) -> Generator[View, None, None]:
        """Yield a table's view now and after every change. The last one shows the end of the game."""
        last = None
        with closing(self.stream(f"/tables/{table_id}/stream", params={"views": True})) as messages:
            for name, view in messages:
                if name == "snapshot" and view != last:
                    last, is_over = deepcopy(view), view["end_reason"] is not None
                    yield view
                    if is_over:
                        return

    def stream(self, path: str, *, params: Mapping[str, Any] | None = None) -> Generator[tuple[str, Any], None, None]:
        """Yield a stream's messages as `(name, data)`. It reconnects for as long as it takes, and repeats no event."""
        headers: dict[str, str] = {}
        pauses = backoff()
        while True:
            request = self._build("GET", path, None, params, headers, SILENCE_SECONDS)
            try:
                with self._open(request) as response:
                    if not response.headers.get("Content-Type", "").startswith("text/event-stream"):
                        raise WhistError("bad_response", f"{request.url} is not a stream.", None, response.status_code)
                    for name, data in sse.parse(response.iter_bytes()):
                        if name == "closed":
                            raise errors.from_problem(data)
                        if name == "event":
                            headers["Last-Event-ID"] = str(data["seq"])
                        elif isinstance(data, dict) and "server_time" in data:
                            self._clock.learn(datetime.fromisoformat(data["server_time"]))
                        pauses = backoff()
                        yield name, data
                raise WhistError("unreachable", "The stream ended.")
            except WhistError as error:
                self._wait_to_retry(request, error, pauses, give_up_at=float("inf"))

    def _sign_in(self, path: str, body: object) -> dict[str, Any]:
        self.token = None  # An expired one would have the request refused.
        answer = self.request("POST", path, body)
        self.token = answer["token"]
        return dict(answer["user"])

    def _build(
        self,
        method: str,
        path: str,
        body: object,
        params: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> httpx.Request:
        given = {name: value for name, value in (params or {}).items() if value is not None}
        url = httpx.URL(f"{self.url}/api/v1/{path.lstrip('/')}").copy_merge_params(given)
        authorization = {"Authorization": f"Bearer {self.token.strip()}"} if self.token else {}
        content: dict[str, Any] = {"content" if isinstance(body, bytes) else "json": body}
        timeout = timeout or TIMEOUT_SECONDS + float(url.params.get("wait", 0))  # A long-poll is silent for `wait`.
        return self._http.build_request(
            method, url, headers={**authorization, **(headers or {})}, timeout=timeout, **content
        )

    def _send(self, request: httpx.Request, retry_seconds: float) -> Any:
        give_up_at, pauses = time.monotonic() + retry_seconds, backoff()
        while True:
            try:
                with self._open(request) as response:
                    content = response.read()
            except WhistError as error:
                self._wait_to_retry(request, error, pauses, give_up_at)
                if isinstance(error.__cause__, httpx.TimeoutException):  # The request may just be a slow one.
                    timeouts = request.extensions["timeout"]
                    request.extensions["timeout"] = {phase: 2 * seconds for phase, seconds in timeouts.items()}
            else:
                is_json = "json" in response.headers.get("Content-Type", "")
                return response.json() if content and is_json else content or None

    @contextmanager
    def _open(self, request: httpx.Request) -> Iterator[httpx.Response]:
        """Make one attempt. Whatever goes wrong with it, or with reading its response, is a `WhistError`."""
        throttle = self._reads if request.method == "GET" else self._writes
        if self._closed.wait(throttle.reserve(time.monotonic()) if throttle else 0):
            raise WhistError("client_closed", "This client has been closed.")
        try:
            with closing(self._http.send(request, stream=True)) as response:
                self._has_connected = True
                with suppress(ValueError):
                    self._clock.learn(parsedate_to_datetime(response.headers.get("Date", "")))
                if not response.is_success:
                    response.read()
                    raise errors.from_response(response)
                yield response
        except httpx.RequestError as error:
            raise WhistError("unreachable", f"No answer from {self.url}: {error!r}") from error

    def _wait_to_retry(
        self, request: httpx.Request, error: WhistError, pauses: Iterator[float], give_up_at: float
    ) -> None:
        """Wait until the request may be sent again, or raise its error."""
        pause = (error.retry_after or 0) + next(pauses)
        # A service that was never reached is most likely a wrong URL, which is better told at once.
        is_wrong_url = not self._has_connected and isinstance(error.__cause__, _NOT_CONNECTED)
        if is_wrong_url or not error.is_transient or time.monotonic() + pause > give_up_at:
            raise error
        log.info("%s %s is sent again in %.1f s, after %s", request.method, request.url.path, pause, error)
        self._closed.wait(pause)
