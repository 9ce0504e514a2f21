"""Rematches, and accepting invitations, since any invitation may be to a rematch."""

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _
from msgspec.structs import replace

from accounts.models import User
from games.live.chat import Link
from games.lobby import invitations
from games.lobby.models import Invitation, Rematch
from games.rules.seating import empty_seats
from games.rules.seats import SEATS, Seat
from games.rules.terms import Status
from games.tables import access, store
from games.tables.models import TableRow
from games.tables.services import seating
from games.tables.table import Table
from games.tables.wording import fill
from whist_service.kernel.errors import Code, Refusal


@transaction.atomic
def request(*, table_id: str, user: User) -> Table:
    """Seats a player at the rematch. The first to ask creates its table and invites the others."""
    previous = _locked(table_id)
    access.require_seat(previous, user.id)
    if previous.setup.organised:
        raise Refusal(Code.FORBIDDEN, _("A tournament's game has no rematch."))
    if previous.setup.daily:
        raise Refusal(Code.FORBIDDEN, _("A daily board is played once, so it has no rematch."))
    if not previous.state.status.is_over:
        raise Refusal(
            Code.WRONG_PHASE,
            fill(_("A rematch comes after the game, and the table is %(status)s."), status=previous.state.status),
        )
    # If these players have had their rematch, they all meet again after the latest one.
    while (table := _rematch_of(previous)) and table.state.status.is_over:
        if set(table.user_ids) != set(previous.user_ids):
            break
        previous = _locked(table.id)
    if table is None or table.state.status.is_over:
        table = _create_table(previous, access.require_seat(previous, user.id), user)
    elif table.state.status is Status.PLAYING and not table.seat_of(user.id):
        raise Refusal(Code.WRONG_PHASE, _("The rematch has started without you."))
    return _take_seat(table, user, None, previous)


@transaction.atomic
def accept(*, invitation_id: str, user: User, seat: Seat | None) -> Table:
    table = store.load(invitations.find(invitation_id, among=user.invitations.all()).table_id)
    return _take_seat(table, user, seat, invitations.previous_of(table.id))


def links_of(table_id: str) -> list[Link]:
    """Links this table's chat to its rematch's, and to that of the table before."""
    links = []
    for row in Rematch.objects.filter(Q(previous_id=table_id) | Q(table_id=table_id)):
        game, rematch = store.load(row.previous_id), store.load(row.table_id)
        invited = Invitation.objects.filter(table_id=rematch.id, accepted=False).values_list("invitee_id", flat=True)
        links.append(Link(game, rematch, frozenset(game.user_ids) & {*rematch.user_ids, *invited}))
    return links


def _locked(table_id: str) -> Table:
    if (row := TableRow.objects.select_for_update(no_key=True).filter(id=table_id).first()) is None:
        raise store.no_such_table()
    return store.from_row(row)


def _rematch_of(previous: Table) -> Table | None:
    rematch = Rematch.objects.filter(previous_id=previous.id).first()
    return store.load(rematch.table_id) if rematch else None


def _create_table(previous: Table, seat: Seat, host: User) -> Table:
    bots = {each: level for each in SEATS if (level := previous.state.chair(each).level)}
    table = seating.create_table(
        variant=previous.state.variant,
        players={seat: host, **bots},
        maker=host,
        rules=previous.state.rules,
        setup=replace(previous.setup, origin="", app_id="", metadata={}, calls_off_no_shows=False, paused=False),
        deals=previous.shoe.presets,
    )
    Rematch.objects.update_or_create(previous_id=previous.id, defaults={"table_id": table.id})
    mixed = invitations.mixed_at(previous)
    for user_id in previous.user_ids:
        if user_id != host.id and access.may_sit_with(user_id, table, mixed):
            invitations.send(table, host.id, user_id)
    return table


def _take_seat(table: Table, user: User, seat: Seat | None, previous: Table | None) -> Table:
    """Seats a user. At a rematch they get their old seat if it is free, and the last to arrive starts the game."""
    if previous and seat is None and not table.seat_of(user.id):
        seat = old if (old := previous.seat_of(user.id)) in empty_seats(table.state) else None
    mixed = invitations.mixed_at(previous)
    table = seating.join(table_id=table.id, user=user, seat=seat, invite_code=table.invite_code, mixed=mixed)
    host_id = next((each.user_id for each in table.roster if each and each.is_maker), None)
    if previous and host_id and table.state.status is Status.WAITING and not empty_seats(table.state):
        return seating.start(table_id=table.id, user_id=host_id)
    return table
