import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ratings", "0002_apps_and_months")]

    operations = [
        # The games counted so far get rule 1, and so keep their figures in a rebuild. Later ones get rule 2.
        migrations.AddField(model_name="entry", name="rule", field=models.PositiveSmallIntegerField(default=1)),
        migrations.AlterField(model_name="entry", name="rule", field=models.PositiveSmallIntegerField(default=2)),
        migrations.AddField(model_name="entry", name="reason", field=models.CharField(default="full", max_length=20)),
        migrations.CreateModel(
            name="Allowances",
            fields=[
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="ratings.record",
                    ),
                ),
                ("full_at", models.JSONField(default=dict)),
            ],
            options={"default_permissions": ()},
        ),
        migrations.RemoveIndex(model_name="monthrecord", name="month_leaders"),
        migrations.AddIndex(
            model_name="monthrecord",
            index=models.Index(
                condition=models.Q(("games__gt", 0)),
                fields=["variant", "month", "app_id", "gain", "id"],
                name="month_leaders",
            ),
        ),
    ]
