from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def use_the_new_rules_where_nothing_is_final(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    tournaments = apps.get_model("tournaments", "Tournament").objects.using(schema_editor.connection.alias)
    tournaments.exclude(status__in=["finished", "cancelled"]).update(scoring_version=2)
    tournaments.filter(status="registration").update(movement_version=2)


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0004_tournament_app"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="absent",
            field=models.JSONField(
                db_default=[], default=list, help_text="The entries whose cards bots played for them."
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="excused",
            field=models.JSONField(db_default=[], default=list, help_text="Those among the byes who asked for theirs."),
        ),
        migrations.AddField(
            model_name="round",
            name="left_out",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="The tournament ended during this round, and none of it counts.",
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="arrow_switch",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="For a Mitchell: pairs change direction in the last rounds, so that there is one winner and not two.",
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="movement_version",
            field=models.PositiveSmallIntegerField(db_default=1, default=2, editable=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="scoring_version",
            field=models.PositiveSmallIntegerField(db_default=1, default=2, editable=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="time_zone",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="Its times are shown in this zone, and its timetable follows this zone's clocks.",
                max_length=64,
            ),
        ),
        migrations.RunPython(use_the_new_rules_where_nothing_is_final, migrations.RunPython.noop),
    ]
