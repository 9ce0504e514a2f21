"""The structs that the lobby's API returns. None of them holds a card."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from games.lobby.models import QUEUED, Invitation, QueueEntry, QueueStatus
from games.lobby.paces import Pace, pace_of
from games.rules.event_types import Games
from games.rules.options import Rules
from games.rules.seats import Tally
from games.rules.terms import BotLevel, Status
from games.rules.variants import VariantName
from games.tables import store
from games.tables.models import TableRow
from games.tables.table_talk import starting_names
from games.tables.views import SeatingView, view_seats


class TableListing(Struct, frozen=True):
    """A summary of a table, for someone who has no seat at it."""

    id: str
    variant: VariantName
    status: Status
    rules: Rules
    seats: list[SeatingView]
    score: Tally
    turn_seconds: int | None
    pace: Pace
    rated: bool
    preset: bool
    created_at: datetime
    games: Games


class ConnectedPlayer(Struct, frozen=True):
    """A player who is connected now."""

    id: str
    name: str
    is_bot: bool


class InviteLink(Struct, frozen=True):
    """A table's invite code and link. Anyone who has either can take a seat until the game starts."""

    code: str
    url: Annotated[str, Meta(description="Relative to the service, unless it knows its public address.")]


class InvitationView(Struct, frozen=True):
    """An invitation to a table."""

    id: str
    table: TableListing
    inviter_id: str
    inviter_name: str
    invitee_id: str
    rematch_of: Annotated[str | None, Meta(description="For a rematch, the id of the table before.")]
    created_at: datetime


class QueueEntryView(Struct, frozen=True):
    """A player's, or a pair's, place in the queue for a game."""

    status: QueueStatus
    since: Annotated[datetime, Meta(description="When it got this status.")]
    variant: VariantName
    pace: Pace
    bots_after_seconds: int | None
    bot_level: BotLevel
    user_ids: list[str]
    pair_code: Annotated[str | None, Meta(description="For the partner to join with.")]
    table_id: Annotated[str | None, Meta(description="Once it is `matched`. The game has begun.")]
    with_bot_accounts: bool
    max_games: int
    is_busy: Annotated[bool, Meta(description="It is skipped for now, because a player is in another game.")]


class QueueSize(Struct, frozen=True):
    """How many are waiting for one variant and pace, the caller included."""

    variant: VariantName
    pace: Pace
    people: int
    bot_accounts: int


def view_listing(row: TableRow) -> TableListing:
    table = store.from_row(row)
    state, turn_seconds = table.state, table.setup.turn_seconds
    return TableListing(
        id=table.id,
        variant=state.variant,
        status=state.status,
        rules=state.rules,
        seats=view_seats(table),
        score=state.score,
        turn_seconds=turn_seconds,
        pace=pace_of(turn_seconds),
        rated=table.is_rated,
        preset=state.preset,
        created_at=table.created_at,
        games=state.games,
    )


def invitation_viewer(reader_id: str) -> Callable[[Invitation], InvitationView]:
    return partial(_view_invitation, starting_names(reader_id))


def _view_invitation(names: Mapping[str, str], invitation: Invitation) -> InvitationView:
    listing = view_listing(invitation.table)
    seats = [replace(each, name=names.get(each.user_id or "", each.name)) for each in listing.seats]
    rematch = getattr(invitation.table, "rematch_of", None)
    return InvitationView(
        id=invitation.id,
        table=replace(listing, seats=seats),
        inviter_id=invitation.inviter_id,
        inviter_name=names.get(invitation.inviter_id, invitation.inviter.name),
        invitee_id=invitation.invitee_id,
        rematch_of=rematch.previous_id if rematch else None,
        created_at=invitation.created_at,
    )


def view_entry(entry: QueueEntry) -> QueueEntryView:
    status = QueueStatus(entry.status)
    return QueueEntryView(
        status=status,
        since=entry.since,
        variant=VariantName(entry.variant),
        pace=Pace(entry.pace),
        bots_after_seconds=entry.bots_after_seconds,
        bot_level=BotLevel(entry.bot_level),
        user_ids=sorted(place.user_id for place in entry.places.all()),
        pair_code=entry.pair_code if status is QueueStatus.AWAITING_PARTNER else None,
        table_id=entry.table_id,
        with_bot_accounts=entry.with_bot_accounts,
        max_games=entry.max_games,
        is_busy=entry.is_busy and entry.status in QUEUED,
    )
