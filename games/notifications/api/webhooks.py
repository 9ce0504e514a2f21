"""Webhooks and their delivery logs."""

from typing import Annotated

from msgspec import Meta

from games.notifications import selectors, views
from games.notifications.models import MAX_URL_LENGTH, DeliveryStatus
from games.notifications.services import deliveries, webhooks
from games.notifications.views import DeliveryView, Kinds, Label, WebhookView, WebhookWithSecret
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate

Url = Annotated[
    str, Meta(max_length=MAX_URL_LENGTH, description="Where messages are POSTed. Redirects are not followed.")
]


@operation(
    "POST", "/webhooks", Scope.PLAY, status=201, errors=(Code.NOT_FOUND,), example={"url": "<your server's URL>"}
)
def create_webhook(
    caller: Caller, url: Url, kinds: Kinds | None = None, label: Label = "", app_id: Id | None = None
) -> WebhookWithSecret:
    """Create a webhook, which gets my notices as POST requests, signed according to Standard Webhooks.

    With the `app_id` of an app of mine, it gets instead the notices of that app's players and of everyone who has
    granted it `read`, and `table_finished` for its server's tables.
    """
    made = webhooks.create(caller=caller, url=url, label=label, kinds=kinds or [], app_id=app_id)
    return views.view_with_secret(*made)


@operation("GET", "/webhooks", Scope.READ)
def my_webhooks(caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT) -> Page[WebhookView]:
    """List my webhooks and those of my apps, newest first. An API key or an app sees only those that it created."""
    return paginate(selectors.webhooks(caller), "-created_at", cursor, limit, views.view_webhook)


@operation("GET", "/webhooks/{webhook_id}", Scope.READ)
def webhook(caller: Caller, webhook_id: Id) -> WebhookView:
    """Get one of my webhooks."""
    return views.view_webhook(selectors.webhook(caller, webhook_id))


@operation("PATCH", "/webhooks/{webhook_id}", Scope.PLAY, example={"enabled": True})
def update_webhook(
    caller: Caller,
    webhook_id: Id,
    url: Url | None = None,
    kinds: Kinds | None = None,
    label: Label | None = None,
    enabled: bool | None = None,
) -> WebhookView:
    """Change a webhook. Deliveries that are pending go to the new URL."""
    mine = selectors.webhook(caller, webhook_id)
    return views.view_webhook(webhooks.update(webhook_id=mine.id, url=url, label=label, kinds=kinds, enabled=enabled))


@operation("DELETE", "/webhooks/{webhook_id}", Scope.PLAY)
def delete_webhook(caller: Caller, webhook_id: Id) -> None:
    """Delete a webhook and its log."""
    deliveries.remove(destination_id=selectors.webhook(caller, webhook_id).id)


@operation("POST", "/webhooks/{webhook_id}/secret", Scope.PLAY, status=201)
def rotate_webhook_secret(caller: Caller, webhook_id: Id) -> WebhookWithSecret:
    """Replace a webhook's secret. For a day, messages are signed with the old one too."""
    return views.view_with_secret(*webhooks.rotate_secret(webhook_id=selectors.webhook(caller, webhook_id).id))


@operation("POST", "/webhooks/{webhook_id}/ping", Scope.PLAY, status=201)
def ping_webhook(caller: Caller, webhook_id: Id) -> DeliveryView:
    """Queue a test message. The webhook's deliveries show the result."""
    return views.view_delivery(deliveries.ping(destination_id=selectors.webhook(caller, webhook_id).id))


@operation("GET", "/webhooks/{webhook_id}/deliveries", Scope.READ)
def webhook_deliveries(
    caller: Caller,
    webhook_id: Id,
    status: DeliveryStatus | None = None,
    cursor: Cursor | None = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[DeliveryView]:
    """List a webhook's deliveries of the last seven days, newest first."""
    return selectors.deliveries(selectors.webhook(caller, webhook_id), status, cursor, limit)


@operation("POST", "/webhooks/{webhook_id}/deliveries/{delivery_id}/redeliver", Scope.PLAY)
def redeliver(caller: Caller, webhook_id: Id, delivery_id: Id) -> DeliveryView:
    """Send a message again now, with the same `webhook-id`."""
    mine = selectors.webhook(caller, webhook_id)
    return views.view_delivery(deliveries.redeliver(destination_id=mine.id, delivery_id=delivery_id))
