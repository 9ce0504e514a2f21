"""Background work on Celery. A job may run twice, late or never, so it takes an id and reloads."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from enum import StrEnum
from functools import partial, wraps
from typing import Any, TypeVar

from celery import Celery
from django.db import connection, transaction

from whist_service.kernel.background_sender import BackgroundSender
from whist_service.kernel.database import drop_dead_connection
from whist_service.kernel.errors import Code, refusal_for

Function = TypeVar("Function", bound=Callable[..., None])

# Without Celery's Django fixup, which would reconnect to the database around every task.
app = Celery("whist", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # The threads of a worker look their tasks up there.


class Queue(StrEnum):
    """A Celery queue. A worker gives each its own threads, so that none can delay another."""

    GAME = "game"
    THINKING = "thinking"
    BACKGROUND = "background"
    REVIEW = "review"
    DELIVERY = "delivery"


app.conf.task_queues = {queue.value: {"exchange": queue.value, "routing_key": queue.value} for queue in Queue}
app.conf.task_default_queue = Queue.BACKGROUND.value

SENT_AT = "sent_at"

_queues: dict[str, Queue] = {}
periods: dict[str, float] = {}


def job(name: str, queue: Queue) -> Callable[[Function], Function]:
    """Make a function in an app's `tasks` module a Celery task. The function itself is unchanged."""

    def register(function: Function) -> Function:
        @wraps(function)
        def run(*args: Any) -> None:
            drop_dead_connection()
            try:
                function(*args)
            except Exception as error:
                # An outage is logged by `refusal_for`, and a sweep will queue the job again.
                if (refusal := refusal_for(error)) is None or refusal.code is not Code.UNAVAILABLE:
                    raise
            finally:
                if queue is Queue.DELIVERY:
                    connection.close()  # These threads are many and mostly idle.

        app.task(name=name, shared=False, lazy=False)(run)
        _queues[name] = queue
        return function

    return register


def periodic(name: str, seconds: float, queue: Queue = Queue.BACKGROUND) -> Callable[[Function], Function]:
    """Make a function a job that the scheduler queues every `seconds`. Two runs of it may overlap."""
    periods[name] = seconds
    return job(name, queue)


def queue_of(name: str) -> Queue:
    """A job's queue. A plain Celery task, such as a `@shared_task`, runs on the background queue."""
    return _queues.get(name, Queue.BACKGROUND)


def enqueue(name: str, *args: str | int | float | None, at: datetime | None = None) -> None:
    """Queue a job by name once this transaction commits. Use `at` only for the next minute or so: Redis may lose it."""
    if name not in app.tasks:
        raise LookupError(f"No job is named {name!r}.")
    transaction.on_commit(partial(_sender.send, (name, args, at)))


def send(name: str, args: tuple[Any, ...] = (), **options: Any) -> None:
    """Send a job straight to the broker, which may block or fail. Services use `enqueue`."""
    options.setdefault("queue", queue_of(name).value)
    app.send_task(name, args, headers={SENT_AT: time.time()}, **options)


def _deliver(batch: list[tuple[str, tuple[Any, ...], datetime | None]]) -> None:
    for name, args, at in batch:
        send(name, args, eta=at if at and at > datetime.now(UTC) else None)


_sender = BackgroundSender("jobs", _deliver)
