import json
from itertools import groupby
from operator import add, itemgetter
from typing import Any

from django.db import migrations, models

# The stored shapes as they are at this migration, so that no later change to the rules' classes can break it.
SEATS = "NESW"
LEVELS = ("beginner", "club", "expert")
TRICKS, POINTS = 5, 6


def add_game(totals: dict[str, list[int]], seat: str, stored_state: str, stored_results: str | None) -> None:
    state, position = json.loads(stored_state), SEATS.index(seat)
    levels = [state["chairs"][(position + step) % 4].get("level") for step in (1, 3)]
    if None in levels:
        return
    hands = state["results"] if stored_results is None else json.loads(stored_results)
    us, them = ("ew", "ns") if position % 2 else ("ns", "ew")
    sums = (sum(hand[column][team] for hand in hands) for column, team in ((TRICKS, us), (POINTS, us), (POINTS, them)))
    game = (1, state["winner"] == us.upper(), state["winner"] is None, len(hands), *sums)
    level = min(levels, key=LEVELS.index)
    totals[level] = list(map(add, totals.get(level, [0] * len(game)), game))


def count_earlier_games(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    records, entries = (apps.get_model("ratings", name).objects.using(alias) for name in ("Record", "Entry"))
    # A rated game has no bots.
    games = entries.filter(rated=False).order_by("record_id")
    rows = games.values_list("record_id", "seat", "table__state", "table__results")
    for record_id, own in groupby(rows.iterator(), itemgetter(0)):
        totals: dict[str, list[int]] = {}
        for _, *game in own:
            add_game(totals, *game)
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
