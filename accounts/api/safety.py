"""Blocking and reporting players, and the operator's links."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from msgspec import Meta

from accounts import blocks, services, signals
from accounts.models import Block, Report, ReportReason
from accounts.views import BlockView, ReportView, ServiceView, block_viewer, view_report, view_service
from whist_service.kernel import limits
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, invalid
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate

MAX_DETAILS_LENGTH = 2000
MAX_REPORTS_PER_DAY = 50


@operation("PUT", "/me/blocks/{user_id}", Scope.PLAY)
def block_player(caller: Caller, user_id: Id) -> BlockView:
    """Block a player, so that we are not matched or seated together. They are not told."""
    block = blocks.block(blocker=services.user_of(caller), blocked=services.player(user_id))
    return block_viewer(caller.user_id)(block)


@operation("DELETE", "/me/blocks/{user_id}", Scope.PLAY)
def unblock_player(caller: Caller, user_id: Id) -> None:
    """Unblock a player."""
    blocks.unblock(blocker_id=caller.user_id, blocked_id=user_id)


@operation("GET", "/me/blocks", Scope.READ)
def my_blocks(caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT) -> Page[BlockView]:
    """List the players I have blocked, newest first."""
    mine = Block.objects.filter(blocker_id=caller.user_id).select_related("blocked")
    return paginate(mine, "-created_at", cursor, limit, block_viewer(caller.user_id))


@operation(
    "POST",
    "/reports",
    Scope.PLAY,
    status=201,
    errors=(Code.NOT_FOUND,),
    example={"user_id": "<the player's id>", "reason": "spam"},
)
def report_player(
    caller: Caller,
    user_id: Id,
    reason: ReportReason,
    details: Annotated[str, Meta(max_length=MAX_DETAILS_LENGTH)] = "",
    table_id: Id | None = None,
) -> ReportView:
    """Report a player to the operator's staff."""
    reporter, reported = services.user_of(caller), services.player(user_id)
    if reporter == reported:
        raise invalid("user_id", _("you can't report yourself."))
    limits.spend(gettext_noop("reports by this user"), reporter.id, MAX_REPORTS_PER_DAY, 24 * 3600)
    if table_id:
        signals.table_reported.send(Report, table_id=table_id)
    report = reporter.reports_made.create(
        reported=reported, reported_name=reported.name, reason=reason, details=details.strip(), table_id=table_id or ""
    )
    return view_report(report)


@operation("GET", "/service", None)
def service(caller: Caller) -> ServiceView:
    """Get the operator's name and links, which app stores require an app to show."""
    return view_service()
