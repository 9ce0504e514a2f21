"""An app's own players, for its server."""

from typing import Annotated

from msgspec import Meta

from accounts.api.inputs import Device, Name
from accounts.app_players import sign_out
from accounts.models import MAX_SUBJECT_LENGTH
from accounts.services import delete_account
from accounts.views import SignInView, view_user
from games.hosting import selectors, services
from games.hosting.views import AppPlayerView, view_players
from games.social.avatars import AvatarUrl
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate

ExternalId = Annotated[
    str, Meta(min_length=1, max_length=MAX_SUBJECT_LENGTH, description="The app's own id for the player. Case matters.")
]


@operation("POST", "/app/players", None, servers="only", example={"external_id": "42", "name": "Ada"})
def sign_in_app_player(
    caller: Caller,
    external_id: ExternalId,
    name: Name | None = None,
    avatar_url: AvatarUrl | None = None,
    device: Device = "",
) -> SignInView:
    """Get a token for one of my app's players, who is created the first time.

    A `name` or an `avatar_url` replaces the old one. An empty `avatar_url` removes it.
    """
    user, token = services.sign_in(
        app_id=caller.app_id, external_id=external_id, name=name, avatar_url=avatar_url, device=device
    )
    return SignInView(token, view_user(user))


@operation("GET", "/app/players", None, servers="only")
def app_players(
    caller: Caller, external_id: ExternalId | None = None, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[AppPlayerView]:
    """List the players whom my app made, newest first, or find one by `external_id`."""
    page = paginate(selectors.players_of(caller.app_id, external_id), "-created_at", cursor, limit, lambda user: user)
    return Page(view_players(page.items), page.next_cursor)


@operation("GET", "/app/players/{user_id}", None, servers="only")
def app_player(caller: Caller, user_id: Id) -> AppPlayerView:
    """Get a player whom my app made."""
    return view_players([selectors.own_player(caller.app_id, user_id)])[0]


@operation("POST", "/app/players/{user_id}/logout", None, servers="only")
def sign_out_app_player(caller: Caller, user_id: Id, unlink_identities: bool = False) -> None:
    """Revoke every token of one of my app's players, which closes their streams and stops their push.

    They can sign in again with an ID token, unless I also unlink their identities.
    """
    sign_out(user=selectors.own_player(caller.app_id, user_id), unlink_identities=unlink_identities)


@operation("DELETE", "/app/players/{user_id}", None, servers="only", slow=True)
def delete_app_player(caller: Caller, user_id: Id) -> None:
    """Delete a player whom my app made. Their games stay for the other players, without their name."""
    delete_account(user=selectors.own_player(caller.app_id, user_id))
