"""Entries and their players. Only `Player` holds a name: everything else refers to an entry by its number."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from accounts.fields import DELETED_NAME
from games.tournaments.models.tournament import Tournament
from whist_service.kernel.ids import ID_LENGTH, new_id


class EntryStatus(models.TextChoices):
    ACTIVE = "active", pgettext_lazy("entry", "Playing")
    WAITING = "waiting", _("On the waiting list")
    WITHDRAWN = "withdrawn", _("Withdrawn")


class EntryKind(models.TextChoices):
    PEOPLE = "people"
    BOTS = "bots", "Bots that the organiser entered"
    FILLER = "filler", "Bots that make up a table"


class Entry(models.Model):
    """What is paired and ranked in a tournament: a pair, or one player in a drive for individuals."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries")
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=16, choices=EntryStatus, default=EntryStatus.ACTIVE)
    kind = models.CharField(max_length=16, choices=EntryKind, default=EntryKind.PEOPLE)
    category = models.CharField(max_length=100, blank=True, help_text="Each category has its own prize list.")
    seed = models.PositiveIntegerField(null=True, blank=True, help_text="1 is the strongest.")
    draw = models.PositiveIntegerField(null=True, help_text="Its place in the seeding when round 1 was paired.")
    places = models.PositiveSmallIntegerField(help_text="How much of the capacity it holds.")
    partner_code = models.CharField(max_length=32, blank=True, help_text="Set while a pair lacks its second player.")
    bye_in_round = models.PositiveSmallIntegerField(null=True, blank=True)
    kept_table = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Set if it can't move.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("number",)
        verbose_name_plural = "entries"
        constraints = (models.UniqueConstraint(fields=("tournament", "number"), name="one_entry_for_a_number"),)

    def __str__(self) -> str:
        # No name: the admin's own log keeps this text after an account is deleted.
        return gettext("Entry %(number)d") % {"number": self.number}

    @property
    def current_players(self) -> list["Player"]:
        return [player for player in self.players.all() if player.replaced_at is None]

    @property
    def penalty(self) -> float:
        return sum(penalty.amount for penalty in self.penalties.all())

    @property
    def name(self) -> str:
        return joined_names([player.name for player in self.current_players])


def joined_names(names: list[str]) -> str:
    return " & ".join(str(_("Deleted player")) if name == DELETED_NAME else name for name in names)


class Player(models.Model):
    """One person in an entry. Online, a bot plays for a player who has no account.

    The name is copied on entering, so that renaming the account can't send a message to a partner.
    """

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="players")
    position = models.PositiveSmallIntegerField(help_text="0 sits North or East, and 1 opposite.")
    name = models.CharField(max_length=100)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    replaced_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ("position", "id")
        constraints = (
            models.UniqueConstraint(
                fields=("entry", "position"), condition=models.Q(replaced_at=None), name="one_player_in_a_position"
            ),
        )

    def __str__(self) -> str:
        return gettext("Player %(position)d of Entry %(number)d") % {
            "position": self.position + 1,
            "number": self.entry.number,
        }


class Penalty(models.Model):
    """An amount taken off an entry's score. A negative amount gives points back."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="penalties")
    amount = models.FloatField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "penalties"

    def __str__(self) -> str:
        return f"{self.amount:g} from {self.entry}"


class CardTotals(models.Model):
    """The totals on a player's own score card. The latest row counts, and those before it are kept."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="card_totals")
    half_time = models.FloatField(null=True)
    final = models.FloatField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)
        verbose_name_plural = "card totals"

    def __str__(self) -> str:
        return f"Score card of {self.entry}"
