"""Making and ending friendships."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.blocks import blocked_pairs
from accounts.communities import are_one_community
from accounts.models import User
from games.social import selectors
from games.social.locks import lock_players
from games.social.models import Friendship, FriendshipStatus
from games.tables.table_talk import in_play_with
from whist_service.kernel import limits, notices
from whist_service.kernel.errors import Code, Refusal, invalid
from whist_service.kernel.languages import grouped
from whist_service.kernel.notices import Notice, NoticeKind

MAX_FRIENDS = 1000
MAX_REQUESTS_PER_HOUR = 200
MAX_REQUESTS_PER_DAY_TO_ONE_PLAYER = 5


@transaction.atomic
def add(*, user_id: str, other_id: str) -> None:
    """Sends a request, or accepts the other player's. Asking again changes nothing and sends no notice."""
    if user_id == other_id:
        raise invalid("user_id", _("you can't be your own friend."))
    lock_players(user_id, other_id)
    mine = selectors.friendships(user_id)
    status = mine.filter(other_id=other_id).values_list("status", flat=True).first()
    if status in (FriendshipStatus.FRIENDS, FriendshipStatus.SENT):
        return
    _refuse_table_talk(user_id, other_id)
    if not _may_be_friends(user_id, other_id):
        raise Refusal(Code.FORBIDDEN, _("That player can't be added as a friend."))
    # A request counts for its sender, so that its answer can't take them over the limit.
    if mine.exclude(status=FriendshipStatus.RECEIVED).count() >= MAX_FRIENDS:
        detail = _("You have %(count)s friends and unanswered requests, the most allowed. Remove one first.")
        raise Refusal(Code.CONFLICT, detail % {"count": grouped(MAX_FRIENDS)})
    if status == FriendshipStatus.RECEIVED:
        _accept(user_id, other_id)
    else:
        _request(user_id, other_id)


@transaction.atomic
def remove(*, user_id: str, other_id: str) -> None:
    """Ends a friendship, declines a request or withdraws one. It sends no notice."""
    if Friendship.objects.filter(selectors.is_current(), user_id=user_id, other_id=other_id).exists():
        lock_players(user_id, other_id)
        _refuse_table_talk(user_id, other_id)
        _both_sides(user_id, other_id).delete()
        notices.outdate([user_id, other_id])


@transaction.atomic
def end_for_block(*, blocker_id: str, blocked_id: str) -> None:
    """A block can't wait for the end of a game. So that it is no signal, the blocked player's side does."""
    lock_players(blocker_id, blocked_id)
    sides = _both_sides(blocker_id, blocked_id)
    if blocked_id in in_play_with(blocker_id):
        sides.filter(user_id=blocked_id, ended_at=None).update(ended_at=timezone.now())
        sides = sides.filter(user_id=blocker_id)
    sides.delete()


def delete_ended() -> None:
    Friendship.objects.filter(ended_at__isnull=False).exclude(selectors.is_current()).delete()


def notice_of(received: Friendship) -> Notice:
    return Notice(NoticeKind.FRIEND_REQUESTED, received.user_id, received.since, player_id=received.other_id)


def _request(user_id: str, other_id: str) -> None:
    limits.spend(
        gettext_noop("friend requests to one player"),
        f"{user_id} {other_id}",
        MAX_REQUESTS_PER_DAY_TO_ONE_PLAYER,
        86_400,
    )
    limits.spend(gettext_noop("friend requests by this user"), user_id, MAX_REQUESTS_PER_HOUR, 3600)
    _both_sides(user_id, other_id).delete()  # A side that a block ended may still be there.
    now = timezone.now()
    sent = Friendship(user_id=user_id, other_id=other_id, status=FriendshipStatus.SENT, since=now)
    received = Friendship(user_id=other_id, other_id=user_id, status=FriendshipStatus.RECEIVED, since=now)
    Friendship.objects.bulk_create([sent, received])
    notices.send([notice_of(received)])


def _accept(user_id: str, other_id: str) -> None:
    _both_sides(user_id, other_id).update(status=FriendshipStatus.FRIENDS, since=(now := timezone.now()))
    notices.send([Notice(NoticeKind.FRIEND_ACCEPTED, other_id, now, player_id=user_id)])
    notices.outdate([user_id])


def _refuse_table_talk(user_id: str, other_id: str) -> None:
    if other_id in in_play_with(user_id):
        raise Refusal(Code.NO_TABLE_TALK, _("You are in a game with that player. Try again when it is over."))


def _may_be_friends(user_id: str, other_id: str) -> bool:
    """All three causes get one error, so that it doesn't give a block away."""
    pair = [user_id, other_id]
    is_active = User.objects.filter(id=other_id, is_active=True).exists()
    return is_active and not blocked_pairs(pair) and are_one_community(pair)


def _both_sides(user_id: str, other_id: str) -> QuerySet[Friendship]:
    return Friendship.objects.filter(Q(user_id=user_id, other_id=other_id) | Q(user_id=other_id, other_id=user_id))
