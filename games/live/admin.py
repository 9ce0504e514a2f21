"""The chat that staff read on a report's page. Chat has no list of its own, so they read only what was reported."""

from typing import Any

from django.db.models import Exists, Max, OuterRef
from django.dispatch import receiver
from msgspec import Struct

from accounts import signals
from accounts.models import Report
from games.live import chat
from games.live.models import ChatLine
from games.tables import store
from games.tables.models import Participant, TableRow

MAX_TABLES = 5
MAX_LINES_BEFORE, MAX_LINES_AFTER = 500, 50
_UNFOLDED = 30


class Conversation(Struct, frozen=True):
    """One table's chat around the time of a report, oldest first."""

    table_id: str
    is_sealed: bool = False
    left_out: int = 0
    earlier: list[ChatLine] = []
    before: list[ChatLine] = []
    after: list[ChatLine] = []


@receiver(signals.report_opened)
def chat_for(report: Report, **_: Any) -> list[Conversation]:
    rows = TableRow.objects.in_bulk(table_ids := _table_ids(report))
    found = [_conversation(rows[table_id], report) for table_id in table_ids if table_id in rows]
    return [each for each in found if each.is_sealed or each.before or each.after]


def _table_ids(report: Report) -> list[str]:
    """The tables that share the report's chat. If the player wrote at none, also the last ones where they did."""
    written = ChatLine.objects.filter(author=report.reported_id, at__lte=report.created_at)
    named = [report.table_id] if report.table_id else []
    named += [link.other_than(report.table_id) for link in chat.links_of(report.table_id)]
    if named and written.filter(table__in=named).exists():
        return named
    shared = Exists(Participant.objects.filter(table=OuterRef("table"), user=report.reporter_id))
    latest = written.values("table").annotate(last=Max("at"), shared=shared).order_by("-shared", "-last")
    return named + [row["table"] for row in latest[:MAX_TABLES]]


def _conversation(row: TableRow, report: Report) -> Conversation:
    if store.from_row(row).setup.sealed:  # A line might name the cards, and staff may have yet to play them.
        return Conversation(row.id, is_sealed=True)
    lines = ChatLine.objects.filter(table=row).order_by("at", "id")
    # Counted from the report, so that nothing written afterwards pushes out what it is about.
    before = list(lines.filter(at__lte=report.created_at).reverse()[:MAX_LINES_BEFORE])[::-1]
    after = list(lines.filter(at__gt=report.created_at)[:MAX_LINES_AFTER])
    left_out = lines.count() - len(before) - len(after)
    return Conversation(row.id, False, left_out, before[:-_UNFOLDED], before[-_UNFOLDED:], after)
