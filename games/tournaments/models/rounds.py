"""Rounds, their matches and results, and duplicate boards."""

import msgspec
from django.conf import settings
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.rules.deals import Deal
from games.tournaments.formats.records import Outcome
from games.tournaments.models.tournament import Tournament


class RoundStatus(models.TextChoices):
    PAIRED = "paired", _("Paired")
    PLAYING = "playing", _("Being played")
    FINISHED = "finished", _("Finished")


class Round(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    status = models.CharField(max_length=16, choices=RoundStatus, default=RoundStatus.PAIRED)
    byes = models.JSONField(default=list, help_text="Numbers of entries.")
    excused = models.JSONField(default=list, db_default=[], help_text="Those among the byes who asked for theirs.")
    lineup = models.JSONField(default=list, help_text="The entry in each position of a movement or a bracket.")
    left_out = models.BooleanField(
        default=False, db_default=False, help_text="The tournament ended during this round, and none of it counts."
    )
    paired_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("number",)
        constraints = (models.UniqueConstraint(fields=("tournament", "number"), name="a_round_is_paired_once"),)

    def __str__(self) -> str:
        return gettext("Round %(number)d") % {"number": self.number}


class Match(models.Model):
    """Two sides playing at one table in one round."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="matches")
    table_number = models.PositiveIntegerField()
    ns = models.JSONField(help_text="The number of a pair, or those of North and South.")
    ew = models.JSONField(help_text="The number of a pair, or those of East and West.")
    board_set = models.PositiveSmallIntegerField(null=True)
    table_id = models.CharField(max_length=32, blank=True, db_index=True, help_text="The online table.")
    absent = models.JSONField(default=list, db_default=[], help_text="The entries whose cards bots played for them.")
    result = models.OneToOneField("Result", models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ("table_number",)
        verbose_name_plural = "matches"
        constraints = (models.UniqueConstraint(fields=("round", "table_number"), name="one_match_at_a_table"),)

    def __str__(self) -> str:
        return gettext("Round %(round)d, table %(table)d") % {"round": self.round.number, "table": self.table_number}


class Result(models.Model):
    """One version of a match's result. A correction adds a row, and the match then points to that one."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="versions")
    data = models.JSONField()
    entered_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    cut_short = models.BooleanField(db_default=False, help_text="The tournament ended while the table had no result.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"Result of {self.match}"

    @property
    def outcome(self) -> Outcome:
        return msgspec.convert(self.data, Outcome)


class Board(models.Model):
    """A deal for duplicate. Read it through `selectors.boards`, which hides it until it is released."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="boards")
    number = models.PositiveIntegerField()
    data = models.JSONField()
    released = models.BooleanField(default=False)

    class Meta:
        ordering = ("number",)
        constraints = (models.UniqueConstraint(fields=("tournament", "number"), name="one_board_for_a_number"),)

    def __str__(self) -> str:
        return gettext("Board %(number)d") % {"number": self.number}

    @property
    def deal(self) -> Deal:
        return msgspec.convert(self.data, Deal)
