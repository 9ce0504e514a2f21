"""Runs the web server, for `serve` and `runserver`."""

import sys
from urllib.parse import urlsplit

import uvicorn
from django.conf import settings
from django.core.management.base import OutputWrapper
from django.db import connection
from django.urls import reverse

from games.bots import compiled_cache
from whist_service.first_organiser import services as first_organiser
from whist_service.kernel import hall_address
from whist_service.server import database, startup


def serve(host: str, port: int, *, workers: int, stdout: OutputWrapper) -> None:
    stdout.write(_greeting(host, port))
    stdout.flush()
    hall_address.note_listening_on(host)
    startup.raise_open_file_limit()
    uvicorn.run(
        "whist_service.asgi:create",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        loop="whist_service.server.windows_loop:new_loop" if sys.platform == "win32" else "auto",
        http="whist_service.server.http_protocol:Protocol",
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


def _greeting(host: str, port: int) -> str:
    here = {hall_address.EVERY_ADDRESS: "127.0.0.1", "::": "::1"}.get(host, host)  # Windows can't open 0.0.0.0.
    url = settings.PUBLIC_URL or f"http://{f'[{here}]' if ':' in here else here}:{port}"
    mode = "with Redis, so it needs a worker and a scheduler" if settings.REDIS_URL else "embedded"
    lines = [
        f"Whist Service, {mode}. Ctrl-C stops it.",
        f"  Play      {url}/play",
        f"  API docs  {url}/api/v1/docs",
        f"  GraphQL   {url}/graphql",
        f"  Admin     {url}/admin/",
        f"  Phones    {_for_phones(host, port, url)}",
        f"  Database  {database.name()}",
    ]
    if not compiled_cache.can_compile():
        lines.append("numba is not installed, so the club bot plays for the expert, and hands can't be reviewed.")
    if code := first_organiser.code_for_link():
        link = url + reverse("first-organiser", query={"code": code})
        lines.append(f"\nTo make the first organiser, open this link. It works once, within a day:\n  {link}")
    connection.close()
    return "\n".join(lines)


def _for_phones(host: str, port: int, url: str) -> str:
    if host == hall_address.EVERY_ADDRESS and not settings.PUBLIC_URL:
        urls = [f"http://{address}:{port}" for address in hall_address.lan_addresses()]
        return " or ".join(urls) or "can't reach it yet: this computer is on no network"
    if hall_address.is_this_machine_only(urlsplit(url).hostname or ""):
        return "can't reach it: to let them, start it with --host 0.0.0.0"
    return url
