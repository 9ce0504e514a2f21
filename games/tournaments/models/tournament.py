"""A tournament and its settings."""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from accounts.communities import COMMON
from games.rules.cards import Trump
from games.rules.options import Bidding, Partners, Rules, TrumpRule
from games.rules.terms import BotLevel
from games.rules.variants import VARIANTS
from games.rules.variants.base import Variant
from games.tables.clocks import MAX_TURN_SECONDS
from games.tables.models import variant_choices
from games.tournaments.formats.base import MAX_ENTRIES, Format
from games.tournaments.formats.catalogue import FORMATS
from games.tournaments.formats.fillers import accepts_new_fillers
from games.tournaments.formats.plan import (
    MOVEMENT_VERSION,
    SCORING_VERSION,
    Direction,
    FormatName,
    Movers,
    OnTie,
    Plan,
    PrizeKind,
    RanksBy,
)
from games.tournaments.time_zones import zone_named, zone_names
from whist_service.kernel.ids import ID_LENGTH, new_id
from whist_service.kernel.languages import language_choices

HOUSE_RULES = ("honours", "bidding", "failed_grand")
"""The settings that are options of the same name in `Rules`. Each belongs to only some of the games."""

FIXED_ONCE_PAIRED = (
    *("variant", "format", "venue", "individuals"),
    *("hands_per_round", "self_scored", "trump_order", "pass_book", "arrow_switch", "shuffle"),
    *HOUSE_RULES,
)
"""The settings that can't change after the first pairing, since the stored rounds depend on them."""

_MIN_START, _MAX_START = datetime(2000, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)


class Venue(models.TextChoices):
    HALL = "hall", _("In a hall, with real cards")
    ONLINE = "online", _("Online")


class TournamentStatus(models.TextChoices):
    REGISTRATION = "registration", _("Taking entries")
    RUNNING = "running", _("Running")
    PAUSED = "paused", _("Paused")
    FINISHED = "finished", _("Finished")
    CANCELLED = "cancelled", _("Cancelled")


def _between(low: int, high: int) -> list[Any]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def format_choices() -> list[tuple[str, str]]:
    return [(name.value, gettext(system.title)) for name, system in FORMATS.items()]


