"""Profiles, avatars and recent players."""

from typing import Annotated

from msgspec import Meta

from accounts.models import User
from accounts.services import user_of
from games.social import avatars
from games.social.avatars import AvatarUrl
from games.social.profiles import profile_of, profiles_of
from games.social.recent_players import recent_players
from games.social.selectors import require_visible, visible_ids
from games.social.views import ProfileView, RecentPlayerView
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, invalid
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Limit

MAX_IDS = 100
Ids = Annotated[str, Meta(description=f"Up to {MAX_IDS} user ids, with commas between them.")]


@operation("GET", "/players/{user_id}", Scope.READ, servers="too")
def player_profile(caller: Caller, user_id: Id) -> ProfileView:
    """Get a player's public profile."""
    require_visible(user_id, caller)
    return profile_of(user_id, caller.user_id)


@operation("GET", "/players", Scope.READ, servers="too")
def player_profiles(caller: Caller, ids: Ids) -> list[ProfileView]:
    """Get several public profiles, in the order asked. An id that no player has is left out."""
    asked = list(dict.fromkeys(ids.replace(",", " ").split()))
    if len(asked) > MAX_IDS:
        raise invalid("ids", f"ask for at most {MAX_IDS} at once.")
    found = profiles_of(User.objects.filter(id__in=visible_ids(asked, caller)), caller.user_id)
    return [found[each] for each in asked if each in found]


@operation(
    "PUT",
    "/me/avatar",
    Scope.ACCOUNT,
    app_players=True,
    errors=(Code.NOT_FOUND,),
    example={"url": "<the picture's URL>"},
)
def set_my_avatar(caller: Caller, url: AvatarUrl) -> ProfileView:
    """Set my avatar. Those in a game with me see the change when it ends."""
    avatars.set_avatar(user=user_of(caller), url=url, field="url")
    return profile_of(caller.user_id, caller.user_id)


@operation("DELETE", "/me/avatar", Scope.ACCOUNT, app_players=True, errors=(Code.NOT_FOUND,))
def delete_my_avatar(caller: Caller) -> None:
    """Remove my avatar."""
    avatars.set_avatar(user=user_of(caller), url=None)


@operation("GET", "/me/recent-players", Scope.READ, cost=5)
def my_recent_players(caller: Caller, limit: Limit = DEFAULT_LIMIT) -> list[RecentPlayerView]:
    """List the people from my last 50 tables, newest first and each once."""
    return recent_players(caller.user_id, limit)
