"""Finding a table, or someone to play with."""

from typing import Annotated

from msgspec import Meta

from games.lobby import listings
from games.lobby.paces import Pace
from games.lobby.views import ConnectedPlayer, TableListing
from games.rules.terms import Status
from games.rules.variants import VariantName
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import invalid
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page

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
    return listings.public_tables(
        reader_id=caller.user_id,
        status=status,
        variant=variant,
        pace=pace,
        rated=rated,
        empty_seats=empty_seats,
        cursor=cursor,
        limit=limit,
    )


@operation("GET", "/lobby/players", Scope.READ)
def connected_players(
    caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[ConnectedPlayer]:
    """List the players who have a stream open, or have made a request in the last 45 seconds."""
    return listings.connected_players(caller.user_id, cursor, limit)
