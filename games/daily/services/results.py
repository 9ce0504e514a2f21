"""Counts finished boards, and follows them when a guest gets an account."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import F, QuerySet

from accounts.models import User
from games.daily.matchpoints import net_points
from games.daily.models import Attempt, Day, Standing
from games.rules.terms import Status
from games.tables import store


@transaction.atomic
def count_results(*, table_ids: Collection[str]) -> None:
    """Stores the result of each of these tables, which are over."""
    attempts = Attempt.objects.filter(table_id__in=table_ids)
    for attempt in attempts.select_related("table").order_by("table_id"):
        Attempt.objects.filter(pk=attempt.pk).update(net=net_points(store.from_row(attempt.table).state))
    _outdate(attempts)


def count_own_results(*, user_id: str) -> None:
    """Counts what a player has just finished. An app asks for the result sooner than the outbox would bring it."""
    over = Attempt.objects.filter(user_id=user_id, net=None, table__status__in=[Status.FINISHED, Status.ABANDONED])
    if table_ids := list(over.values_list("table_id", flat=True)):
        count_results(table_ids=table_ids)


def move_attempts(*, user: User, table_ids: Collection[str]) -> None:
    """Gives a user the attempts at the tables that they have taken over from a guest."""
    attempts = Attempt.objects.filter(table_id__in=table_ids)
    if list(attempts.select_for_update().order_by("table_id")):  # In the order in which they are counted.
        attempts.update(user=user)
        _outdate(attempts)


def rank_new_account(*, user: User) -> None:
    """Brings the boards that an account played as a guest into the standings."""
    if not user.is_guest and not Standing.objects.filter(user=user).exists():
        _outdate(Attempt.objects.filter(user=user))


def _outdate(attempts: QuerySet[Attempt]) -> None:
    # In one order, so that two callers can't deadlock.
    for day_id in sorted(set(attempts.values_list("board__day_id", flat=True))):
        Day.objects.filter(pk=day_id).update(changes=F("changes") + 1)
