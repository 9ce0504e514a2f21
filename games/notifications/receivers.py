"""Adds webhooks and push to an account's export. Deleting an account needs no receiver, as these rows cascade."""

from typing import Any

from django.dispatch import receiver

from accounts import signals
from accounts.models import User
from games.notifications import selectors, views
from games.notifications.models import Delivery


@receiver(signals.export_requested)
def export_notifications(user: User, **_: Any) -> dict[str, Any]:
    about_me = Delivery.objects.filter(user=user).order_by("created_at")
    return {
        "webhooks": [views.view_webhook(row) for row in selectors.webhooks_of(user.id).order_by("created_at")],
        "push_devices": [views.view_device(row) for row in selectors.devices_of(user.id).order_by("created_at")],
        "deliveries": [views.view_delivery(row) for row in about_me.iterator()],
    }
