from django.conf import settings
from django.db import models
from django.utils import timezone

from games.tables.models import TableRow
from whist_service.kernel.ids import ID_LENGTH, new_id

MAX_LINE_LENGTH = 500


class Lease(models.Model):
    """Says that a user is connected to one web process. It expires, so a crash leaves nobody connected for long."""

    pk = models.CompositePrimaryKey("user_id", "process")
    # No foreign key: leases are written in batches, which one deleted account must not fail.
    user_id = models.CharField(max_length=ID_LENGTH)
    process = models.CharField(max_length=ID_LENGTH)
    until = models.BigIntegerField(help_text="Unix time.")

    class Meta:
        default_permissions = ()


class ChatLine(models.Model):
    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    table = models.ForeignKey(TableRow, models.CASCADE, related_name="chat_lines", db_index=False)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="chat_lines")
    name = models.TextField(help_text="The author's, as the table showed it then.")
    text = models.CharField(max_length=MAX_LINE_LENGTH)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["table", "at", "id"], name="chat_of_table")]

    def __str__(self) -> str:
        return f"{self.name}: {self.text[:40]}"


# Names from release 1.0.
LONGEST_LINE = MAX_LINE_LENGTH
