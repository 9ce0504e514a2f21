"""Reporting a player to the operator's staff."""

from accounts import signals
from accounts.models import Report, ReportReason, User
from whist_service.kernel import limits
from whist_service.kernel.errors import invalid

MAX_REPORTS_PER_DAY = 50


def report(*, reporter: User, reported: User, reason: ReportReason, details: str, table_id: str) -> Report:
    if reporter == reported:
        raise invalid("user_id", "you can't report yourself.")
    limits.spend("reports by this user", reporter.id, MAX_REPORTS_PER_DAY, 24 * 3600)
    if table_id:
        signals.table_reported.send(Report, table_id=table_id)
    return Report.objects.create(
        reporter=reporter,
        reported=reported,
        reported_name=reported.name,
        reason=reason,
        details=details.strip(),
        table_id=table_id,
    )
