"""My devices and my API keys."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from accounts import credentials, devices, services
from accounts.models import MAX_LABEL_LENGTH
from accounts.views import ApiKeyView, DeviceView, view_key
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate

MAX_KEY_DAYS = 3650


class KeyScope(StrEnum):
    """A scope that an API key can have."""

    READ = Scope.READ.value
    PLAY = Scope.PLAY.value
    ORGANISE = Scope.ORGANISE.value


@operation("GET", "/me/devices", Scope.ACCOUNT)
def my_devices(caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT) -> Page[DeviceView]:
    """List my session tokens and the apps that I have authorised, newest first. Each app is listed once."""
    return devices.page_of(caller.user_id, cursor, limit, current_id=caller.credential_id)


@operation("POST", "/auth/logout-others", Scope.ACCOUNT)
def sign_out_elsewhere(caller: Caller) -> None:
    """Revoke my other session tokens and my browser sessions. Apps and API keys keep working."""
    credentials.sign_out_others(user=services.user_of(caller), keep_token_id=caller.credential_id)


@operation("DELETE", "/me/devices/{device_id}", Scope.ACCOUNT)
def revoke_device(caller: Caller, device_id: Id) -> None:
    """Revoke a session token, or sign an app out everywhere and unlink my identities from it."""
    credentials.revoke_device(user_id=caller.user_id, device_id=device_id)


@operation("POST", "/me/keys", Scope.ACCOUNT, status=201, example={"name": "My bot", "scopes": ["read", "play"]})
def create_api_key(
    caller: Caller,
    name: Annotated[str, Meta(min_length=1, max_length=MAX_LABEL_LENGTH)],
    scopes: Annotated[list[KeyScope], Meta(min_length=1, max_length=10)],
    expires_in_days: Annotated[int, Meta(ge=1, le=MAX_KEY_DAYS, description="Null for never.")] | None = 365,
) -> ApiKeyView:
    """Create an API key for a script or a bot. Its token is shown only in this response."""
    user = services.user_of(caller)
    return view_key(*credentials.create_key(user=user, name=name, scopes=scopes, days=expires_in_days))


@operation("GET", "/me/keys", Scope.ACCOUNT)
def my_api_keys(caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT) -> Page[ApiKeyView]:
    """List my API keys, newest first."""
    return paginate(credentials.keys_of(caller.user_id), "-created_at", cursor, limit, view_key)


@operation("DELETE", "/me/keys/{key_id}", Scope.ACCOUNT)
def revoke_api_key(caller: Caller, key_id: Id) -> None:
    """Revoke an API key at once."""
    credentials.revoke(among=credentials.keys_of(caller.user_id), token_id=key_id)
