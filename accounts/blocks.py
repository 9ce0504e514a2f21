"""Blocks between players."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts import signals
from accounts.models import Block, User
from whist_service.kernel import notices
from whist_service.kernel.errors import Code, Refusal, invalid
from whist_service.kernel.languages import grouped

MAX_BLOCKS = 1000


def blocked_pairs(user_ids: Iterable[str]) -> set[frozenset[str]]:
    """The pairs among these users in which either has blocked the other."""
    ids = set(user_ids)
    if len(ids) < 2:
        return set()
    blocks = Block.objects.filter(blocker_id__in=ids, blocked_id__in=ids)
    return {frozenset(pair) for pair in blocks.values_list("blocker_id", "blocked_id")}


def avoided_by(user_id: str, column: str) -> Q:
    """Returns a filter for rows whose `column` names someone this user has blocked, or is blocked by."""
    blocked = Block.objects.filter(blocker_id=user_id).values("blocked_id")
    blockers = Block.objects.filter(blocked_id=user_id).values("blocker_id")
    # With an OR, PostgreSQL expects nearly every table to be left out, and so reads them all.
    return Q(**{f"{column}__in": blocked.union(blockers, all=True)})


@transaction.atomic
def block(*, blocker: User, blocked: User) -> Block:
    if blocker == blocked:
        raise invalid("user_id", _("you can't block yourself."))
    if blocker.blocks.exclude(blocked=blocked).count() >= MAX_BLOCKS:
        detail = _("You have blocked %(count)s players, the most allowed. Unblock one first.")
        raise Refusal(Code.CONFLICT, detail % {"count": grouped(MAX_BLOCKS)})
    made, _is_new = Block.objects.get_or_create(blocker=blocker, blocked=blocked)
    signals.player_blocked.send(Block, blocker_id=blocker.id, blocked_id=blocked.id)
    notices.outdate([blocker.id, blocked.id])  # Their invitations to each other are no longer shown.
    return made


def unblock(*, blocker_id: str, blocked_id: str) -> None:
    Block.objects.filter(blocker_id=blocker_id, blocked_id=blocked_id).delete()
