"""Who may see a table, and who may act at it."""

import hmac
import secrets
from collections.abc import Set

from django.utils.translation import gettext as _

from accounts.blocks import blocked_pairs
from accounts.communities import are_one_community
from games.rules.seats import Seat
from games.rules.views import Reader
from games.tables.store import no_such_table
from games.tables.table import Table, Visibility
from games.tables.views import ServerReader
from whist_service.kernel.callers import app_of_principal
from whist_service.kernel.errors import Code, Refusal

# No letter that is misread as another, or as a digit.
_CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_CODE_LENGTH = 8


def new_invite_code() -> str:
    return "".join(secrets.choice(_CODE_ALPHABET) for _ in range(_CODE_LENGTH))


def as_invite_code(typed: str) -> str:
    return typed.upper().replace("-", "").replace(" ", "")


def reader_of(table: Table, user_id: str) -> Reader:
    """Decide what a user, or a server's principal, may see. For an outsider at a private table, raises `not_found`."""
    if seat := table.seat_of(user_id):
        return Reader(seat)
    if app_of_principal(user_id) == table.setup.app_id:
        return ServerReader(blind=table.setup.sealed)
    if table.setup.visibility is not Visibility.PUBLIC:
        raise no_such_table()
    return onlooker(table)


def onlooker(table: Table) -> Reader:
    """The reader for someone who may watch but has no seat: a spectator, or the admin."""
    return Reader(None, blind=table.setup.sealed)


def require_seat(table: Table, user_id: str) -> Seat:
    if (seat := reader_of(table, user_id).seat) is None:
        raise Refusal(Code.NOT_SEATED, _("You have no seat at this table."))
    return seat


def require_host(table: Table, user_id: str) -> Seat:
    seat = require_seat(table, user_id)
    occupant = table.occupant(seat)
    if not (occupant and occupant.is_maker):
        raise Refusal(Code.FORBIDDEN, _("Only the table's host may do that."))
    return seat


def require_admission(table: Table, invite_code: str | None) -> None:
    invited = hmac.compare_digest(as_invite_code(invite_code or "").encode(), table.invite_code.encode())
    if not invited and table.setup.visibility is not Visibility.PUBLIC:
        raise no_such_table()


def may_sit_with(user_id: str, table: Table, mixed: Set[str] = frozenset()) -> bool:
    return why_kept_apart(user_id, table, mixed) is None


def why_kept_apart(user_id: str, table: Table, mixed: Set[str] = frozenset()) -> str | None:
    """Why a user may not sit with a table's players. Those in `mixed` may meet each other across communities."""
    if any(user_id in pair for pair in blocked_pairs([user_id, *table.user_ids])):
        return _("A block keeps you and a player at this table apart.")
    others = set(table.user_ids) - mixed if user_id in mixed else table.user_ids
    if not are_one_community([user_id, *others]):
        return _("You or a player at this table came from an app whose players meet only each other.")
    return None
