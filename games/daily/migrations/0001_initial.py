import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import games.tables.models
import whist_service.kernel.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tables", "0003_results_and_web_processes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Board",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("deal", models.TextField(help_text="A `Deal` in JSON.")),
                ("secret", models.CharField(help_text="The experts' seeds come from it.", max_length=64)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "board_id", "moves", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("moves", models.CharField(help_text="Every bid and card so far.", max_length=200)),
                ("move", models.CharField(max_length=10)),
                (
                    "board",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="daily.board",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Day",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("variant", models.CharField(choices=games.tables.models.variant_choices, max_length=30)),
                ("date", models.DateField()),
                ("is_closed", models.BooleanField(default=False, help_text="No board of it can be played any more.")),
                ("changes", models.PositiveIntegerField(default=0, help_text="Counts the changes to its results.")),
                (
                    "changes_scored",
                    models.PositiveIntegerField(default=0, help_text="How many of them the standings include."),
                ),
                (
                    "rests_until",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="It is not scored again before this."
                    ),
                ),
            ],
            options={
                "default_permissions": ("view",),
                "constraints": [models.UniqueConstraint(fields=("variant", "date"), name="daily_day_once")],
            },
        ),
        migrations.AddField(
            model_name="board",
            name="day",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="boards", to="daily.day"
            ),
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("variant", models.CharField(choices=games.tables.models.variant_choices, max_length=30)),
                (
                    "period",
                    models.CharField(help_text="A day such as 2027-01-31, or a month such as 2027-01.", max_length=10),
                ),
                (
                    "app_id",
                    models.CharField(help_text="The app that made the player, for their community.", max_length=24),
                ),
                ("score", models.PositiveIntegerField(help_text="In hundredths of a point.")),
                ("boards", models.PositiveSmallIntegerField()),
                (
                    "user",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=whist_service.kernel.ids.new_id, max_length=24, primary_key=True, serialize=False
                    ),
                ),
                ("is_expert", models.BooleanField(default=False)),
                (
                    "net",
                    models.SmallIntegerField(
                        help_text="See `matchpoints.net_points`. Null until it is counted.", null=True
                    ),
                ),
                (
                    "table",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.tablerow"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "board",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attempts",
                        to="daily.board",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "indexes": [models.Index(fields=["board", "net", "id"], name="daily_results")],
                "constraints": [
                    models.UniqueConstraint(fields=("user", "board"), name="daily_attempt_once"),
                    models.UniqueConstraint(
                        condition=models.Q(("is_expert", True)), fields=("board",), name="daily_expert_once"
                    ),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="board",
            constraint=models.UniqueConstraint(fields=("day", "number"), name="daily_board_once"),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(fields=["variant", "period", "score", "id", "app_id"], name="daily_ranking"),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.UniqueConstraint(fields=("user", "variant", "period"), name="daily_standing_once"),
        ),
    ]
