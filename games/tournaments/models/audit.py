"""The audit log, and the record of forms that have been submitted."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext, pgettext_lazy

from games.tournaments.models.entries import Entry
from games.tournaments.models.tournament import Tournament

MAX_REASON_LENGTH = 500


class Action(models.TextChoices):
    CREATED = "created", pgettext_lazy("log", "Created")
    SETTINGS_CHANGED = "settings_changed", pgettext_lazy("log", "Settings changed")
    ENTERED = "entered", pgettext_lazy("log", "Entered")
    LATE_ENTRY = "late_entry", pgettext_lazy("log", "Late entry")
    ENTRY_CHANGED = "entry_changed", pgettext_lazy("log", "Entry changed")
    ADMITTED = "admitted", pgettext_lazy("log", "Admitted")
    PARTNERED = "partnered", pgettext_lazy("log", "Partnered")
    WITHDRAWN = "withdrawn", pgettext_lazy("log", "Withdrawn")
    SUBSTITUTED = "substituted", pgettext_lazy("log", "Substituted")
    BYE = "bye", pgettext_lazy("log", "Bye")
    PENALTY = "penalty", pgettext_lazy("log", "Penalty")
    BOARDS_IMPORTED = "boards_imported", pgettext_lazy("log", "Boards imported")
    PAIRED = "paired", pgettext_lazy("log", "Paired")
    PAIRING_UNDONE = "pairing_undone", pgettext_lazy("log", "Pairing undone")
    SWAPPED = "swapped", pgettext_lazy("log", "Swapped")
    SEAT_KEPT = "seat_kept", pgettext_lazy("log", "Seat kept")
    ROUND_STARTED = "round_started", pgettext_lazy("log", "Round started")
    RESULT_ENTERED = "result_entered", pgettext_lazy("log", "Result entered")
    RESULT_CORRECTED = "result_corrected", pgettext_lazy("log", "Result corrected")
    PAUSED = "paused", pgettext_lazy("log", "Paused")
    RESUMED = "resumed", pgettext_lazy("log", "Resumed")
    HELD_UP = "held_up", pgettext_lazy("log", "Held up")
    FINISHED = "finished", pgettext_lazy("log", "Finished")
    CANCELLED = "cancelled", pgettext_lazy("log", "Cancelled")
    REOPENED = "reopened", pgettext_lazy("log", "Reopened")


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
        return gettext("The service") if self.automatic else gettext("A deleted account")


class SentForm(models.Model):
    """An admin form that has been submitted. It lets `submit_once` ignore a repeat."""

    token = models.CharField(primary_key=True, max_length=32)
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()


# Names from release 1.0.
LONGEST_REASON = MAX_REASON_LENGTH
