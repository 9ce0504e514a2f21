"""The audit log, and the record of forms that have been submitted."""

from django.conf import settings
from django.db import models

from games.tournaments.models.entries import Entry
from games.tournaments.models.tournament import Tournament

MAX_REASON_LENGTH = 500


class Action(models.TextChoices):
    CREATED = "created"
    SETTINGS_CHANGED = "settings_changed"
    ENTERED = "entered"
    LATE_ENTRY = "late_entry"
    ENTRY_CHANGED = "entry_changed"
    ADMITTED = "admitted"
    PARTNERED = "partnered"
    WITHDRAWN = "withdrawn"
    SUBSTITUTED = "substituted"
    BYE = "bye"
    PENALTY = "penalty"
    BOARDS_IMPORTED = "boards_imported"
    PAIRED = "paired"
    PAIRING_UNDONE = "pairing_undone"
    ROUND_STARTED = "round_started"
    RESULT_ENTERED = "result_entered"
    RESULT_CORRECTED = "result_corrected"
    PAUSED = "paused"
    RESUMED = "resumed"
    HELD_UP = "held_up"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    REOPENED = "reopened"


class AuditEntry(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="audit_log")
    at = models.DateTimeField(auto_now_add=True)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    automatic = models.BooleanField(help_text="Tells the service's own acts from those of a deleted account.")
    action = models.CharField(max_length=32, choices=Action)
    entry = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="+")
    detail = models.TextField(blank=True, help_text="Written by the service, and never names a person.")
    reason = models.TextField(blank=True)

    class Meta:
        ordering = ("-id",)
        verbose_name_plural = "audit log"

    def __str__(self) -> str:
        return self.get_action_display()

    @property
    def who(self) -> str:
        if self.actor:
            return self.actor.name
        return "The service" if self.automatic else "A deleted account"


class SentForm(models.Model):
    """An admin form that has been submitted. It lets `submit_once` ignore a repeat."""

    token = models.CharField(primary_key=True, max_length=32)
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()


# Names from release 1.0.
LONGEST_REASON = MAX_REASON_LENGTH
