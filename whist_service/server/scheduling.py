"""Celery's scheduler, for the periodic jobs. It keeps nothing on disk."""

import logging
from datetime import timedelta
from typing import Any

from celery import beat

from whist_service.kernel import jobs
from whist_service.server import monitoring

log = logging.getLogger(__name__)

_MIN_EXPIRY_SECONDS = 2
_MAX_FIRST_RUN_SECONDS = 30


class Scheduler(beat.Scheduler):
    """Queues the `@periodic` jobs. Celery's own backs off for half a minute without Redis, and logs each job."""

    producer: Any = None
    _is_failing = False

    def setup_schedule(self) -> None:
        periodic = {
            name: {
                "task": name,
                "schedule": seconds,
                # A service that is restarted every day must still get round to its daily jobs.
                "last_run_at": jobs.app.now() - timedelta(seconds=max(0, seconds - _MAX_FIRST_RUN_SECONDS)),
                # A run that nobody took in time is dropped, so that they don't pile up while workers are down.
                "options": {"expires": max(seconds, _MIN_EXPIRY_SECONDS)},
            }
            for name, seconds in jobs.periods.items()
        }
        self.merge_inplace(periodic | jobs.app.conf.beat_schedule)

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        try:
            jobs.send(entry.task, entry.args, kwargs=entry.kwargs, **entry.options)
        except Exception as error:
            if not self._is_failing:
                log.warning("Waiting for Redis: %s", error)
            self._is_failing = True
        else:
            self._is_failing = False
            monitoring.heartbeat.beat()


def scheduler() -> beat.Service:
    return beat.Service(jobs.app, scheduler_cls=Scheduler)
