"""Celery's scheduler, for the periodic jobs. It keeps nothing on disk."""

import logging
import math
from datetime import timedelta
from typing import Any

from celery import beat
from django.conf import settings

from whist_service.kernel import jobs
from whist_service.kernel.pubsub import redis_client
from whist_service.server import monitoring

log = logging.getLogger(__name__)

MAX_WAITING_JOBS = 400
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
                # A worker drops a run that nobody took in time.
                "options": {"expires": max(seconds, _MIN_EXPIRY_SECONDS)},
            }
            for name, seconds in jobs.periods.items()
        }
        self.merge_inplace(periodic | jobs.app.conf.beat_schedule)

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        try:
            if not _is_piling_up(entry.task):
                jobs.send(entry.task, entry.args, kwargs=entry.kwargs, **entry.options)
        except Exception as error:
            if not self._is_failing:
                log.warning("Waiting for Redis: %s", error)
            self._is_failing = True
        else:
            self._is_failing = False
            monitoring.heartbeat.beat()


def _is_piling_up(name: str) -> bool:
    """Whether so many jobs wait that no worker can be running. Jobs that are rare, or not ours, get the last room."""
    limit = MAX_WAITING_JOBS if jobs.periods.get(name, math.inf) > 60 else MAX_WAITING_JOBS // 2
    return bool(settings.REDIS_URL) and redis_client().llen(jobs.queue_of(name).value) >= limit


def scheduler() -> beat.Service:
    return beat.Service(jobs.app, scheduler_cls=Scheduler)
