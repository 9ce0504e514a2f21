"""The entry point for Celery's own commands: `celery -A whist_service worker`, `beat`, `inspect ping` and the rest."""

import os
from typing import Any

import django
from celery import signals
from django.core.management import CommandError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "whist_service.settings")
django.setup()

from whist_service.kernel.jobs import app  # noqa: E402
from whist_service.server import startup, watchdog  # noqa: E402

__all__ = ["app"]


@signals.celeryd_init.connect
@signals.beat_init.connect
def _prepare(**_: Any) -> None:
    try:
        startup.require_redis("celery")
        startup.migrate()
        watchdog.start()
    except CommandError as error:
        raise SystemExit(str(error)) from None  # Celery would log any other exception, and carry on.
