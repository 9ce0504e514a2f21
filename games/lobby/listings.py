"""Lists public tables and connected players, leaving out anyone the reader has blocked or is blocked by."""

from django.db.models import Exists, OuterRef

from accounts.blocks import avoided_by
from accounts.models import User
from games.live import presence
from games.lobby.paces import Pace, tables_at
from games.lobby.views import ConnectedPlayer, TableListing, view_listing
from games.rules.terms import Status
from games.rules.variants import VariantName
from games.tables.models import Participant, TableRow
from games.tables.table import Visibility
from games.tables.table_talk import starting_names
from whist_service.kernel.paging import Page, paginate


def public_tables(
    *,
    reader_id: str,
    status: Status,
    variant: VariantName | None,
    pace: Pace | None,
    rated: bool | None,
    empty_seats: int,
    cursor: str | None,
    limit: int,
) -> Page[TableListing]:
    rows = TableRow.objects.filter(status=status, visibility=Visibility.PUBLIC)
    if status is Status.WAITING:
        # A rematch's seats are kept for its players.
        rows = rows.filter(empty_seats__gte=empty_seats, rematch_of=None)
    if variant:
        rows = rows.filter(variant=variant)
    if pace:
        rows = rows.filter(tables_at(pace))
    if rated is not None:
        rows = rows.filter(rated=rated)
    rows = rows.exclude(Exists(Participant.objects.filter(avoided_by(reader_id, "user_id"), table=OuterRef("pk"))))
    return paginate(rows, "-created_at", cursor, limit, view_listing)


def connected_players(reader_id: str, cursor: str | None, limit: int) -> Page[ConnectedPlayer]:
    users = User.objects.filter(id__in=presence.leased_user_ids(), is_active=True).exclude(avoided_by(reader_id, "id"))
    names = starting_names(reader_id)
    return paginate(
        users, "id", cursor, limit, lambda user: ConnectedPlayer(user.id, names.get(user.id, user.name), user.is_bot)
    )