class Tournament(models.Model):
    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    name = models.CharField(_("name"), max_length=100)
    description = models.TextField(_("description"), max_length=2000, blank=True)
    organisers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="organised_tournaments", blank=True)
    venue = models.CharField(_("venue"), max_length=16, choices=Venue, default=Venue.HALL)
    variant = models.CharField(_("game"), max_length=32, choices=variant_choices, default="classic")
    format = models.CharField(
        pgettext_lazy("of a tournament", "format"),
        max_length=32,
        choices=format_choices,
        default=FormatName.DRIVE.value,
    )
    individuals = models.BooleanField(
        _("players enter alone"),
        default=False,
        help_text=_("For a drive: each has their own score. Otherwise, fixed pairs."),
    )
    round_count = models.PositiveSmallIntegerField(
        _("rounds"),
        null=True,
        blank=True,
        validators=_between(1, 100),
        help_text=_("Leave it empty for the usual number: 24 hands in a drive, and all that another format needs."),
    )
    hands_per_round = models.PositiveSmallIntegerField(_("hands per round"), default=4, validators=_between(1, 32))
    trump_order = models.CharField(
        _("trumps"),
        max_length=40,
        blank=True,
        default="S D C H",
        help_text=_("Trumps in rotation, from S, H, D, C and NT. Leave it empty to turn the dealer's last card."),
    )
    pass_book = models.PositiveSmallIntegerField(
        _("pass book"),
        choices=[(6, "6"), (7, "7")],
        default=6,
        help_text=_("Norwegian: a pass hand pays for each trick under this."),
    )
    honours = models.BooleanField(
        _("honours"),
        default=False,
        db_default=False,
        help_text=_(
            "A side that is dealt three of the ace, king, queen and jack of trumps scores 2, and all four score 4. "
            "A drive then adds up points instead of tricks: 1 for each trick over six, and the honours."
        ),
    )
    bidding = models.CharField(
        _("bidding"),
        max_length=16,
        choices=[(Bidding.OPEN.value, _("Open bids")), (Bidding.SECRET.value, _("Secret bids"))],
        default=Bidding.OPEN.value,
        db_default=Bidding.OPEN.value,
        help_text=_("In secret bidding all four bid, and the bids are then turned up as far as the first grand."),
    )
    failed_grand = models.PositiveSmallIntegerField(
        _("points for defeating a grand"),
        choices=[(1, "1"), (2, "2")],
        default=2,
        db_default=2,
        help_text=_("What each trick over six scores for the team that defeats a grand."),
    )

    movers = models.CharField(
        _("who moves"),
        max_length=16,
        choices=[(Movers.WINNERS.value, _("The winners")), (Movers.LOSERS.value, _("The losers"))],
        default=Movers.WINNERS.value,
    )
    direction = models.CharField(
        pgettext_lazy("of moving", "direction"),
        max_length=16,
        choices=[
            (Direction.UP.value, _("Up: table 1 to table 2")),
            (Direction.DOWN.value, _("Down: table 2 to table 1")),
            (Direction.APART.value, _("One partner up, the other down")),
        ],
        default=Direction.UP.value,
    )
    partners_split = models.BooleanField(
        _("partners split"), default=True, help_text=_("Individuals get a new partner in each round.")
    )
    on_tie = models.CharField(
        _("who moves on a tie"),
        max_length=16,
        choices=[
            (OnTie.LONGEST_SEATED.value, _("Those longest at the table")),
            (OnTie.NEWCOMERS.value, _("Those who came last")),
            (OnTie.NS.value, _("North-South")),
            (OnTie.EW.value, _("East-West")),
        ],
        default=OnTie.LONGEST_SEATED.value,
    )
    sit_out_credit = models.FloatField(
        _("sit out credit"),
        null=True,
        blank=True,
        validators=_between(0, 14),
        help_text=_("For each hand sat out in a drive. Leave it empty for the room's average: 6½ tricks in classic."),
    )
    self_scored = models.BooleanField(
        _("players keep their own cards"),
        default=False,
        help_text=_("For a drive in a hall: players move themselves, and you enter only half-time and final totals."),
    )
    arrow_switch = models.BooleanField(
        _("arrow switch"),
        default=False,
        db_default=False,
        help_text=_(
            "For a Mitchell: pairs change direction in the last rounds, so that there is one winner and not two."
        ),
    )
    shuffle = models.BooleanField(
        _("draw the first seats by lot"),
        default=False,
        db_default=False,
        help_text=_("Otherwise they follow the order of your list. Seeded players come first either way."),
    )
    ranks_by = models.CharField(
        _("what a Swiss ranks by"),
        max_length=16,
        choices=[(RanksBy.WINS.value, _("Matches won")), (RanksBy.POINTS.value, _("Game points scored"))],
        default=RanksBy.WINS.value,
        db_default=RanksBy.WINS.value,
    )
    prize_overall = models.BooleanField(_("overall prizes"), default=True, db_default=True)
    prize_category = models.BooleanField(_("prizes in each category"), default=True, db_default=True)
    prize_first_half = models.BooleanField(_("prizes for the first half"), default=True, db_default=True)
    prize_second_half = models.BooleanField(_("prizes for the second half"), default=True, db_default=True)
    prize_lowest = models.BooleanField(_("a prize for the lowest score"), default=True, db_default=True)
    one_prize_each = models.BooleanField(
        _("one prize each"),
        default=False,
        db_default=False,
        help_text=_("Whoever wins on one list gives way to the next player on the lists after it."),
    )
    prize_places = models.PositiveSmallIntegerField(_("prize places"), default=3, validators=_between(1, 50))

    listed = models.BooleanField(
        _("listed"), default=True, help_text=_("Otherwise only those who have its link can find it.")
    )
    open_registration = models.BooleanField(
        _("open registration"),
        default=False,
        help_text=_("Players may enter themselves, from an app, until the first round is paired."),
    )
    late_registration = models.BooleanField(
        _("late registration"), default=False, help_text=_("They may also enter once it has begun.")
    )
    capacity = models.PositiveIntegerField(
        _("most players"),
        null=True,
        blank=True,
        validators=_between(2, 2 * MAX_ENTRIES),
        help_text=_("Further players join the waiting list."),
    )
    starts_at = models.DateTimeField(
        _("starts at"), null=True, blank=True, help_text=_("Online, the first round starts by itself then.")
    )
    time_zone = models.CharField(
        _("time zone"),
        max_length=64,
        blank=True,
        default="",
        db_default="",
        help_text=_("Its times are shown in this zone, and its timetable follows this zone's clocks."),
    )
    held_on = models.DateField(
        _("date"), null=True, blank=True, help_text=_("Leave it empty for the day on which round 1 is drawn.")
    )
    language = models.CharField(
        _("language"),
        max_length=8,
        choices=language_choices,
        blank=True,
        default="",
        db_default="",
        help_text=_("For its pages and print-outs. Leave it empty for each reader's own."),
    )
    auto_advance = models.BooleanField(_("start each next round by itself"), default=True)
    break_seconds = models.PositiveIntegerField(
        _("seconds between rounds"), default=30, validators=_between(0, MAX_TURN_SECONDS)
    )
    round_interval_minutes = models.PositiveIntegerField(
        _("minutes from one round's start to the next"),
        null=True,
        blank=True,
        validators=_between(1, 100_000),
        help_text=_("For a timetable, such as 10080 for a round a week. A round always waits for the one before."),
    )
    minutes_per_hand = models.PositiveIntegerField(
        _("minutes per hand"),
        default=6,
        validators=_between(1, 100_000),
        help_text=_("A table that takes longer is shown as slow."),
    )
    turn_seconds = models.PositiveIntegerField(
        _("seconds for a move"), default=30, validators=_between(1, MAX_TURN_SECONDS)
    )
    fill_with_bots = models.BooleanField(
        _("fill with bots"), default=True, help_text=_("Online, bots make up a table so that none sit out.")
    )
    bot_level = models.CharField(
        _("bot level"),
        max_length=16,
        choices=[
            (BotLevel.BEGINNER.value, pgettext_lazy("bot level", "Beginner")),
            (BotLevel.CLUB.value, pgettext_lazy("bot level", "Club")),
            (BotLevel.EXPERT.value, pgettext_lazy("bot level", "Expert")),
        ],
        default=BotLevel.CLUB.value,
    )
    bot_delay_ms = models.PositiveIntegerField(_("bots' delay (ms)"), default=600, validators=_between(0, 10_000))

    status = models.CharField(
        _("status"), max_length=16, choices=TournamentStatus, default=TournamentStatus.REGISTRATION, editable=False
    )
    next_round_at = models.DateTimeField(null=True, editable=False, db_index=True)
    start_tried_for = models.DateTimeField(null=True, editable=False, help_text="A start time is acted on once.")
    movement_version = models.PositiveSmallIntegerField(default=MOVEMENT_VERSION, db_default=1, editable=False)
    scoring_version = models.PositiveSmallIntegerField(default=SCORING_VERSION, db_default=1, editable=False)
    revision = models.CharField(
        max_length=ID_LENGTH, default="", db_default="", editable=False, help_text="New at every change."
    )
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, editable=False)
    app = models.ForeignKey(
        "accounts.RegisteredApp",
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="+",
        help_text="The app through whose token it was made.",
    )

    class Meta:
        ordering = ("-created_at", "id")
        verbose_name = _("tournament")
        verbose_name_plural = _("tournaments")
        indexes = (models.Index(fields=("status", "starts_at")), models.Index(fields=("created_at", "id")))

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **options: Any) -> None:
        self.revision = new_id()  # Or a stale copy would bring an old one back.
        if options.get("update_fields"):
            options["update_fields"] = [*options["update_fields"], "revision"]
        super().save(*args, **options)

    def mark_changed(self) -> None:
        """Outdate what `selectors.shared` keeps. It is random, since a count would repeat after a rollback."""
        Tournament.objects.filter(pk=self.pk).update(revision=new_id())

    @property
    def is_online(self) -> bool:
        return self.venue == Venue.ONLINE

    @property
    def community(self) -> str:
        """Whom it is for: the players of the app that made it, if that app keeps to itself, or else everyone else."""
        return self.app.pk if self.app and self.app.keeps_to_itself else COMMON

    @property
    def is_over(self) -> bool:
        return self.status in (TournamentStatus.FINISHED, TournamentStatus.CANCELLED)

    @property
    def has_begun(self) -> bool:
        return self.status != TournamentStatus.REGISTRATION

    @property
    def bracket_is_drawn(self) -> bool:
        return self.has_begun and self.system.eliminates

    @property
    def players_in_an_entry(self) -> int:
        return 1 if self.individuals else 2

    @property
    def awaited_start(self) -> datetime | None:
        """When the first round will start by itself. None in a hall, or once that start has been tried."""
        return self.starts_at if self.is_online and self.starts_at != self.start_tried_for else None

    @property
    def start_missed(self) -> bool:
        """Whether the start time has come and gone without a start, so that round 1 waits for the organiser."""
        return self.is_online and not self.has_begun and bool(self.starts_at) and not self.awaited_start

    @property
    def zone(self) -> ZoneInfo:
        return zone_named(self.time_zone)

    @property
    def day(self) -> date:
        """The date that its lists carry."""
        if self.held_on:
            return self.held_on
        drawn_at = self.rounds.values_list("paired_at", flat=True).first()
        return (drawn_at or self.starts_at or timezone.now()).astimezone(self.zone).date()

    @property
    def game(self) -> Variant:
        return VARIANTS[self.variant]

    @property
    def system(self) -> Format:
        return FORMATS[FormatName(self.format)]

    @property
    def plan(self) -> Plan:
        return Plan(
            format=FormatName(self.format),
            individuals=self.individuals,
            rounds=self.round_count,
            hands_per_round=self.hands_per_round,
            counts_tricks=self.game.most_tricks_always_win and not self.honours,
            movers=Movers(self.movers),
            direction=Direction(self.direction),
            partners_split=self.partners_split,
            on_tie=OnTie(self.on_tie),
            sit_out_credit=self.sit_out_credit,
            self_scored=self.self_scored,
            boards_travel=not self.is_online,
            arrow_switch=self.arrow_switch,
            shuffled=self.shuffle,
            ranks_by=RanksBy(self.ranks_by),
            prize_kinds=frozenset(kind for kind in PrizeKind if getattr(self, f"prize_{kind}")),
            one_prize_each=self.one_prize_each,
            movement_version=self.movement_version,
            scoring_version=self.scoring_version,
        )

    @property
    def trump_rotation(self) -> tuple[Trump, ...]:
        """The trumps in order, or empty if the last card is turned. Duplicate has no last card, so it rotates."""
        if not self.game.has_trumps:
            return ()
        chosen = tuple(Trump(word) for word in self.trump_order.upper().replace(",", " ").split())
        return chosen or (self.game.defaults.trump_order if self.system.uses_boards else None) or ()

    @property
    def uses_fillers(self) -> bool:
        return self.is_online and self.fill_with_bots

    def fills_with_bots(self, round_number: int) -> bool:
        return self.uses_fillers and accepts_new_fillers(self.plan, round_number)

    def rules(self, round_number: int = 1) -> Rules:
        """The rules for a round's games. The trump rotation continues from the round before."""
        rotation, options = self.trump_rotation, self.game.options
        turn = (round_number - 1) * self.hands_per_round % max(1, len(rotation))
        return Rules(
            partners=Partners.SEATS,
            hands=self.hands_per_round,
            trump=TrumpRule.ROTATION if rotation else None,
            trump_order=rotation[turn:] + rotation[:turn] or None,
            pass_book=self.pass_book if self.game.defaults.pass_book else None,
            honours=self.honours if "honours" in options else None,
            bidding=Bidding(self.bidding) if "bidding" in options else None,
            failed_grand=self.failed_grand if "failed_grand" in options else None,
        )

    @classmethod
    def unused_house_rules(cls, variant: str) -> dict[str, Any]:
        """The house rules that a game lacks, each with the value that leaves it off."""
        fields = (field for field in cls._meta.concrete_fields if field.name in HOUSE_RULES)
        return {field.name: field.default for field in fields if field.name not in VARIANTS[variant].options}

    def too_many_entries(self) -> str:
        limit = {"format": self.get_format_display(), "count": self.system.max_entries}
        return gettext("%(format)s takes at most %(count)d entries.") % limit

    def clean(self) -> None:
        is_known = self.format in FORMATS and self.variant in VARIANTS
        if is_known and (errors := dict([*self._contradictions(), *self._late_changes()])):
            raise ValidationError(errors)

    def _contradictions(self) -> Iterator[tuple[str, str]]:
        if self.name.isspace():
            yield "name", gettext("Give the tournament a name.")
        if self.individuals and not self.system.takes_individuals:
            yield "individuals", gettext("%(format)s is played by fixed pairs.") % {"format": self.get_format_display()}
        if self.self_scored and (self.is_online or self.format != FormatName.DRIVE):
            yield "self_scored", gettext("Players keep their own cards only at a drive in a hall.")
        if self.direction == Direction.APART and not (self.individuals and self.partners_split):
            yield (
                "direction",
                gettext("Partners can go opposite ways only where players enter alone and partners split."),
            )
        if self.starts_at and not _MIN_START <= self.starts_at < _MAX_START:
            yield "starts_at", gettext("The year must be from 2000 to 2999.")
        if self.held_on and not _MIN_START.year <= self.held_on.year < _MAX_START.year:
            yield "held_on", gettext("The year must be from 2000 to 2999.")
        if self.time_zone and self.time_zone not in zone_names():
            yield "time_zone", gettext("Name a time zone, such as Europe/Oslo.")
        if self.arrow_switch and self.format != FormatName.MITCHELL:
            yield "arrow_switch", gettext("Only a Mitchell has an arrow switch.")
        if self.ranks_by != RanksBy.WINS and self.format != FormatName.SWISS:
            yield "ranks_by", gettext("Only a Swiss has this choice.")
        for name, default in self.unused_house_rules(self.variant).items():
            if getattr(self, name) != default:
                yield name, gettext("%(game)s has no such rule.") % {"game": gettext(self.game.title)}
        try:
            if len(self.trump_rotation) > 10:
                yield "trump_order", gettext("A rotation has at most 10 trumps.")
        except ValueError:
            yield (
                "trump_order",
                gettext("Write trumps as S, H, D, C or NT with spaces between them, such as: H C D S NT."),
            )

    def _late_changes(self) -> Iterator[tuple[str, str]]:
        stored = Tournament.objects.filter(pk=self.pk).first()
        if stored is None:
            return
        if stored.has_begun:
            for field in FIXED_ONCE_PAIRED:
                if getattr(self, field) != getattr(stored, field):
                    yield field, gettext("This cannot change once the first round is paired.")
            if self.round_count and self.round_count < (paired := stored.rounds.count()):
                yield "round_count", gettext("%(count)d rounds have been paired already.") % {"count": paired}
        elif entries := stored.entries.count():
            if self.individuals != stored.individuals:
                yield "individuals", gettext("Remove the entries before you change between pairs and individuals.")
            if self.format != stored.format and entries > self.system.max_entries:
                yield "format", self.too_many_entries()
            if self.is_online and not stored.is_online and stored.entries.filter(players__user=None).exists():
                yield "venue", gettext("Some entrants are only names. Online, each player needs an account.")
            if stored.is_online and not self.is_online and stored.entries.filter(players__user=None).exists():
                yield "venue", gettext("Bots play only online. Remove them first.")
