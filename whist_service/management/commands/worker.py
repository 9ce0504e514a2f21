import logging
import os
import socket
from argparse import ArgumentParser
from typing import Any

from celery.worker import state
from django.core.management import BaseCommand, CommandError

from whist_service.kernel import jobs
from whist_service.kernel.jobs import Queue
from whist_service.server import database, gc_tuning, monitoring, startup, watchdog, workers


class Command(BaseCommand):
    help = "Migrate, then run the jobs that are queued in Redis: bots, clocks, reviews and deliveries."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queues", nargs="+", type=Queue, choices=list(Queue), default=list(Queue), help="default: all of them"
        )
        monitoring.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        logging.captureWarnings(True)  # Celery warns before it does this itself, in lines that are not JSON.
        startup.require_redis("whist worker")
        startup.migrate()
        watchdog.start()
        monitoring.for_background(options)
        gc_tuning.freeze()
        self.stdout.write(f"Working on: {', '.join(options['queues'])}. The database is {database.name()}.")
        self.stdout.flush()
        name = f"whist{os.getpid()}@{socket.gethostname()}"  # `celery inspect` needs each worker to have its own.
        worker = jobs.app.Worker(hostname=name, quiet=True, **workers.worker_options(options["queues"]))
        worker.start()
        if state.should_stop is None and state.should_terminate is None:  # A signal sets one of these.
            raise CommandError("The worker has died. The log says why.")
