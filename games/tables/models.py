"""The rows of the event store. Only `store` writes them."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext, pgettext_lazy

from games.rules.terms import Status
from games.rules.variants import VARIANTS
from games.tables.table import Visibility
from whist_service.kernel.ids import ID_LENGTH

_STATUSES = [
    (Status.WAITING.value, pgettext_lazy("a table", "Waiting")),
    (Status.PLAYING.value, pgettext_lazy("a table", "Playing")),
    (Status.FINISHED.value, pgettext_lazy("a table", "Finished")),
    (Status.ABANDONED.value, pgettext_lazy("a table", "Abandoned")),
]
_VISIBILITIES = [
    (Visibility.PRIVATE.value, pgettext_lazy("a table", "Private")),
    (Visibility.PUBLIC.value, pgettext_lazy("a table", "Public")),
]


def variant_choices() -> list[tuple[str, str]]:
    return [(variant.name, gettext(variant.title)) for variant in VARIANTS.values()]


class TableRow(models.Model):
    """A table's projection. The plain columns repeat parts of the JSON ones, for lists to filter by."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH)
    version = models.PositiveIntegerField(help_text="Counts every write; a write names the version that it read.")
    format = models.PositiveSmallIntegerField()
    state = models.TextField()
    results = models.TextField(null=True, help_text="The scored hands, apart so that a move need not write them.")
    roster = models.TextField()
    setup = models.TextField()
    shoe = models.TextField()
    invite_code = models.CharField(max_length=16)
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True)
    sweep_at = models.DateTimeField(null=True)

    variant = models.CharField(max_length=30, choices=variant_choices)
    status = models.CharField(max_length=12, choices=_STATUSES)
    visibility = models.CharField(max_length=12, choices=_VISIBILITIES)
    turn_seconds = models.PositiveIntegerField(null=True)
    rated = models.BooleanField()
    empty_seats = models.PositiveSmallIntegerField()

    class Meta:
        db_table = "tables_table"
        verbose_name = "table"
        # Every move rewrites each index that its row is in, so a game in play is in as few as can be.
        indexes = [
            models.Index(fields=["sweep_at"], condition=models.Q(sweep_at__isnull=False), name="table_sweep"),
            models.Index(fields=["created_at", "id"], name="table_created"),
            models.Index(fields=["status", "visibility", "created_at", "id"], name="table_listed"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["invite_code"], condition=models.Q(status=Status.WAITING.value), name="table_invite_code"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_variant_display()} {self.id[:6]}"


class EventRow(models.Model):
    """One entry of a table's log. A trigger refuses to update it."""

    pk = models.CompositePrimaryKey("table_id", "seq")
    # The store appends in the very statement that updates the table, so a constraint would only cost time.
    table = models.ForeignKey(TableRow, models.CASCADE, related_name="events", db_index=False, db_constraint=False)
    seq = models.PositiveIntegerField()
    format = models.PositiveSmallIntegerField()
    at = models.DateTimeField()
    turn = models.PositiveIntegerField(null=True, help_text="For a bid or a card, to answer a retry.")
    data = models.TextField()

    class Meta:
        db_table = "tables_event"
        verbose_name = "event"
        default_permissions = ()


class Participant(models.Model):
    """An index from a user to their tables."""

    table = models.ForeignKey(TableRow, models.CASCADE, related_name="participants", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="participations", db_index=False)
    status = models.CharField(max_length=12, choices=_STATUSES)
    joined_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["table", "user"], name="participant_once")]
        indexes = [
            models.Index(fields=["user", "joined_at", "id"], name="participant_history"),
            models.Index(fields=["user", "status", "joined_at", "id"], name="participant_status"),
        ]


class Uptime(models.Model):
    """One row, which tells since when players have been able to reach the service."""

    up_since = models.DateTimeField()
    last_seen = models.DateTimeField()
    excused_until = models.DateTimeField(help_text="No clock is extended beyond this.")

    class Meta:
        default_permissions = ()


class WebProcess(models.Model):
    """A web process that is running, or has just died."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH)
    served_until = models.DateTimeField(help_text="It has answered every move that reached it before this time.")

    class Meta:
        default_permissions = ()
