"""Registering a device for push."""

import hashlib
import re
from collections.abc import Sequence
from typing import Annotated

from django.db import IntegrityError, transaction
from msgspec import Meta, Struct

from accounts.models import RegisteredApp
from accounts.registered_apps import WHICH_ID
from games.notifications import schedule, selectors
from games.notifications.keys import DeviceAddress, encrypt, from_base64url
from games.notifications.models import MAX_URL_LENGTH, Destination, PushCredentials, PushProvider
from games.notifications.services.owners import hold_owner
from whist_service.kernel import ssrf_guard
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal, invalid

MAX_DEVICES = 20
_APNS_TOKEN = re.compile(r"(?:[0-9a-f]{2}){16,200}")
_FCM_TOKEN = re.compile(r"[!-~]+")
_AUTH_BYTES = 16
_POINT_BYTES = 65


class SubscriptionKeys(Struct, frozen=True):
    """The keys that encrypt a push for a browser."""

    p256dh: Annotated[str, Meta(max_length=200)]
    auth: Annotated[str, Meta(max_length=200)]


class WebPushSubscription(Struct, frozen=True):
    """What a browser's `PushSubscription.toJSON()` gives. Its other fields are ignored."""

    endpoint: Annotated[str, Meta(max_length=MAX_URL_LENGTH)]
    keys: SubscriptionKeys


def address_of(
    provider: PushProvider, token: str | None, sandbox: bool, subscription: WebPushSubscription | None
) -> DeviceAddress:
    if sandbox and provider is not PushProvider.APNS:
        raise invalid("sandbox", "only APNs has one.")
    if provider is PushProvider.WEB_PUSH:
        if subscription is None or token is not None:
            raise invalid("subscription", "Web Push takes a subscription, and no token.")
        return _web_push_address(subscription)
    if token is None or subscription is not None:
        raise invalid("token", f"{provider.label} takes a token, and no subscription.")
    token = token.strip()
    if provider is PushProvider.APNS and not _APNS_TOKEN.fullmatch(token := token.lower()):
        raise invalid("token", "an APNs device token is its bytes in hexadecimal.")
    if not _FCM_TOKEN.fullmatch(token):
        raise invalid("token", "an FCM registration token is ASCII, with no space.")
    return DeviceAddress(token, sandbox)


@transaction.atomic
def register(
    *,
    caller: Caller,
    app_id: str | None,
    provider: PushProvider,
    address: DeviceAddress,
    label: str,
    kinds: Sequence[str],
    language: str = "",
    localization_keys: bool = False,
) -> Destination:
    """Registers a device. Registering it again keeps its id, unless another user has signed in on it."""
    hold_owner(caller)
    credentials = _credentials(caller, app_id, provider)
    digest = hashlib.sha256(address.address.encode()).hexdigest()
    device = schedule.lock(Destination.objects.filter(push=credentials, address_digest=digest)).first()
    if device and device.user_id != caller.user_id:
        device.delete()
        device = None
    device = device or Destination(user_id=caller.user_id, push=credentials, address_digest=digest)
    device.token_id, device.sealed = caller.credential_id, encrypt(address)
    device.label, device.kinds = label, sorted(set(kinds))
    device.language, device.localization_keys = language, localization_keys
    try:
        device.save()
    except IntegrityError:
        raise Refusal(Code.CONFLICT, "Someone else is registering this device just now. Try again.") from None
    for oldest in selectors.devices_of(caller.user_id).order_by("-created_at")[MAX_DEVICES:]:
        oldest.delete()
    return device


def _credentials(caller: Caller, app_id: str | None, provider: PushProvider) -> PushCredentials:
    if caller.app_id and app_id not in (None, caller.app_id):
        raise Refusal(Code.FORBIDDEN, "An app's token registers devices for that app alone.", "app_id")
    if not (app_id := app_id or caller.app_id):
        raise invalid("app_id", "say which registered app the device runs.")
    if (credentials := PushCredentials.objects.filter(app_id=app_id, provider=provider).first()) is None:
        if not RegisteredApp.objects.filter(pk=app_id).exists():
            raise invalid("app_id", f"no app has this id. {WHICH_ID}.")
        raise invalid("provider", f"this app's developer has given no credentials for {provider.label}.")
    return credentials


def _web_push_address(subscription: WebPushSubscription) -> DeviceAddress:
    from cryptography.hazmat.primitives.asymmetric import ec

    endpoint = ssrf_guard.checked_url(subscription.endpoint, "subscription.endpoint", ("https",))
    if "[" in endpoint.split("/")[2]:
        raise invalid("subscription.endpoint", "a signature can't name an IPv6 address, so its host must be a name.")
    try:
        point, auth = from_base64url(subscription.keys.p256dh), from_base64url(subscription.keys.auth)
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    except ValueError:
        point = auth = b""
    if (len(point), len(auth)) != (_POINT_BYTES, _AUTH_BYTES):
        raise invalid("subscription.keys", "`p256dh` must be a P-256 point and `auth` 16 bytes, both in base64url.")
    return DeviceAddress(endpoint, p256dh=point, auth=auth)


# Names from release 1.0.
MOST_DEVICES = MAX_DEVICES
