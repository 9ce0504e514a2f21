from enum import StrEnum

from django.conf import settings
from django.db import models
from django.utils import timezone

from games.tables.models import TableRow
from whist_service.kernel.ids import ID_LENGTH, new_id


class Invitation(models.Model):
    """An invitation to a waiting table. It is kept after it is accepted, so that a retry still succeeds."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    table = models.ForeignKey(TableRow, models.CASCADE, related_name="invitations", db_index=False)
    inviter = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="invitations_sent")
    invitee = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="invitations")
    accepted = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["table", "invitee"], name="invited_once")]


class Rematch(models.Model):
    previous = models.OneToOneField(TableRow, models.CASCADE, primary_key=True, related_name="rematch")
    table = models.OneToOneField(TableRow, models.CASCADE, related_name="rematch_of")

    class Meta:
        default_permissions = ()


class QueueStatus(StrEnum):
    """The status of a queue entry.

    `lapsed` means that a player disconnected, `cancelled` that the partner left or that another game has begun.
    """

    AWAITING_PARTNER = "awaiting_partner"
    WAITING = "waiting"
    MATCHED = "matched"
    LAPSED = "lapsed"
    CANCELLED = "cancelled"


QUEUED = (QueueStatus.AWAITING_PARTNER.value, QueueStatus.WAITING.value)


class QueueEntry(models.Model):
    """One player or a pair in the matchmaking queue. Lock its row before changing it or its places."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    status = models.CharField(max_length=20)
    variant = models.CharField(max_length=30)
    pace = models.CharField(max_length=20)
    bots_after_seconds = models.PositiveIntegerField(null=True)
    bot_level = models.CharField(max_length=20)
    with_bot_accounts = models.BooleanField(default=False, db_default=False)
    max_games = models.PositiveSmallIntegerField(default=1, db_default=1)
    pair_code = models.CharField(max_length=16, null=True, unique=True)
    table = models.ForeignKey(TableRow, models.CASCADE, null=True, related_name="+")
    since = models.DateTimeField(default=timezone.now, help_text="When it got its status.")
    is_busy = models.BooleanField(default=False, db_default=False)
    absent_since = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["status", "since"], name="queue_in_order")]


class QueuePlace(models.Model):
    """A user's membership of a queue entry. The user is the primary key, so nobody is in two entries."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    entry = models.ForeignKey(QueueEntry, models.CASCADE, related_name="places")

    class Meta:
        default_permissions = ()
