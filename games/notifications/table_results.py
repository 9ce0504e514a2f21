"""Queues `table_finished` for the app whose server made a table. The outbox makes that happen once."""

from collections import defaultdict

from accounts.app_players import external_ids
from games.notifications import audience, fanout, schedule
from games.notifications.messages import FinishedSeat, TableFinished, TableFinishedMessage
from games.notifications.models import Destination
from games.tables import store
from games.tables.announcements import GameEnded
from games.tables.models import TableRow
from games.tables.table import Table
from games.tables.views import view_seats
from whist_service.kernel.callers import app_of_principal
from whist_service.kernel.notices import NoticeKind

_KIND = NoticeKind.TABLE_FINISHED


def queue_results(endings: list[GameEnded]) -> None:
    if not (hosted := {ending: app_id for ending in endings if (app_id := app_of_principal(ending.origin))}):
        return
    webhooks: dict[str | None, list[Destination]] = defaultdict(list)
    for webhook in schedule.lock(audience.active_destinations().filter(app__in=set(hosted.values()))):
        if webhook.wants(_KIND):
            webhooks[webhook.app_id].append(webhook)
    rows = TableRow.objects.in_bulk([ending.table_id for ending, app_id in hosted.items() if app_id in webhooks])
    deliveries = []
    for ending, app_id in hosted.items():
        if row := rows.get(ending.table_id):
            message = TableFinishedMessage(_KIND, ending.at, _result_of(store.from_row(row), app_id))
            deliveries += [fanout.new_delivery(webhook, message) for webhook in webhooks[app_id]]
    fanout.save_deliveries(deliveries)


def _result_of(table: Table, app_id: str) -> TableFinished:
    state, ids = table.state, external_ids(app_id, table.user_ids)
    return TableFinished(
        table_id=table.id,
        metadata=table.setup.metadata,
        status=state.status,
        end_reason=state.end_reason,
        winner=state.winner,
        score=state.score,
        seats=[
            FinishedSeat(each.seat, each.user_id, ids.get(each.user_id or ""), each.away) for each in view_seats(table)
        ],
        games=state.games if state.rules.rubber else None,
    )
