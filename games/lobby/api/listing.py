"""The public tables, connected players and queues of the caller's community. A block hides tables and players."""

from typing import Annotated

from django.db.models import Count, Exists, OuterRef, Q
from msgspec import Meta

from accounts.blocks import avoided_by
from accounts.communities import COMMON, community_of, in_community
from accounts.models import User
from games.live import presence
from games.lobby.models import QueuePlace, QueueStatus
from games.lobby.paces import Pace, tables_at
from games.lobby.views import ConnectedPlayer, QueueSize, TableListing, view_listing
from games.rules.terms import Status
from games.rules.variants import VariantName
from games.tables.models import Participant, TableRow
from games.tables.table import Visibility
from games.tables.table_talk import starting_names
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import invalid
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate

EmptySeats = Annotated[int, Meta(ge=0, le=3, description="How many seats a waiting table must have free, at least.")]


@operation("GET", "/lobby/tables", Scope.READ)
def public_tables(
    caller: Caller,
    status: Status = Status.WAITING,
    variant: VariantName | None = None,
    pace: Pace | None = None,
    rated: bool | None = None,
    empty_seats: EmptySeats = 1,
    cursor: Cursor | None = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[TableListing]:
    """List public tables, newest first: `waiting` ones to join, or `playing` ones to watch."""
    if status.is_over:
        raise invalid("status", "the lobby lists tables that are waiting or playing.")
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
    community, seated = community_of(caller.user_id), Participant.objects.filter(table=OuterRef("pk"))
    if community != COMMON:  # A table of bots alone is in the common lobby.
        rows = rows.filter(Exists(seated))
    hidden = seated.filter(avoided_by(caller.user_id, "user_id") | ~in_community(community, "user__app"))
    return paginate(rows.exclude(Exists(hidden)), "-created_at", cursor, limit, view_listing)


@operation("GET", "/lobby/players", Scope.READ)
def connected_players(
    caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[ConnectedPlayer]:
    """List the players who have a stream open, or have made a request in the last 45 seconds."""
    ours = in_community(community_of(caller.user_id))
    connected = User.objects.filter(ours, id__in=presence.leased_user_ids(), is_active=True)
    users, names = connected.exclude(avoided_by(caller.user_id, "id")), starting_names(caller.user_id)
    return paginate(
        users, "id", cursor, limit, lambda user: ConnectedPlayer(user.id, names.get(user.id, user.name), user.is_bot)
    )


@operation("GET", "/lobby/queues", Scope.READ)
def queue_sizes(caller: Caller) -> list[QueueSize]:
    """Count who is waiting in matchmaking, for each variant and pace. An empty queue is left out."""
    ours = in_community(community_of(caller.user_id), "user__app")
    ready = Q(entry__status=QueueStatus.WAITING, entry__absent_since=None, entry__is_busy=False)
    waiting = QueuePlace.objects.filter(ours, ready)
    pools = waiting.values_list("entry__variant", "entry__pace").order_by("entry__variant", "entry__pace")
    rows = pools.annotate(
        people=Count("pk", filter=Q(user__is_bot=False)), bots=Count("pk", filter=Q(user__is_bot=True))
    )
    return [QueueSize(VariantName(variant), Pace(pace), people, bots) for variant, pace, people, bots in rows]
