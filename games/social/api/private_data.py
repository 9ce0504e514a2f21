"""A player's private data, for the player and for their app's server."""

from typing import Annotated, Any

from msgspec import Meta

from accounts.app_players import seatable
from games.social import private_data
from games.social.views import DataItemView, view_item
from whist_service.kernel.api.inputs import LARGE_INTEGERS
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate

Key = Annotated[str, Meta(description="Up to 64 ASCII letters, digits and `_.:-`, such as `settings`.")]
Value = Annotated[dict[str, Any], Meta(description="Any JSON object, up to 32 KiB.", extra=LARGE_INTEGERS)]
Version = Annotated[
    str, Meta(max_length=64, description="Do it only if the key has this version, or with `new`, has no value.")
]


@operation("GET", "/me/data", Scope.READ)
def my_data(caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT) -> Page[DataItemView]:
    """List my private data in this token's app, by key."""
    return paginate(private_data.items_of(caller.user_id, caller.app_id), "key", cursor, limit, view_item)


@operation("GET", "/me/data/{key}", Scope.READ)
def my_data_item(caller: Caller, key: Key) -> DataItemView:
    """Get one key of my private data."""
    return view_item(private_data.find(caller.user_id, caller.app_id, key))


@operation("PUT", "/me/data/{key}", Scope.PLAY, example={"value": {"card_back": "blue"}})
def set_my_data_item(caller: Caller, key: Key, value: Value, version: Version | None = None) -> DataItemView:
    """Store one key of my private data. No other app and no other player can read it."""
    item = private_data.put(user_id=caller.user_id, app_id=caller.app_id, key=key, value=value, version=version)
    return view_item(item)


@operation("DELETE", "/me/data/{key}", Scope.PLAY)
def delete_my_data_item(caller: Caller, key: Key, version: Version | None = None) -> None:
    """Delete one key of my private data."""
    private_data.delete(user_id=caller.user_id, app_id=caller.app_id, key=key, version=version)


@operation("GET", "/app/players/{user_id}/data", None, servers="only")
def player_data(
    caller: Caller, user_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[DataItemView]:
    """List a player's private data in this app, by key."""
    _require_own_player(caller, user_id)
    return paginate(private_data.items_of(user_id, caller.app_id), "key", cursor, limit, view_item)


@operation("GET", "/app/players/{user_id}/data/{key}", None, servers="only")
def player_data_item(caller: Caller, user_id: Id, key: Key) -> DataItemView:
    """Get one key of a player's private data."""
    _require_own_player(caller, user_id)
    return view_item(private_data.find(user_id, caller.app_id, key))


@operation("PUT", "/app/players/{user_id}/data/{key}", None, servers="only", example={"value": {"card_back": "blue"}})
def set_player_data_item(
    caller: Caller, user_id: Id, key: Key, value: Value, version: Version | None = None
) -> DataItemView:
    """Store one key of a player's private data. The player can read it and change it too."""
    _require_own_player(caller, user_id)
    return view_item(private_data.put(user_id=user_id, app_id=caller.app_id, key=key, value=value, version=version))


@operation("DELETE", "/app/players/{user_id}/data/{key}", None, servers="only")
def delete_player_data_item(caller: Caller, user_id: Id, key: Key, version: Version | None = None) -> None:
    """Delete one key of a player's private data."""
    _require_own_player(caller, user_id)
    private_data.delete(user_id=user_id, app_id=caller.app_id, key=key, version=version)


def _require_own_player(server: Caller, user_id: str) -> None:
    if not seatable(server.app_id, [user_id]):
        raise Refusal(Code.NOT_FOUND, "This app did not make that player, and they have not granted it `play`.")
