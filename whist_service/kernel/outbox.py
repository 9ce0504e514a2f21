"""The transactional outbox: what follows from a change is stored with it, and acted on exactly once."""

import logging
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Generic, TypeVar

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from whist_service.kernel.errors import refusal_for
from whist_service.kernel.models import OutboxMessage

log = logging.getLogger(__name__)
Payload = TypeVar("Payload")
Row = tuple[str, str]

_BATCH = 500
_MAX_WAIT_SECONDS = 3600
_consumers: dict[str, Callable[[list[str]], None]] = {}


class Topic(Generic[Payload]):
    """A kind of message, and its consumers. The payload is stored, so a field added later needs a default."""

    def __init__(self, payload_type: type[Payload]) -> None:
        self._decoder = msgspec.json.Decoder(payload_type)
        self._consumers: list[str] = []

    def consumer(self, name: str) -> Callable[[Callable[[list[Payload]], None]], Callable[[list[Payload]], None]]:
        """Register, in an app's `tasks` module, a function that takes a batch. It must only write to the database.

        Its writes commit together with the removal of the messages. The name is stored, so it never changes.
        """

        def register(function: Callable[[list[Payload]], None]) -> Callable[[list[Payload]], None]:
            _consumers[name] = lambda stored: function([self._decoder.decode(payload) for payload in stored])
            self._consumers.append(name)
            return function

        return register

    def rows(self, payloads: Iterable[Payload]) -> list[Row]:
        """Make a row for each payload and consumer, so that each is retried alone."""
        return [(name, msgspec.json.encode(payload).decode()) for payload in payloads for name in self._consumers]

    def send(self, payloads: Iterable[Payload]) -> None:
        """Store the messages. Call it inside the transaction that makes them true."""
        write(self.rows(payloads))


def write(rows: list[Row]) -> None:
    now = timezone.now()
    OutboxMessage.objects.bulk_create(OutboxMessage(consumer=name, payload=data, due_at=now) for name, data in rows)


def drain() -> None:
    """Consume all that is due. Consumers take turns, a batch each, so that one's backlog holds up no other."""
    waiting = list(_consumers)
    while waiting:
        waiting = [name for name in waiting if _consume_batch(name) == _BATCH]


def _consume_batch(name: str) -> int:
    """Consume a consumer's due messages together or, if that fails, one by one. Returns how many there were."""
    due = OutboxMessage.objects.filter(consumer=name, due_at__lte=timezone.now()).order_by("due_at", "id")
    if not due.exists():  # Spares SQLite its write lock when there is nothing to do.
        return 0
    if (count := _consume(name, due)) is not None:
        return count
    batch = list(due[:_BATCH])
    for message in batch:
        if len(batch) == 1 or _consume(name, due.filter(pk=message.pk)) is None:
            _postpone(message)
    return len(batch)


def _consume(name: str, due: QuerySet[OutboxMessage]) -> int | None:
    """Consume messages, and return how many, or None if that failed."""
    try:
        # A whole transaction and not a savepoint, because foreign keys are checked only at the commit.
        with transaction.atomic():
            if messages := list(due.select_for_update(skip_locked=True)[:_BATCH]):
                _consumers[name]([message.payload for message in messages])
                OutboxMessage.objects.filter(pk__in=[message.pk for message in messages]).delete()
    except Exception as error:
        log.error("Outbox consumer %s failed: %r", name, error, exc_info=refusal_for(error) is None)
        return None
    return len(messages)


def _postpone(message: OutboxMessage) -> None:
    wait = timedelta(seconds=min(2 ** min(message.attempts, 20), _MAX_WAIT_SECONDS))
    OutboxMessage.objects.filter(pk=message.pk).update(due_at=timezone.now() + wait, attempts=message.attempts + 1)
