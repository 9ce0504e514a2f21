"""What one player may see of another."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from accounts.models import User
from games.social import selectors
from games.social.avatars import avatars_of
from games.social.models import FriendshipStatus
from games.social.views import ProfileView
from games.tables.table import Occupant
from games.tables.table_talk import starting_occupants
from whist_service.kernel.errors import Code, Refusal


def profile_of(user_id: str, reader_id: str) -> ProfileView:
    if not (found := profiles_of(User.objects.filter(id=user_id), reader_id)):
        raise Refusal(Code.NOT_FOUND, _("There is no such player."))
    return found[user_id]


def profiles_of(users: Iterable[User], reader_id: str) -> dict[str, ProfileView]:
    """Builds these users' profiles, in a fixed number of queries. A server's `reader_id` is ""."""
    if not (by_id := {user.id: user for user in users}):
        return {}
    avatars, frozen = avatars_of(by_id, reader_id), starting_occupants(reader_id)
    statuses = dict(selectors.friendships(reader_id).filter(other_id__in=by_id).values_list("other_id", "status"))

    def view(user: User) -> ProfileView:
        shown: Occupant | User = frozen.get(user.id) or user
        status = FriendshipStatus(statuses[user.id]) if user.id in statuses else None
        avatar = avatars.get(user.id)
        return ProfileView(user.id, shown.name, shown.is_bot, shown.is_guest, avatar, user.created_at, status)

    return {user_id: view(user) for user_id, user in by_id.items()}
