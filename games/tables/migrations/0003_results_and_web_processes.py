from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0002_append_only"),
    ]

    operations = [
        migrations.CreateModel(
            name="WebProcess",
            fields=[
                ("id", models.CharField(max_length=24, primary_key=True, serialize=False)),
                (
                    "served_until",
                    models.DateTimeField(help_text="It has answered every move that reached it before this time."),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="tablerow",
            name="results",
            field=models.TextField(help_text="The scored hands, apart so that a move need not write them.", null=True),
        ),
    ]
