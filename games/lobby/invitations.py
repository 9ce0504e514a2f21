"""Invitations to a table, by username or by user id."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.app_players import seatable
from accounts.blocks import avoided_by
from accounts.communities import COMMON, communities_of, community_of, in_community
from accounts.models import User
from games.lobby.models import Invitation, Rematch
from games.rules.seating import require_waiting
from games.rules.terms import Status
from games.social.selectors import friend_ids
from games.tables import access, store
from games.tables.changes import rules_refusals
from games.tables.models import Participant
from games.tables.table import Table
from games.tables.table_talk import kept_from_talking
from whist_service.kernel import limits, notices
from whist_service.kernel.errors import Code, Refusal, invalid
from whist_service.kernel.notices import Notice, NoticeKind

MAX_SENT_PER_HOUR = 100
LIFETIME = timedelta(days=30)


def invite(*, table_id: str, inviter_id: str, username: str | None = None, user_id: str | None = None) -> Invitation:
    """Invites a player on behalf of anyone seated. Inviting them again changes nothing and sends no notice."""
    if (username is None) == (user_id is None):
        raise invalid("username", "give either it or `user_id`, and not both.")
    table = store.load(table_id)
    access.require_seat(table, inviter_id)
    with rules_refusals():
        require_waiting(table.state)
    limits.spend(gettext_noop("invitations by this user"), inviter_id, MAX_SENT_PER_HOUR, 3600)
    field, named = ("user_id", Q(id=user_id)) if username is None else ("username", _has_username(username))
    if (invitee := User.objects.filter(named, is_active=True).first()) is None:
        raise Refusal(Code.NOT_FOUND, f"{field}: " + _("no player has it."), field)
    if table.seat_of(invitee.id):
        raise Refusal(Code.ALREADY_SEATED, _("That player already sits at this table."))
    if not access.may_sit_with(invitee.id, table, mixed_at(previous_of(table_id))):
        raise Refusal(Code.FORBIDDEN, _("That player can't be invited to this table."))
    # A game shows strangers each other's ids, but not their usernames.
    if user_id in kept_from_talking(inviter_id) and user_id not in friend_ids(inviter_id):
        raise Refusal(Code.NO_TABLE_TALK, _("You are in a game with that player. Invite them when it is over."))
    return send(table, inviter_id, invitee.id)


def previous_of(table_id: str) -> Table | None:
    """Returns the table of which this one is the rematch, if it is one."""
    rematch = Rematch.objects.filter(table_id=table_id).first()
    return store.load(rematch.previous_id) if rematch else None


def mixed_at(previous: Table | None) -> set[str]:
    """Returns those who may meet across communities at a table's rematch, as an app's server may seat them together."""
    if previous is None:
        return set()
    apps = set(communities_of(previous.user_ids).values()) - {COMMON}
    return seatable(apps.pop(), previous.user_ids) if len(apps) == 1 else set()


@transaction.atomic
def send(table: Table, inviter_id: str, invitee_id: str) -> Invitation:
    to_this_table = Invitation.objects.filter(table_id=table.id, invitee_id=invitee_id)
    to_this_table.filter(accepted=True).delete()  # They joined earlier, and then left.
    invitation, is_new = to_this_table.get_or_create(
        table_id=table.id, invitee_id=invitee_id, defaults={"inviter_id": inviter_id}
    )
    if is_new:
        notices.send([notice_of(invitation)])
    return invitation


def find(invitation_id: str, *, among: QuerySet[Invitation]) -> Invitation:
    if (invitation := among.filter(id=invitation_id).first()) is None:
        raise Refusal(Code.NOT_FOUND, _("You have no such invitation. It may have been withdrawn."))
    return invitation


def mark_accepted(table_id: str, user_id: str) -> None:
    if Invitation.objects.filter(table_id=table_id, invitee_id=user_id, accepted=False).update(accepted=True):
        notices.outdate([user_id])


def announce_lapse(which: Q) -> None:
    """Outdates the notices of these invitations, which can no longer be accepted."""
    unanswered = Invitation.objects.filter(which, accepted=False)
    notices.outdate(unanswered.values_list("invitee_id", flat=True))


def move_to(*, guest_id: str, user_id: str) -> None:
    """Gives a guest's invitations, sent and received, to the user whom they have signed in as."""
    Invitation.objects.filter(inviter_id=guest_id).exclude(invitee_id=user_id).update(inviter_id=user_id)
    held = Invitation.objects.filter(invitee_id=user_id).values("table_id")
    if Invitation.objects.filter(invitee_id=guest_id).exclude(table__in=held).update(invitee_id=user_id):
        notices.outdate([guest_id, user_id])


def dismiss(*, invitation_id: str, user_id: str) -> None:
    """Deletes an invitation, when its invitee declines it or its inviter withdraws it."""
    if invitation := involving(user_id).filter(id=invitation_id).first():
        invitation.delete()
        notices.outdate([invitation.invitee_id])


def involving(user_id: str) -> QuerySet[Invitation]:
    mine = Invitation.objects.filter(Q(invitee_id=user_id) | Q(inviter_id=user_id))
    return mine.select_related("inviter", "table__rematch_of")


def open_to(user_id: str) -> QuerySet[Invitation]:
    ours = in_community(community_of(user_id), "inviter__app") | Q(table__rematch_of__isnull=False)
    return _open().filter(ours, invitee_id=user_id).exclude(avoided_by(user_id, "inviter_id"))


def open_at(table_id: str, user_id: str) -> QuerySet[Invitation]:
    access.require_seat(store.load(table_id), user_id)
    return _open().filter(table_id=table_id)


def notice_of(invitation: Invitation) -> Notice:
    return Notice(
        NoticeKind.INVITED,
        invitation.invitee_id,
        invitation.created_at,
        invitation.table_id,
        invitation_id=invitation.id,
    )


def delete_old() -> None:
    Invitation.objects.filter(created_at__lt=timezone.now() - LIFETIME).delete()


def _has_username(typed: str) -> Q:
    return Q(username=User.normalize_username(typed))


def _open() -> QuerySet[Invitation]:
    is_seated = Exists(Participant.objects.filter(table=OuterRef("table"), user=OuterRef("invitee")))
    waiting = Invitation.objects.filter(accepted=False, table__status=Status.WAITING).exclude(is_seated)
    return waiting.select_related("inviter", "table__rematch_of")
