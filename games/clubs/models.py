"""A club, its members, seasons and evenings, and what each evening was worth to each member."""

from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from games.clubs.league import LeagueRanking
from games.tournaments.models import Player, Tournament
from games.tournaments.time_zones import zone_named, zone_names
from whist_service.kernel.ids import ID_LENGTH, new_id
from whist_service.kernel.languages import language_choices

MAX_COUNTED_EVENINGS, MAX_MEMBER_NUMBER = 1000, 999_999_999
_EVENING_COUNT = (MinValueValidator(1), MaxValueValidator(MAX_COUNTED_EVENINGS))


class Club(models.Model):
    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    name = models.CharField(_("name"), max_length=100)
    organisers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="organised_clubs", blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    language = models.CharField(_("language"), max_length=8, choices=language_choices, blank=True)
    shows_names = models.BooleanField(
        _("show names on the public page"),
        default=False,
        help_text=_("Ask the members first. Otherwise the page shows each member's number."),
    )
    app = models.ForeignKey("accounts.RegisteredApp", models.SET_NULL, null=True, editable=False, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("name", "id")
        verbose_name, verbose_name_plural = _("club"), _("clubs")
        default_permissions = ()  # The Organiser role covers clubs.

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return zone_named(self.time_zone)

    def clean(self) -> None:
        if self.time_zone and self.time_zone not in zone_names():
            raise ValidationError({"time_zone": _("Name a time zone, such as Europe/Oslo.")})


class Member(models.Model):
    """Someone who plays at a club, as a member or a guest. No two in a club share a spelling or an account."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    club = models.ForeignKey(Club, models.CASCADE, related_name="members")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=100)
    other_spellings = models.JSONField(default=list)
    merged_players = models.JSONField(default=dict, help_text="The players that each merged name brought, for undoing.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    category = models.CharField(max_length=100, blank=True)
    kept_table = models.PositiveSmallIntegerField(null=True, help_text="For one who can't move: where they sit.")
    is_guest = models.BooleanField(default=False)
    has_left = models.BooleanField(default=False)
    is_erased = models.BooleanField(default=False)

    class Meta:
        ordering = ("number",)
        default_permissions = ()
        constraints = (
            models.UniqueConstraint(fields=("club", "number"), name="one_member_for_a_number"),
            models.UniqueConstraint(fields=("club", "user"), name="one_member_for_an_account"),
        )

    def __str__(self) -> str:
        return f"Member {self.number}"

    @property
    def spellings(self) -> list[str]:
        return [] if self.is_erased else [self.name, *self.other_spellings]


class Season(models.Model):
    """A league table over the club's evenings between two dates. Seasons may overlap."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    club = models.ForeignKey(Club, models.CASCADE, related_name="seasons", editable=False)
    name = models.CharField(_("name"), max_length=100)
    starts_on = models.DateField(
        _("first day"), null=True, blank=True, help_text=_("Leave it empty to count from the club's first evening.")
    )
    ends_on = models.DateField(
        _("last day"), null=True, blank=True, help_text=_("Leave it empty if you don't know it yet.")
    )
    ranking = models.CharField(
        _("rank by"),
        max_length=16,
        choices=[
            (LeagueRanking.TOTAL.value, _("Total of the percentages")),
            (LeagueRanking.AVERAGE.value, _("Average percentage")),
            (LeagueRanking.PLACES.value, _("Points for places")),
        ],
        default=LeagueRanking.TOTAL.value,
    )
    best_of = models.PositiveSmallIntegerField(
        _("best evenings that count"),
        null=True,
        blank=True,
        validators=_EVENING_COUNT,
        help_text=_("Leave it empty to count them all."),
    )
    min_evenings = models.PositiveSmallIntegerField(
        _("evenings needed for a place"),
        null=True,
        blank=True,
        validators=_EVENING_COUNT,
        help_text=_("If you leave it empty, an average needs half of the evenings, and otherwise one is enough."),
    )
    ranks_guests = models.BooleanField(_("guests get a place too"), default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = (models.F("starts_on").desc(nulls_last=True), "-created_at")
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.starts_on and self.ends_on and self.ends_on < self.starts_on:
            raise ValidationError({"ends_on": _("The last day is before the first.")})


class Evening(models.Model):
    """One of a club's tournaments. Its id is not the tournament's, since that one leads to the players' names."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    club = models.ForeignKey(Club, models.CASCADE, related_name="evenings")
    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="evening")
    day = models.DateField(help_text="A copy of the tournament's `day`.")
    counts = models.BooleanField(default=True, help_text="Whether it counts in the league table.")

    class Meta:
        ordering = ("-day", "-tournament__created_at")
        default_permissions = ()

    def __str__(self) -> str:
        return f"Evening of {self.day}"


class MemberResult(models.Model):
    """A member's evening, kept so that a league table need not rank each tournament again. `recount` writes it."""

    evening = models.ForeignKey(Evening, models.CASCADE, related_name="results")
    member = models.ForeignKey(Member, models.CASCADE, related_name="results")
    player = models.OneToOneField(Player, models.CASCADE, related_name="+")
    rank = models.PositiveIntegerField()
    shared = models.BooleanField()
    out_of = models.PositiveIntegerField()
    score = models.FloatField()
    percent = models.IntegerField(help_text="In hundredths.")
    place_points = models.IntegerField(help_text="In hundredths.")

    class Meta:
        default_permissions = ()
        constraints = (models.UniqueConstraint(fields=("evening", "member"), name="one_result_in_an_evening"),)

    def __str__(self) -> str:
        return f"{self.member}: {self.evening}"
