"""Invitations to a table, by username."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.blocks import avoided_by
from accounts.models import User
from games.lobby.models import Invitation
from games.rules.seating import require_waiting
from games.rules.terms import Status
from games.tables import access, store
from games.tables.changes import rules_refusals
from games.tables.models import Participant
from games.tables.table import Table
from whist_service.kernel import limits, notices
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.notices import Notice, NoticeKind

MAX_SENT_PER_HOUR = 100
LIFETIME = timedelta(days=30)


def invite(*, table_id: str, inviter_id: str, username: str) -> Invitation:
    """Invites a player on behalf of anyone seated. Inviting them again changes nothing and sends no notice."""
    table = store.load(table_id)
    access.require_seat(table, inviter_id)
    with rules_refusals():
        require_waiting(table.state)
    limits.spend("invitations by this user", inviter_id, MAX_SENT_PER_HOUR, 3600)
    invitee = User.objects.filter(username=User.normalize_username(username), is_active=True).first()
    if invitee is None:
        raise Refusal(Code.NOT_FOUND, "username: no player has it.", "username")
    if table.seat_of(invitee.id):
        raise Refusal(Code.ALREADY_SEATED, "That player already sits at this table.")
    if not access.may_sit_with(invitee.id, table):
        raise Refusal(Code.FORBIDDEN, "That player can't be invited to this table.")
    return send(table, inviter_id, invitee.id)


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
        raise Refusal(Code.NOT_FOUND, "You have no such invitation. It may have been withdrawn.")
    return invitation


def mark_accepted(table_id: str, user_id: str) -> None:
    if Invitation.objects.filter(table_id=table_id, invitee_id=user_id, accepted=False).update(accepted=True):
        notices.outdate([user_id])


def announce_lapse(which: Q) -> None:
    """Outdates the notices of these invitations, which can no longer be accepted."""
    unanswered = Invitation.objects.filter(which, accepted=False)
    notices.outdate(unanswered.values_list("invitee_id", flat=True))


def dismiss(*, invitation_id: str, user_id: str) -> None:
    """Deletes an invitation, when its invitee declines it or its inviter withdraws it."""
    if invitation := involving(user_id).filter(id=invitation_id).first():
        invitation.delete()
        notices.outdate([invitation.invitee_id])


def involving(user_id: str) -> QuerySet[Invitation]:
    mine = Invitation.objects.filter(Q(invitee_id=user_id) | Q(inviter_id=user_id))
    return mine.select_related("inviter", "table__rematch_of")


def open_to(user_id: str) -> QuerySet[Invitation]:
    return _open().filter(invitee_id=user_id).exclude(avoided_by(user_id, "inviter_id"))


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


def _open() -> QuerySet[Invitation]:
    is_seated = Exists(Participant.objects.filter(table=OuterRef("table"), user=OuterRef("invitee")))
    waiting = Invitation.objects.filter(accepted=False, table__status=Status.WAITING).exclude(is_seated)
    return waiting.select_related("inviter", "table__rematch_of")
