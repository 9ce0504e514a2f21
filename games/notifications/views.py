"""Webhooks, devices and deliveries as their owners see them."""

from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from games.notifications.messages import WebhookMessage, message_of
from games.notifications.models import (
    MAX_LABEL_LENGTH,
    MAX_LANGUAGE_LENGTH,
    Delivery,
    DeliveryStatus,
    Destination,
    PushCredentials,
    PushProvider,
)
from games.notifications.results import DeliveryAttempt
from whist_service.kernel.notices import NoticeKind

Kinds = Annotated[list[NoticeKind], Meta(max_length=20, description="Which notices are sent. Empty means all.")]
Label = Annotated[str, Meta(max_length=MAX_LABEL_LENGTH, description="A name of the owner's choosing.")]


class WebhookView(Struct, frozen=True):
    """A URL to which the service sends notices."""

    id: str
    url: str
    label: str
    kinds: Kinds
    app_id: Annotated[str | None, Meta(description="Set if it gets the notices of all this app's users.")]
    enabled: bool
    failing_since: datetime | None
    created_at: datetime


class WebhookWithSecret(WebhookView, frozen=True):
    """A webhook with its signing secret, which is shown only in this response."""

    secret: str


class DeliveryView(Struct, frozen=True):
    """One message to a webhook or a device, with its status and attempts."""

    id: Annotated[str, Meta(description="The `webhook-id` header, which is the same at every attempt.")]
    message: WebhookMessage
    status: DeliveryStatus
    attempt_count: int
    attempts: Annotated[list[DeliveryAttempt], Meta(description="The last ten, oldest first.")]
    next_attempt_at: Annotated[datetime | None, Meta(description="At the earliest.")]
    created_at: datetime
    body: Annotated[dict[str, Any], Meta(description="The whole message. Only here has `table_finished` its `data`.")]


Language = Annotated[
    str,
    Meta(
        max_length=MAX_LANGUAGE_LENGTH,
        description="The device's language, such as `nb-NO` or `en_GB`. One that the service lacks gets English.",
    ),
]
LocalizationKeys = Annotated[bool, Meta(description="Pushes name the app's own strings, for the device to look up.")]


class PushDeviceView(Struct, frozen=True):
    """A device that gets a player's notices by push."""

    id: str
    app_id: str
    provider: PushProvider
    label: str
    kinds: Kinds
    language: Language
    localization_keys: LocalizationKeys
    created_at: datetime


class PushCredentialsView(Struct, frozen=True):
    """What may be shown of an app's credentials for one provider."""

    provider: PushProvider
    identity: Annotated[
        str, Meta(description="The Firebase project, the bundle id, or Web Push's `applicationServerKey`.")
    ]
    last_error: Annotated[str | None, Meta(description="Why the latest push failed, if it did.")]
    updated_at: datetime


def view_webhook(row: Destination) -> WebhookView:
    return WebhookView(
        row.id, row.url, row.label, _kinds(row), row.app_id, row.enabled, row.failing_since, row.created_at
    )


def view_with_secret(row: Destination, secret: str) -> WebhookWithSecret:
    return WebhookWithSecret(**msgspec.structs.asdict(view_webhook(row)), secret=secret)


def view_delivery(row: Delivery) -> DeliveryView:
    attempts = msgspec.convert(row.attempts, list[DeliveryAttempt])
    status, body = DeliveryStatus(row.status), msgspec.json.decode(row.body)
    return DeliveryView(row.id, message_of(row), status, row.attempt_count, attempts, row.due_at, row.created_at, body)


def view_device(row: Destination) -> PushDeviceView:
    assert row.push is not None
    provider = PushProvider(row.push.provider)
    return PushDeviceView(
        row.id, row.push.app_id, provider, row.label, _kinds(row), row.language, row.localization_keys, row.created_at
    )


def view_credentials(row: PushCredentials) -> PushCredentialsView:
    return PushCredentialsView(PushProvider(row.provider), row.identity, row.last_error or None, row.updated_at)


def _kinds(row: Destination) -> list[NoticeKind]:
    return [NoticeKind(kind) for kind in row.kinds]
