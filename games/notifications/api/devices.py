"""A player's devices for push."""

from typing import Annotated

from msgspec import Meta, Struct

from games.notifications import selectors, views
from games.notifications.models import PushProvider
from games.notifications.services import deliveries, devices, own_app
from games.notifications.services.devices import WebPushSubscription
from games.notifications.views import DeliveryView, Kinds, Label, Language, LocalizationKeys, PushDeviceView
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate

DeviceToken = Annotated[str, Meta(max_length=4096, description="From FCM, or from APNs in hexadecimal.")]
Sandbox = Annotated[bool, Meta(description="The token is from a development build, for the APNs sandbox.")]


class WebPushKey(Struct, frozen=True):
    """What the service's own web client needs to register for Web Push."""

    app_id: str
    public_key: Annotated[str | None, Meta(description="The `applicationServerKey`. Null until the operator has one.")]


@operation("GET", "/service/web-push", None)
def web_push_key(caller: Caller) -> WebPushKey:
    """Get the Web Push key of the client at /play. Your own app has credentials of its own."""
    return WebPushKey(own_app.APP_ID, own_app.public_key())


@operation(
    "POST",
    "/me/push-devices",
    Scope.PLAY,
    status=201,
    example={"provider": "apns", "app_id": "<your app's id>", "token": "<the device's token>"},
)
def register_push_device(
    caller: Caller,
    provider: PushProvider,
    app_id: Id | None = None,
    token: DeviceToken | None = None,
    sandbox: Sandbox = False,
    subscription: WebPushSubscription | None = None,
    kinds: Kinds | None = None,
    label: Label = "",
    language: Language = "",
    localization_keys: LocalizationKeys = False,
) -> PushDeviceView:
    """Push my notices to this device while I am not connected, until this request's token is revoked.

    Call it at every launch: a repeat creates no second device. With an app's own token, leave out `app_id`.
    """
    address = devices.address_of(provider, token, sandbox, subscription)
    return views.view_device(
        devices.register(
            caller=caller,
            app_id=app_id,
            provider=provider,
            address=address,
            label=label,
            kinds=kinds or [],
            language=language,
            localization_keys=localization_keys,
        )
    )


@operation("GET", "/me/push-devices", Scope.READ)
def my_push_devices(caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT) -> Page[PushDeviceView]:
    """List my push devices, newest first. An API key or an app sees only those that it registered."""
    return paginate(selectors.devices(caller), "-created_at", cursor, limit, views.view_device)


@operation("DELETE", "/me/push-devices/{device_id}", Scope.PLAY)
def delete_push_device(caller: Caller, device_id: Id) -> None:
    """Stop pushing to a device."""
    deliveries.remove(destination_id=selectors.device(caller, device_id).id)


@operation("POST", "/me/push-devices/{device_id}/ping", Scope.PLAY, status=201)
def ping_push_device(caller: Caller, device_id: Id) -> DeliveryView:
    """Queue a test push, which is sent even while I am connected."""
    return views.view_delivery(deliveries.ping(destination_id=selectors.device(caller, device_id).id))


@operation("GET", "/me/push-devices/{device_id}/deliveries", Scope.READ)
def push_deliveries(
    caller: Caller, device_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[DeliveryView]:
    """List the pushes to a device in the last seven days, with the provider's responses, newest first."""
    return selectors.deliveries(selectors.device(caller, device_id), None, cursor, limit)
