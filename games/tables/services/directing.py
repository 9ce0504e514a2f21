"""What an admin, an organiser or the service itself does to a table. The caller has checked who may."""

from django.utils.translation import gettext as _
from msgspec.structs import replace

from accounts.fields import DELETED_NAME
from accounts.models import User
from games.rules import play, seating
from games.rules.seats import Seat, Team
from games.rules.terms import BotLevel, EndReason, Status
from games.tables.changes import change
from games.tables.services.seating import Player, occupant_for, vacated
from games.tables.table import Table, Visibility
from whist_service.kernel.errors import Code, Refusal


def abandon(*, table_id: str) -> Table:
    return change(table_id, lambda table: table.with_events(play.abandon(table.state)))


def forfeit(*, table_id: str, loser: Team) -> Table:
    """End the game as lost by one side. Unlike an abandoned game, it has a result and is rated."""
    return change(table_id, lambda table: table.with_events(play.forfeit(table.state, loser)))


def mark_away(*, table_id: str, user_id: str) -> Table:
    """Have a bot stand in for a player at once. The result is still the player's."""

    def decide(table: Table) -> Table:
        seat = table.seat_of(user_id)
        return table.with_events(play.go_away(table.state, seat)) if seat else table

    return change(table_id, decide)


def set_paused(*, table_id: str, paused: bool) -> Table:
    """Stop bots and clocks. Afterwards the player to move gets a whole clock."""
    return change(table_id, lambda table: table.with_setup(paused=paused))


def unseal(*, table_id: str, visibility: Visibility = Visibility.PUBLIC) -> Table:
    """Let spectators see the cards, now that every table has played these boards."""
    return change(table_id, lambda table: table.with_setup(sealed=False, visibility=visibility))


def substitute(*, table_id: str, seat: Seat, player: Player) -> Table:
    def decide(table: Table) -> Table:
        if isinstance(player, BotLevel):
            return table.with_events(seating.substitute(table.state, seat, player)).with_occupant(seat, None)
        if (held := table.seat_of(player.id)) is seat:
            return table
        if held:
            raise Refusal(Code.ALREADY_SEATED, _("%(name)s already sits at this table.") % {"name": player.name})
        taken = seating.substitute(table.state, seat, None)
        return table.with_events(taken).with_occupant(seat, occupant_for(player, seat))

    return change(table_id, decide)


def refresh_player(*, table_id: str, user: User) -> Table:
    """Update a player's name at a table that has not started. Later, a new name could be table talk."""

    def decide(table: Table) -> Table:
        seat = table.seat_of(user.id)
        if seat is None or table.state.status is not Status.WAITING or (old := table.occupant(seat)) is None:
            return table
        return table.with_occupant(seat, replace(old, name=user.name, is_guest=user.is_guest, is_bot=user.is_bot))

    return change(table_id, decide)


def rename_player(*, table_id: str, user: User) -> Table:
    """Show the name that staff chose, at a table in any state. The player didn't choose it, so it is no table talk."""

    def decide(table: Table) -> Table:
        seat = table.seat_of(user.id)
        if seat is None or (old := table.occupant(seat)) is None:
            return table
        return table.with_occupant(seat, replace(old, name=user.name))

    return change(table_id, decide)


def forget_player(*, table_id: str, user_id: str) -> Table:
    """Remove a deleted account from a table. A game in progress goes on, with a bot standing in."""

    def decide(table: Table) -> Table:
        seat, state = table.seat_of(user_id), table.state
        if seat is None or (old := table.occupant(seat)) is None:
            return table
        if state.status is Status.WAITING:
            return vacated(table, seat)
        table = table.with_occupant(seat, replace(old, user_id=None, name=DELETED_NAME))
        if table.setup.calls_off_no_shows and not state.chair(seat).has_acted:
            return table.with_events(play.abandon(state, EndReason.CALLED_OFF))
        return table.with_events(play.go_away(state, seat))

    return change(table_id, decide)
