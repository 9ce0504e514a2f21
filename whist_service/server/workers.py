"""The Celery worker, as a process of its own or as threads of the embedded service."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

from celery.concurrency.base import apply_target
from celery.concurrency.thread import TaskPool
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown

from whist_service.kernel import jobs, metrics, stopping
from whist_service.kernel.jobs import Queue
from whist_service.server import monitoring, scheduling, startup
from whist_service.server.log_lines import context

log = logging.getLogger(__name__)

THREADS = {
    Queue.GAME: 3,
    Queue.THINKING: os.cpu_count() or 1,
    Queue.BACKGROUND: 2,
    Queue.REVIEW: 1,
    Queue.DELIVERY: 16,
}


class QueuePool(TaskPool):
    """A Celery pool with separate threads for each queue, so that no queue can delay another."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._executors = {queue: ThreadPoolExecutor(count, queue) for queue, count in THREADS.items()}

    def register_with_event_loop(self, loop: Any) -> None:
        loop.call_repeatedly(1, monitoring.heartbeat.beat)

    def on_apply(
        self,
        target: Any,
        args: Any = None,
        kwargs: Any = None,
        callback: Any = None,
        accept_callback: Any = None,
        **_: Any,
    ) -> None:
        name, job_id, headers = args[:3]
        queue = jobs.queue_of(name)

        def run() -> None:
            context.set({"job": name, "job_id": job_id})
            metrics.queue_lag.labels(queue).observe(_seconds_late(headers))
            apply_target(target, args, kwargs, callback, accept_callback)

        with suppress(RuntimeError):  # The pool has stopped. Embedded, jobs keep coming until the process ends.
            self._executors[queue].submit(run)

    def on_stop(self) -> None:
        """Let running jobs finish, and drop the rest, which the sweeps will queue again."""
        for executor in self._executors.values():
            executor.shutdown(wait=False, cancel_futures=True)
        super().on_stop()


class FastRetryConsumer(Consumer):
    """Reconnects to Redis every second. Celery's own backs off for up to half a minute, while no bot moves."""

    def ensure_connected(self, conn: Any) -> Any:
        warned = False

        def warn(error: Exception, _interval: float) -> None:
            nonlocal warned
            if not warned:
                log.warning("Waiting for Redis: %s", error)
            warned = True

        conn = conn.ensure_connection(warn, interval_start=1, interval_step=0, interval_max=1, callback=maybe_shutdown)
        startup.refuse_redis_cluster()  # Redis may have been down at the start.
        return conn

    def on_connection_error_after_connected(self, exc: Exception) -> None:
        # If the worker holds a job for later, kombu 5.7 tries to hand it back through the connection that it has
        # just discarded, which would end the worker. The sweeps queue such a job again.
        with suppress(AttributeError):
            super().on_connection_error_after_connected(exc)


def worker_options(queues: Sequence[Queue]) -> dict[str, Any]:
    return {
        "queues": [queue.value for queue in queues],
        "without_gossip": True,
        "without_mingle": True,
        "without_heartbeat": True,
    }


@contextmanager
def embedded() -> Iterator[None]:
    """Run the worker and the scheduler as threads of this process."""
    worker: Any = jobs.app.WorkController(**worker_options(list(Queue)))
    scheduler = scheduling.scheduler()
    is_over = threading.Event()
    for run in (worker.start, scheduler.start):
        threading.Thread(target=_run_or_stop_serving, args=[run, is_over], daemon=True).start()
    try:
        yield
    finally:
        is_over.set()
        scheduler.stop()
        worker.pool.stop()


def _run_or_stop_serving(run: Callable[[], object], is_over: threading.Event) -> None:
    """Without bots and clocks the service would only look alive, so it ends, for its supervisor to start it again."""
    try:
        run()
    finally:
        if not is_over.is_set():
            stopping.failed.set()
            signal.raise_signal(signal.SIGTERM)


def _seconds_late(headers: dict[str, Any]) -> float:
    now = time.time()
    due = datetime.fromisoformat(headers["eta"]).timestamp() if headers.get("eta") else headers.get(jobs.SENT_AT, now)
    return max(0.0, now - float(due))
