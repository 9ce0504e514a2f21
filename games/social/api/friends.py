"""Friends and friend requests."""

from enum import StrEnum

from games.live import presence
from games.social import friends, selectors
from games.social.models import Friendship, FriendshipStatus
from games.social.profiles import profile_of, profiles_of
from games.social.views import FriendRequestView, FriendView, ProfileView
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate


class FriendRequestDirection(StrEnum):
    """Requests to me, or from me."""

    RECEIVED = "received"
    SENT = "sent"


@operation("PUT", "/me/friends/{user_id}", Scope.PLAY, errors=(Code.NO_TABLE_TALK,))
def add_friend(caller: Caller, user_id: Id) -> ProfileView:
    """Ask a player to be my friend, or accept their request. Refused while we are in a game together."""
    friends.add(user_id=caller.user_id, other_id=user_id)
    return profile_of(user_id, caller.user_id)


@operation("DELETE", "/me/friends/{user_id}", Scope.PLAY, errors=(Code.NO_TABLE_TALK,))
def remove_friend(caller: Caller, user_id: Id) -> None:
    """Remove a friend, decline their request or withdraw mine. Refused while we are in a game together."""
    friends.remove(user_id=caller.user_id, other_id=user_id)


@operation("GET", "/me/friends", Scope.READ)
def my_friends(caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT) -> Page[FriendView]:
    """List my friends, newest first, with who is online."""
    page, profiles = _page(caller.user_id, FriendshipStatus.FRIENDS, cursor, limit)
    online = presence.connected(profiles)
    items = [FriendView(profiles[row.other_id], row.other_id in online, row.since) for row in page.items]
    return Page(items, page.next_cursor)


@operation("GET", "/me/friend-requests", Scope.READ)
def my_friend_requests(
    caller: Caller,
    direction: FriendRequestDirection = FriendRequestDirection.RECEIVED,
    cursor: Cursor | None = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[FriendRequestView]:
    """List the unanswered requests that I have received, or sent, newest first."""
    page, profiles = _page(caller.user_id, FriendshipStatus(direction), cursor, limit)
    return Page([FriendRequestView(profiles[row.other_id], row.since) for row in page.items], page.next_cursor)


def _page(
    user_id: str, status: FriendshipStatus, cursor: str | None, limit: int
) -> tuple[Page[Friendship], dict[str, ProfileView]]:
    rows = selectors.friendships(user_id).filter(status=status).select_related("other")
    page = paginate(rows, "-since", cursor, limit, lambda row: row)
    return page, profiles_of((row.other for row in page.items), user_id)
