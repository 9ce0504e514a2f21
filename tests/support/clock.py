"""For tests inside the process, where no worker runs."""

from django.utils import timezone

from games.tables import clocks, store
from games.tables.models import TableRow
from games.tables.services import turns


def run_out(table_id):
    """Bring the table's due time to now, and do what the worker then would."""
    TableRow.objects.filter(id=table_id, due_at__isnull=False).update(due_at=timezone.now())
    return turns.take_due_turn(table_id=table_id)


def let_bots_play(table_id):
    table = store.load(table_id)
    while clocks.wait_of(table).is_bot_turn:
        table = run_out(table_id)
    return table
