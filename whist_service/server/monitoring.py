"""Serves Prometheus metrics on a port of their own, so that no proxy in front of the API can make them public."""

import os
import socket
import tempfile
import threading
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler

from django.core.management import CommandError
from prometheus_client import REGISTRY, CollectorRegistry, make_wsgi_app, multiprocess
from prometheus_client.exposition import ThreadingWSGIServer

from whist_service.kernel.pubsub import redis_takes_writes
from whist_service.server.backlogs import Backlogs

_MAX_SILENCE_SECONDS = 5


class Heartbeat:
    """Tells whether the loop of a worker or a scheduler is running, which it does only while connected to Redis."""

    def __init__(self) -> None:
        self._last = float("-inf")

    def beat(self) -> None:
        self._last = time.monotonic()

    def is_recent(self) -> bool:
        return time.monotonic() - self._last < _MAX_SILENCE_SECONDS


heartbeat = Heartbeat()


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--metrics-port", type=int, help="serve /metrics on this port (default: none)")
    parser.add_argument("--metrics-host", default="127.0.0.1", help="its address (default: 127.0.0.1)")


@contextmanager
def for_web(options: dict[str, Any]) -> Iterator[None]:
    """Serve the metrics of `whist serve`. With several web processes, the parent adds up their counts."""
    with ExitStack() as stack:
        if options["metrics_port"] is not None:
            registry = stack.enter_context(_of_children()) if options["workers"] > 1 else REGISTRY
            registry.register(Backlogs())
            _listen(options, {"/metrics": make_wsgi_app(registry)})
        yield


def for_background(options: dict[str, Any]) -> None:
    if options["metrics_port"] is not None:
        _listen(options, {"/metrics": make_wsgi_app(), "/healthz": _health})


class _Children(multiprocess.MultiProcessCollector):
    def collect(self) -> Any:
        """Collect, after dropping the gauges of dead processes. Their counters stay in the totals."""
        for file in Path(os.environ["PROMETHEUS_MULTIPROC_DIR"]).glob("gauge_live*.db"):
            try:
                os.kill(int(file.stem.rpartition("_")[2]), 0)
            except OSError:
                file.unlink(missing_ok=True)
        return super().collect()  # type: ignore[no-untyped-call]


@contextmanager
def _of_children() -> Iterator[CollectorRegistry]:
    with tempfile.TemporaryDirectory(prefix="whist-metrics-") as directory:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = directory
        _Children(registry := CollectorRegistry(), directory)  # type: ignore[no-untyped-call]
        yield registry


def _health(environ: dict[str, Any], start_response: Any) -> list[bytes]:
    is_healthy = heartbeat.is_recent() and redis_takes_writes()
    start_response("200 OK" if is_healthy else "503 Service Unavailable", [("Content-Type", "text/plain")])
    return [b"ok\n" if is_healthy else b"Redis is out of reach, or takes no writes.\n"]


class _Quiet(WSGIRequestHandler):
    timeout = 10

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _listen(options: dict[str, Any], routes: dict[str, Callable[..., Any]]) -> None:
    host, port = options["metrics_host"], options["metrics_port"]

    def route(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        if app := routes.get(environ["PATH_INFO"].rstrip("/")):
            return app(environ, start_response)  # type: ignore[no-any-return]
        start_response("404 Not Found", [("Content-Type", "text/plain")])
        return [f"This port serves {' and '.join(routes)}.\n".encode()]

    class Server(ThreadingWSGIServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

    try:
        server = Server((host, port), _Quiet)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Can't serve metrics on {host}, port {port}: {error}") from None
    server.set_app(route)
    threading.Thread(target=server.serve_forever, name="metrics", daemon=True).start()
