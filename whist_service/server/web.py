"""Runs the web server, for `serve` and `runserver`."""

import os
import shlex
import sys

import uvicorn
from django.conf import settings
from django.core.management.base import OutputWrapper

from whist_service.kernel import hall_address
from whist_service.server import database, startup


def serve(host: str, port: int, *, workers: int, stdout: OutputWrapper) -> None:
    stdout.write(_greeting(settings.PUBLIC_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"))
    stdout.flush()
    hall_address.note_listening_on(host)
    startup.raise_open_file_limit()
    uvicorn.run(
        "whist_service.asgi:create",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=10,
        timeout_lame_duck=settings.STOP_DELAY_SECONDS,
        timeout_worker_healthcheck=20,  # A process that dies during a check is replaced only after this.
        ws_max_size=512 * 1024,
        ws_per_message_deflate=False,
    )


def _greeting(url: str) -> str:
    data_dir = os.environ.get("WHIST_DATA_DIR")
    program = ["python", sys.argv[0]] if sys.argv[0].endswith(".py") else sys.argv[:1]
    whist = (f"WHIST_DATA_DIR={shlex.quote(data_dir)} " if data_dir else "") + shlex.join(program)
    mode = "with Redis, so it needs a worker and a scheduler" if settings.REDIS_URL else "embedded"
    return (
        f"Whist Service, {mode}. Ctrl-C stops it.\n"
        f"  Play      {url}/play\n"
        f"  API docs  {url}/api/v1/docs\n"
        f"  GraphQL   {url}/graphql\n"
        f"  Admin     {url}/admin/\n"
        f"  Database  {database.name()}\n"
        f"For an admin login, run: {whist} createsuperuser"
    )
