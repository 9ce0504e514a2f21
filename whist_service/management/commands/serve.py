import signal
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from whist_service.kernel import stopping
from whist_service.server import monitoring, startup, watchdog, web


class Command(BaseCommand):
    help = "Migrate, then serve. Without REDIS_URL this one process also runs the bots and the clocks."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="its address (default: 127.0.0.1); 0.0.0.0 lets phones in"
        )
        parser.add_argument("--port", type=int, default=8000, help="the port to listen on (default: 8000)")
        parser.add_argument("--workers", type=int, default=1, help="web processes; more than one needs REDIS_URL")
        monitoring.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        host, port, workers = options["host"], options["port"], options["workers"]
        if not 0 < port < 2**16 or workers < 1:
            raise CommandError("--port must be from 1 to 65535, and --workers at least 1.")
        if workers > 1 and not settings.REDIS_URL:
            raise CommandError("--workers above 1 needs REDIS_URL: the embedded service is one process.")
        if workers > 1 and sys.platform == "win32":
            raise CommandError("--workers above 1 doesn't work on Windows. Start each process on a port of its own.")
        startup.require_free_port(host, port)
        startup.refuse_redis_cluster()
        startup.migrate()
        watchdog.start()
        # Uvicorn raises the signal again once it has drained. This makes that a clean exit.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with monitoring.for_web(options):
            web.serve(host, port, workers=workers, stdout=self.stdout)
        if stopping.failed.is_set():
            raise CommandError("The thread that runs bots and clocks has died. The log says why.")
