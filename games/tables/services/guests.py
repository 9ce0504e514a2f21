"""Moves a guest's games to the account that they sign in to."""

from django.db import transaction
from django.dispatch import Signal
from msgspec.structs import replace

from accounts.models import User
from games.rules.terms import Status
from games.tables.access import may_sit_with
from games.tables.changes import change
from games.tables.models import Participant
from games.tables.services.seating import vacated
from games.tables.table import Table
from whist_service.kernel import notices

seats_moving = Signal()
"""With `guest` and `user`. A receiver returns the ids of the tables that must stay with the guest."""
seats_moved = Signal()
"""With `guest`, `user` and `table_ids`, inside the transaction that gave the guest's seats there to the user."""


def leave_where_kept_apart(*, guest: User, user: User) -> None:
    """Gives up the guest's seats at waiting tables that the user could not have joined."""

    def decide(table: Table) -> Table:
        seat = table.seat_of(guest.id)
        if seat is None or table.state.status is not Status.WAITING:
            return table
        return table if may_sit_with(user.id, table.with_occupant(seat, None)) else vacated(table, seat)

    for row in Participant.objects.filter(user=guest, status=Status.WAITING).order_by("table_id"):
        change(row.table_id, decide)


@transaction.atomic
def move_seats(*, guest: User, user: User) -> None:
    """A tournament's game stays with the guest's entry. Nobody gets a second seat at a table, or at a daily board."""

    def decide(table: Table) -> Table:
        seat = table.seat_of(guest.id)
        if seat is None or table.seat_of(user.id) or table.setup.organised or (old := table.occupant(seat)) is None:
            return table
        if table.id in staying:
            return table
        if table.state.status is Status.WAITING:
            old = replace(old, name=user.name, is_guest=user.is_guest, is_bot=user.is_bot)
        return table.with_occupant(seat, replace(old, user_id=user.id))  # A game begun by a guest stays unrated.

    staying = {each for _, table_ids in seats_moving.send(Table, guest=guest, user=user) for each in table_ids or ()}
    moved = []
    # In one order, so that two players of the same tables can't deadlock.
    for row in Participant.objects.filter(user=guest).order_by("table_id"):
        if not change(row.table_id, decide).seat_of(guest.id):
            Participant.objects.filter(table=row.table_id, user=user).update(joined_at=row.joined_at)
            moved.append(row.table_id)
    if moved:
        seats_moved.send(Table, guest=guest, user=user, table_ids=moved)
        notices.outdate([guest.id, user.id])
