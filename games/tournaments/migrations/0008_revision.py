from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0007_the_draw_and_prizes"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="revision",
            field=models.CharField(
                db_default="", default="", editable=False, help_text="New at every change.", max_length=24
            ),
        ),
    ]
