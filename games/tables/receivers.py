"""What tables do when an account changes, and what they have waiting for a player."""

from functools import partial
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from accounts import signals
from accounts.models import User
from games.rules.terms import Status
from games.tables import selectors, store
from games.tables.models import Participant, TableRow
from games.tables.services import directing, guests
from games.tables.table_talk import starting_names
from whist_service.kernel import notices
from whist_service.kernel.errors import Code, Refusal


@receiver(signals.account_changed)
def refresh_waiting_tables(user: User, **_: Any) -> None:
    for table_id in _table_ids(user, status=Status.WAITING):
        directing.refresh_player(table_id=table_id, user=user)


@receiver(signals.name_replaced)
def rename_player(user: User, **_: Any) -> None:
    for table_id in _table_ids(user):
        # After the commit, since an organiser locks a tournament before its tables, and moves must not wait.
        transaction.on_commit(partial(directing.rename_player, table_id=table_id, user=user))


@receiver(signals.account_erasing)
def forget_player(user: User, **_: Any) -> None:
    for table_id in _table_ids(user):
        directing.forget_player(table_id=table_id, user_id=user.id)


@receiver(signals.guest_signed_in)
def move_guests_games(guest: User, user: User, **_: Any) -> None:
    guests.leave_where_kept_apart(guest=guest, user=user)
    if guest != user:
        guests.move_seats(guest=guest, user=user)


@receiver(signals.export_requested)
def export_tables(user: User, **_: Any) -> dict[str, Any]:
    rows = TableRow.objects.filter(participants__user=user).order_by("created_at")
    return {"tables": [selectors.view_for(store.from_row(row), user.id) for row in rows.iterator()]}


@receiver(signals.names_requested)
def names_in_play(reader_id: str, **_: Any) -> dict[str, str]:
    return starting_names(reader_id)


@receiver(signals.table_reported)
def require_table(table_id: str, **_: Any) -> None:
    # Not only those that the reporter may see: the one complained of may have removed them from it.
    if not TableRow.objects.filter(id=table_id).exists():
        raise Refusal(Code.NOT_FOUND, "table_id: there is no such table.", "table_id")


notices.pending_source(selectors.games_in_play)


def _table_ids(user: User, **filters: str) -> list[str]:
    # In one order, so that two players of the same tables can't deadlock.
    return list(
        Participant.objects.filter(user=user, **filters).order_by("table_id").values_list("table_id", flat=True)
    )
