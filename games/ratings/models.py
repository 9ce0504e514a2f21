"""Ratings and statistics as running totals, so that no read adds up games. Every write holds the ledger's lock."""

from datetime import UTC, datetime
from enum import IntEnum, StrEnum

from django.conf import settings
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from games.ratings.scale import NEWCOMER, Belief
from games.tables.models import TableRow, variant_choices
from whist_service.kernel.ids import ID_LENGTH

RANKED = models.Q(rated_games__gt=0, user__isnull=False)
RANKED_IN_MONTH = models.Q(games__gt=0)
ALL_TIME = ""
"""Stands for the month of the leaderboard that has none."""


def month_of(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m}"


class Outcome(StrEnum):
    """How a game ended for one player."""

    WON = "won"
    DRAWN = "drawn"
    LOST = "lost"


_OUTCOMES = [
    (Outcome.WON.value, pgettext_lazy("a game", "Won")),
    (Outcome.DRAWN.value, pgettext_lazy("a game", "Drawn")),
    (Outcome.LOST.value, pgettext_lazy("a game", "Lost")),
]


class RatingReason(StrEnum):
    """Why a game changed a rating as it did. `full` is the usual change, and the rest gave little or nothing."""

    FULL = "full"
    REPEATED_OPPONENTS = "repeated_opponents"
    REPEAT_LIMIT = "repeat_limit"
    TOO_SHORT = "too_short"
    CONCEDED_EARLY = "conceded_early"
    WALKED_OUT = "walked_out"
    ABSENT = "absent"
    LATE_SUBSTITUTE = "late_substitute"

    @property
    def earns_a_game(self) -> bool:
        """Whether it adds to the player's rated games, which open the leaderboards and end `provisional`."""
        return self in (RatingReason.FULL, RatingReason.REPEATED_OPPONENTS)


class Rule(IntEnum):
    """How a game was rated. A rebuild keeps to it."""

    RESULT_ONLY = 1
    PLAY_AND_REPEATS = 2


class Record(models.Model):
    """One player's rating and totals in one variant. It outlives a deleted account, as other ratings depend on it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False)
    variant = models.CharField(max_length=30, choices=variant_choices)
    # The app that made the user. Only a guest's can change, so it is final by the user's first rated game.
    app_id = models.CharField(max_length=ID_LENGTH, blank=True, default="")

    mu = models.FloatField("skill (mu)", default=NEWCOMER.mu)
    sigma = models.FloatField("uncertainty (sigma)", default=NEWCOMER.sigma)
    rating = models.IntegerField(default=NEWCOMER.rating)
    best_rating = models.IntegerField(default=NEWCOMER.rating)
    rated_games = models.PositiveIntegerField(default=0)
    rated_wins = models.PositiveIntegerField(default=0)
    rated_draws = models.PositiveIntegerField(default=0)

    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    walkouts = models.PositiveIntegerField(default=0)
    streak = models.PositiveIntegerField(default=0)
    best_streak = models.PositiveIntegerField(default=0)
    hands = models.PositiveIntegerField(default=0)
    tricks = models.PositiveIntegerField(default=0)
    points_for = models.PositiveIntegerField(default=0)
    points_against = models.PositiveIntegerField(default=0)
    grands_bid = models.PositiveIntegerField(default=0)
    grands_made = models.PositiveIntegerField(default=0)
    # By the bots' level: see `bot_games`.
    against_bots = models.JSONField(default=dict, db_default={})

    class Meta:
        verbose_name = "rating"
        default_permissions = ("view",)
        constraints = [models.UniqueConstraint(fields=["user", "variant"], name="record_once")]
        indexes = [
            models.Index(fields=["variant", "app_id", "rating", "id"], name="record_leaders", condition=RANKED),
            models.Index(fields=["rating", "id"], name="record_admin_list"),
        ]

    def __str__(self) -> str:
        return _("%(variant)s rating %(rating)d") % {"variant": self.get_variant_display(), "rating": self.rating}

    @property
    def belief(self) -> Belief:
        return Belief(self.mu, self.sigma)

    @property
    def is_ranked(self) -> bool:
        return self.rated_games > 0 and self.user_id is not None


FIGURES = [field.name for field in Record._meta.fields if field.name not in ("id", "user", "variant", "app_id")]


class Allowances(models.Model):
    """Whom a player has lately played with: see `allowances`. Apart from the record, which every leaderboard reads."""

    record = models.OneToOneField(Record, models.CASCADE, primary_key=True, related_name="+")
    # By the other player's record id, the Unix time at which the allowance with them is full again.
    full_at = models.JSONField(default=dict)

    class Meta:
        default_permissions = ()


class MonthRecord(models.Model):
    """A player's rated games of one variant in one month. `variant` and `app_id` repeat the record's, for the index."""

    record = models.ForeignKey(Record, models.CASCADE, related_name="months", db_index=False)
    month = models.CharField(max_length=7)
    variant = models.CharField(max_length=30)
    app_id = models.CharField(max_length=ID_LENGTH, blank=True, default="")

    gain = models.IntegerField(default=0)
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["record", "month"], name="month_once")]
        indexes = [
            models.Index(
                fields=["variant", "month", "app_id", "gain", "id"], name="month_leaders", condition=RANKED_IN_MONTH
            )
        ]

    @property
    def is_ranked(self) -> bool:
        """A month of nothing but forfeits has a loss to remember, and no place on the leaderboard."""
        return self.games > 0


MONTH_FIELDS = ["variant", "app_id", "gain", "games", "wins", "draws"]


class Entry(models.Model):
    """One seat of a game that has been counted. Ids run in the order in which games were counted."""

    table = models.ForeignKey(TableRow, models.PROTECT, related_name="+", db_index=False)
    seat = models.CharField(max_length=1)
    record = models.ForeignKey(Record, models.CASCADE, related_name="entries", db_index=False)
    at = models.DateTimeField()
    outcome = models.CharField(max_length=5, choices=_OUTCOMES)
    rated = models.BooleanField()
    rating_before = models.IntegerField()
    rating_after = models.IntegerField()
    # These two mean nothing unless the game is rated.
    reason = models.CharField(max_length=20, default=RatingReason.FULL.value)
    rule = models.PositiveSmallIntegerField(default=Rule.PLAY_AND_REPEATS.value)

    class Meta:
        verbose_name = "rating change"
        default_permissions = ("view",)
        constraints = [models.UniqueConstraint(fields=["table", "seat"], name="entry_once")]
        indexes = [models.Index(fields=["record", "rated", "id"], name="entry_history")]

    def __str__(self) -> str:
        return _("%(before)d to %(after)d") % {"before": self.rating_before, "after": self.rating_after}


class Band(models.Model):
    """How many of one app's ranked players have one rating or, in a month, have gained that much.

    A rank adds up these few rows, for each app in a community, instead of counting players.
    """

    variant = models.CharField(max_length=30)
    month = models.CharField(max_length=7, blank=True, default=ALL_TIME)
    app_id = models.CharField(max_length=ID_LENGTH, blank=True, default="")
    rating = models.IntegerField()
    players = models.IntegerField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["variant", "month", "app_id", "rating"], name="band_once")]
