"""Invitations by link, by code and to a named player, and rematches."""

from accounts.api.inputs import Username
from accounts.services import user_of
from games.lobby import codes, invitations, rematches
from games.lobby.views import InvitationView, InviteLink, TableListing, invitation_viewer, view_listing
from games.rules.seats import Seat
from games.tables.api.inputs import Entropy, InviteCode
from games.tables.api.seating import SITTING_ERRORS
from games.tables.selectors import view_for
from games.tables.services import seating
from games.tables.views import TableView
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate


@operation("GET", "/tables/{table_id}/invite-link", Scope.READ, errors=(Code.NOT_SEATED,))
def invite_link(caller: Caller, table_id: Id) -> InviteLink:
    """Get my table's invite code, and a link that opens the table in a browser."""
    return codes.link_to(table_id, caller.user_id)


@operation("GET", "/invite-codes/{code}", Scope.READ)
def table_by_code(caller: Caller, code: InviteCode) -> TableListing:
    """Find a table by its invite code. Case, spaces and hyphens don't matter."""
    return view_listing(codes.table_by_code(caller, code))


@operation("POST", "/invite-codes/{code}/join", Scope.PLAY, errors=SITTING_ERRORS)
def join_by_code(
    caller: Caller, code: InviteCode, seat: Seat | None = None, entropy: Entropy | None = None
) -> TableView:
    """Take a seat at the table that has this invite code."""
    table_id = codes.table_by_code(caller, code).id
    table = seating.join(table_id=table_id, user=user_of(caller), seat=seat, invite_code=code, entropy=entropy)
    return view_for(table, caller.user_id)


@operation(
    "POST",
    "/tables/{table_id}/invitations",
    Scope.PLAY,
    status=201,
    errors=(Code.NOT_SEATED, Code.WRONG_PHASE, Code.ALREADY_SEATED, Code.NO_TABLE_TALK),
    example={"username": "<the player's username>"},
)
def invite_player(
    caller: Caller, table_id: Id, username: Username | None = None, user_id: Id | None = None
) -> InvitationView:
    """Invite a player to my table, by `username` or by `user_id`.

    They get the notice `invited`. No seat is reserved for them.
    """
    sent = invitations.invite(table_id=table_id, inviter_id=caller.user_id, username=username, user_id=user_id)
    return invitation_viewer(caller.user_id)(sent)


@operation("GET", "/tables/{table_id}/invitations", Scope.READ, errors=(Code.NOT_SEATED,))
def table_invitations(
    caller: Caller, table_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[InvitationView]:
    """List the unanswered invitations to my table, newest first."""
    rows = invitations.open_at(table_id, caller.user_id)
    return paginate(rows, "-created_at", cursor, limit, invitation_viewer(caller.user_id))


@operation("GET", "/invitations", Scope.READ)
def my_invitations(caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT) -> Page[InvitationView]:
    """List the invitations that I have not answered, newest first."""
    rows = invitations.open_to(caller.user_id)
    return paginate(rows, "-created_at", cursor, limit, invitation_viewer(caller.user_id))


@operation("GET", "/invitations/{invitation_id}", Scope.READ)
def invitation(caller: Caller, invitation_id: Id) -> InvitationView:
    """Get an invitation that I have not answered yet."""
    found = invitations.find(invitation_id, among=invitations.open_to(caller.user_id))
    return invitation_viewer(caller.user_id)(found)


@operation("POST", "/invitations/{invitation_id}/accept", Scope.PLAY, errors=SITTING_ERRORS)
def accept_invitation(caller: Caller, invitation_id: Id, seat: Seat | None = None) -> TableView:
    """Take a seat at the table that I was invited to."""
    return view_for(rematches.accept(invitation_id=invitation_id, user=user_of(caller), seat=seat), caller.user_id)


@operation("DELETE", "/invitations/{invitation_id}", Scope.PLAY)
def dismiss_invitation(caller: Caller, invitation_id: Id) -> None:
    """Decline an invitation, or withdraw one that I sent."""
    invitations.dismiss(invitation_id=invitation_id, user_id=caller.user_id)


@operation(
    "POST", "/tables/{table_id}/rematch", Scope.PLAY, errors=(Code.NOT_SEATED, Code.WRONG_PHASE, Code.TABLE_FULL)
)
def rematch(caller: Caller, table_id: Id) -> TableView:
    """Play again with the same players, bots and options. Returns the new table.

    The first to ask creates it, and the others are invited. It starts when all of them have asked or accepted.
    """
    return view_for(rematches.request(table_id=table_id, user=user_of(caller)), caller.user_id)
