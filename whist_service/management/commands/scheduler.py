import signal
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from whist_service.server import monitoring, scheduling, startup


class Command(BaseCommand):
    help = "Queue the periodic jobs, such as the sweep for overdue turns. Run one; a second does no harm."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        monitoring.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        startup.require_redis("whist scheduler")
        monitoring.for_background(options)
        scheduler = scheduling.scheduler()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        self.stdout.write("Scheduling.")
        self.stdout.flush()
        scheduler.start()
