"""Invite codes and invite links."""

from contextlib import AbstractContextManager

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.lobby.views import InviteLink
from games.rules.terms import Status
from games.tables import access, store
from games.tables.models import Participant, TableRow
from whist_service.kernel import limits
from whist_service.kernel.addresses import network_of
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal

MAX_WRONG_CODES_PER_MINUTE = 120
_RECENT_TABLES = 100


def link_to(table_id: str, user_id: str) -> InviteLink:
    table = store.load(table_id)
    access.require_seat(table, user_id)
    return InviteLink(table.invite_code, f"{settings.PUBLIC_URL}/play?invite={table.invite_code}")


def table_by_code(caller: Caller, typed: str) -> TableRow:
    """Finds a waiting table by its code. A started one is found only for its players, so their link still works."""
    code = access.as_invite_code(typed)
    with throttle_wrong_codes(caller):
        row = TableRow.objects.filter(status=Status.WAITING.value, invite_code=code).first()
        if row is None:
            mine = Participant.objects.filter(user_id=caller.user_id).order_by("-joined_at").values("table_id")
            row = TableRow.objects.filter(id__in=mine[:_RECENT_TABLES], invite_code=code).first()
        if row is None:
            raise Refusal(Code.NOT_FOUND, _("No table is waiting with this code. Its game may have started."))
    return row


def throttle_wrong_codes(caller: Caller) -> AbstractContextManager[None]:
    """Limits wrong guesses at a code. It counts by address, because a new guest costs nothing."""
    return limits.failures(
        gettext_noop("wrong codes from this address"), network_of(caller.address), MAX_WRONG_CODES_PER_MINUTE, 60
    )
