from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import migrations, models

from games.ratings import bot_games
from games.rules.seats import Seat
from games.tables import formats


def count_earlier_games(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    records, entries = (apps.get_model("ratings", name).objects.using(alias) for name in ("Record", "Entry"))
    # A rated game has no bots.
    games = entries.filter(rated=False).order_by("record_id")
    rows = games.values_list("record_id", "seat", "table__state", "table__format", "table__results")
    for record_id, own in groupby(rows.iterator(), itemgetter(0)):
        totals: bot_games.Stored = {}
        for _, seat, *stored in own:
            totals = bot_games.with_game(totals, formats.read_state(*stored), Seat(seat))
        if totals:
            records.filter(pk=record_id).update(against_bots=totals)


class Migration(migrations.Migration):
    dependencies = [("ratings", "0003_rules_and_allowances"), ("tables", "0003_results_and_web_processes")]

    operations = [
        migrations.AddField(
            model_name="record", name="against_bots", field=models.JSONField(db_default={}, default=dict)
        ),
        migrations.RunPython(count_earlier_games, migrations.RunPython.noop),
    ]
