"""A tournament's key for its table codes, and the results that wait to be confirmed."""

import msgspec
from django.db import models

from games.rules.seats import Team
from games.tournaments.models import Match, Tournament
from games.tournaments.services.scoring import Line
from whist_service.kernel.ids import ID_LENGTH, new_id


class Phones(models.Model):
    """Whether a tournament takes results from phones. With no row it does, and no code has been printed yet."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="+")
    enabled = models.BooleanField(default=True)
    # Not the service's secret key, which a backup leaves behind.
    key = models.CharField(max_length=ID_LENGTH, default=new_id, help_text="Signs the codes of its tables.")

    class Meta:
        default_permissions = ()
        verbose_name_plural = "phones"

    def __str__(self) -> str:
        return f"Phones of {self.tournament}"


class Slip(models.Model):
    """A result that a phone has sent, and that does not count yet. A later one for the same match replaces it."""

    match = models.OneToOneField(Match, models.CASCADE, related_name="slip")
    draw = models.CharField(max_length=32, help_text="The slip is void once `selectors.draw_of` its match differs.")
    stamp = models.CharField(max_length=ID_LENGTH, help_text="New whenever figures are sent.")
    replaces = models.CharField(max_length=ID_LENGTH, blank=True, help_text="The stamp that its sender had seen.")
    data = models.JSONField()
    side = models.CharField(max_length=2, help_text="The side that sent it: NS or EW.")
    sender = models.CharField(max_length=ID_LENGTH, help_text="The phone that sent it.")
    checker = models.CharField(max_length=ID_LENGTH, blank=True, help_text="The other phone at the table, if known.")
    pin = models.CharField(max_length=4, help_text="In duplicate, it lets another phone see the figures.")
    disputed = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Slip of {self.match}"

    @property
    def lines(self) -> list[Line]:
        return msgspec.convert(self.data, list[Line])

    @property
    def team(self) -> Team:
        return Team(self.side)

    @property
    def shown(self) -> str:
        """What a confirmation names: these figures, and whether they were disputed when it was given."""
        return f"{self.stamp}-disputed" if self.disputed else self.stamp
