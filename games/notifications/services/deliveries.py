"""Pinging, redelivering and deleting, for webhooks and push devices alike."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.notifications import schedule
from games.notifications.fanout import new_delivery
from games.notifications.messages import PING, WebhookMessage
from games.notifications.models import Delivery, DeliveryStatus, Destination
from whist_service.kernel import limits
from whist_service.kernel.errors import Code, Refusal

MAX_PINGS_PER_MINUTE = 30


def locked(destination_id: str) -> Destination:
    if (destination := schedule.lock(Destination.objects.filter(id=destination_id)).first()) is None:
        raise Refusal(Code.NOT_FOUND, _("It has just been deleted."))
    return destination


@transaction.atomic
def ping(*, destination_id: str) -> Delivery:
    destination = _enabled(destination_id)
    limits.spend("pings", destination.user_id or destination.app_id or "", MAX_PINGS_PER_MINUTE, 60)
    delivery = new_delivery(destination, WebhookMessage(PING, timezone.now(), None))
    delivery.save(force_insert=True)
    schedule.wake(destination)
    return delivery


@transaction.atomic
def redeliver(*, destination_id: str, delivery_id: str) -> Delivery:
    """Queues a delivery again. It keeps its id, so that a receiver can recognise a duplicate."""
    destination, now = _enabled(destination_id), timezone.now()
    rows = Delivery.objects.filter(destination=destination, id=delivery_id)
    if not rows.update(status=DeliveryStatus.PENDING, due_at=now, expires_at=now + schedule.WEBHOOK_LIFETIME):
        raise Refusal(Code.NOT_FOUND, f"There is no such delivery. The log keeps {schedule.LOG_LIFETIME.days} days.")
    schedule.wake(destination)
    return rows.get()


@transaction.atomic
def remove(*, destination_id: str) -> None:
    locked(destination_id).delete()


def _enabled(destination_id: str) -> Destination:
    if not (destination := locked(destination_id)).enabled:
        raise Refusal(Code.CONFLICT, _("This webhook is disabled. Set `enabled` first."))
    return destination


# Names from release 1.0.
MOST_PINGS_A_MINUTE = MAX_PINGS_PER_MINUTE
