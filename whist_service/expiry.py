"""Expires unused tables and guests. A setting of 0 days turns that expiry off."""

from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef

from accounts.models import Token, User, guest_filter
from accounts.services import delete_account
from games.rules import play
from games.rules.terms import Status
from games.tables.changes import change
from games.tables.models import Participant, TableRow
from games.tables.table import Table, Visibility

_GUEST_BATCH_SIZE = 5000


def expire_tables(*, now: datetime) -> None:
    """Abandon tables that nobody started, and games with no clock in which nobody moves. Logs are kept."""
    for status, days in (Status.WAITING, settings.EXPIRE_WAITING_DAYS), (Status.PLAYING, settings.EXPIRE_UNTIMED_DAYS):
        if days:
            since = now - timedelta(days=days)
            # The visibility and the creation are here for the index.
            old = TableRow.objects.filter(status=status, visibility__in=list(Visibility), created_at__lt=since)
            for table_id, version in list(old.filter(updated_at__lt=since, due_at=None).values_list("id", "version")):
                change(table_id, partial(_abandoned_if_still, version))


def _abandoned_if_still(version: int, table: Table) -> Table:
    if table.version != version or table.setup.organised:
        return table
    return table.with_events(play.abandon(table.state))


def expire_guests(*, now: datetime) -> None:
    if not settings.EXPIRE_GUESTS_DAYS:
        return
    since = now - timedelta(days=settings.EXPIRE_GUESTS_DAYS)
    stale = User.objects.filter(
        ~Exists(Token.objects.filter(user=OuterRef("pk"), last_used_at__gte=since)),
        ~Exists(Participant.objects.filter(user=OuterRef("pk"), status__in=[Status.WAITING, Status.PLAYING])),
        guest_filter(),
        created_at__lt=since,
    )
    for user_id in list(stale.values_list("pk", flat=True)[:_GUEST_BATCH_SIZE]):
        with transaction.atomic():
            if guest := stale.select_for_update().filter(pk=user_id).first():  # Unless it has just come back.
                delete_account(user=guest)
