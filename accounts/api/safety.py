"""Blocking, reporting, and where to turn for help."""

from typing import Annotated

from msgspec import Meta

from accounts import blocks, reports, services
from accounts.models import Block, ReportReason
from accounts.views import BlockView, ReportView, ServiceView, block_viewer, view_report, view_service
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate

MAX_DETAILS_LENGTH = 2000


@operation("PUT", "/me/blocks/{user_id}", Scope.PLAY)
def block_player(caller: Caller, user_id: Id) -> BlockView:
    """Keep a player away from me. They are not told."""
    block = blocks.block(blocker=services.user_of(caller), blocked=services.player(user_id))
    return block_viewer(caller.user_id)(block)


@operation("DELETE", "/me/blocks/{user_id}", Scope.PLAY)
def unblock_player(caller: Caller, user_id: Id) -> None:
    """Lift a block."""
    blocks.unblock(blocker_id=caller.user_id, blocked_id=user_id)


@operation("GET", "/me/blocks", Scope.READ)
def my_blocks(caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT) -> Page[BlockView]:
    """The players whom I have blocked, newest first."""
    mine = Block.objects.filter(blocker_id=caller.user_id).select_related("blocked")
    return paginate(mine, "-created_at", cursor, limit, block_viewer(caller.user_id))


@operation("POST", "/reports", Scope.PLAY, status=201)
def report_player(
    caller: Caller,
    user_id: Id,
    reason: ReportReason,
    details: Annotated[str, Meta(max_length=MAX_DETAILS_LENGTH)] = "",
    table_id: Id | None = None,
) -> ReportView:
    """Complain of a player to the operator's staff."""
    reporter, reported = services.user_of(caller), services.player(user_id)
    made = reports.report(reporter=reporter, reported=reported, reason=reason, details=details, table_id=table_id or "")
    return view_report(made)


@operation("GET", "/service", None)
def service(caller: Caller) -> ServiceView:
    """The operator's name and links, which an app store asks an app to show."""
    return view_service()
