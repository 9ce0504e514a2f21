"""Reads friendships, and decides whom a caller may look up."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from accounts.app_players import seatable
from accounts.communities import communities_of, community_of, community_of_caller, in_community
from games.rules.terms import Status
from games.social.models import Friendship, FriendshipStatus
from games.tables.models import Participant
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal


def visible_ids(user_ids: Iterable[str], caller: Caller) -> set[str]:
    """Leaves out players of another community, unless they sat with the caller, or the caller may seat them."""
    own, communities = community_of_caller(caller), communities_of(user_ids)
    if not (others := {user_id for user_id, community in communities.items() if community != own}):
        return set(communities)
    if caller.is_server:
        known = seatable(caller.app_id, others)
    else:
        met = Participant.objects.filter(user_id__in=others, table__participants__user_id=caller.user_id)
        known = set(met.values_list("user_id", flat=True))
    return (communities.keys() - others) | known


def require_visible(user_id: str, caller: Caller) -> None:
    if not visible_ids([user_id], caller):
        raise Refusal(Code.NOT_FOUND, _("There is no such player."))


def friend_ids(user_id: str) -> set[str]:
    return set(friendships(user_id).filter(status=FriendshipStatus.FRIENDS).values_list("other_id", flat=True))


def friendships(user_id: str) -> QuerySet[Friendship]:
    """The friends and requests that a user is shown: not those who are suspended, or in another community."""
    mine = Friendship.objects.filter(is_current(), user_id=user_id, other__is_active=True)
    return mine.filter(in_community(community_of(user_id), "other__app"))


def is_current() -> Q:
    """A friendship that a block ended lasts, for the blocked player, as long as the games that the two were in."""
    shared_games = Participant.objects.filter(
        user=OuterRef("user"),
        status=Status.PLAYING,
        joined_at__lte=OuterRef("ended_at"),
        table__participants__user=OuterRef("other"),
    )
    return Q(ended_at=None) | Q(Exists(shared_games))
