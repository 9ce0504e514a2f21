"""The daily deal's boards, who played them, and the standings that follow."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from games.tables.models import TableRow, variant_choices
from whist_service.kernel.ids import ID_LENGTH, new_id

BOARDS_PER_DAY = 3


class Day(models.Model):
    """One day of one variant. It is made when its first board is begun."""

    variant = models.CharField(max_length=30, choices=variant_choices)
    date = models.DateField()
    is_closed = models.BooleanField(default=False, help_text="No board of it can be played any more.")
    changes = models.PositiveIntegerField(default=0, help_text="Counts the changes to its results.")
    changes_scored = models.PositiveIntegerField(default=0, help_text="How many of them the standings include.")
    rests_until = models.DateTimeField(default=timezone.now, help_text="It is not scored again before this.")

    class Meta:
        default_permissions = ("view",)
        constraints = [models.UniqueConstraint(fields=["variant", "date"], name="daily_day_once")]

    def __str__(self) -> str:
        return f"{self.get_variant_display()} {self.date}"


class Board(models.Model):
    """One deal. Nothing here is ever published, and no board follows from another."""

    day = models.ForeignKey(Day, models.CASCADE, related_name="boards", db_index=False)
    number = models.PositiveSmallIntegerField()
    deal = models.TextField(help_text="A `Deal` in JSON.")
    secret = models.CharField(max_length=64, help_text="The experts' seeds come from it.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["day", "number"], name="daily_board_once")]


class Attempt(models.Model):
    """A player's one go at a board, or the expert's. It outlasts a deleted account, so that no other score changes."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id)
    board = models.ForeignKey(Board, models.CASCADE, related_name="attempts", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False)
    is_expert = models.BooleanField(default=False)
    table = models.OneToOneField(TableRow, models.PROTECT, related_name="+")
    net = models.SmallIntegerField(null=True, help_text="See `matchpoints.net_points`. Null until it is counted.")

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["board", "net", "id"], name="daily_results")]
        constraints = [
            models.UniqueConstraint(fields=["user", "board"], name="daily_attempt_once"),
            models.UniqueConstraint(fields=["board"], condition=models.Q(is_expert=True), name="daily_expert_once"),
        ]


class Answer(models.Model):
    """The expert's move after some moves of a board. It is kept until the day closes."""

    pk = models.CompositePrimaryKey("board_id", "moves")
    board = models.ForeignKey(Board, models.CASCADE, related_name="+", db_index=False, db_constraint=False)
    moves = models.CharField(max_length=200, help_text="Every bid and card so far.")
    move = models.CharField(max_length=10)

    class Meta:
        default_permissions = ()


class Standing(models.Model):
    """An account's total for a day or a month. Only `services.standings` writes it, from the attempts."""

    variant = models.CharField(max_length=30, choices=variant_choices)
    period = models.CharField(max_length=10, help_text="A day such as 2027-01-31, or a month such as 2027-01.")
    # With a constraint, scoring a day would lock the row of everyone who played.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    app_id = models.CharField(max_length=ID_LENGTH, help_text="The app that made the player, for their community.")
    score = models.PositiveIntegerField(help_text="In hundredths of a point.")
    boards = models.PositiveSmallIntegerField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["variant", "period", "score", "id", "app_id"], name="daily_ranking")]
        constraints = [models.UniqueConstraint(fields=["user", "variant", "period"], name="daily_standing_once")]
