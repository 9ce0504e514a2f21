"""The settings form: a few main questions, with the rest in collapsed sections."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.conf import settings
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.tournaments.admin.forms import NumberField, reason_field
from games.tournaments.admin.start_time import read_start, shown_start
from games.tournaments.formats.plan import FormatName, PrizeKind
from games.tournaments.models import Tournament, Venue
from games.tournaments.models.tournament import FIXED_ONCE_PAIRED, HOUSE_RULES, format_choices
from games.tournaments.time_zones import zone_named, zone_names
from whist_service.kernel.languages import language_choices

_MAIN_FIELDS = (
    *("name", "held_on", "venue", "format", "individuals", "ranks_by", "variant", "round_count", "hands_per_round"),
    *("starts_at", "time_zone", "language", "shuffle", "self_scored", "arrow_switch", "open_registration"),
)
_SECTIONS = {
    "moving": ("movers", "direction", "on_tie", "sit_out_credit", "partners_split"),
    "online": (
        *("turn_seconds", "break_seconds", "round_interval_minutes", "bot_level", "bot_delay_ms"),
        *("auto_advance", "fill_with_bots"),
    ),
    "prizes": (*(f"prize_{kind}" for kind in PrizeKind), "one_prize_each", "prize_places"),
    "trumps": ("trump_order", "pass_book", "minutes_per_hand"),
    "house": HOUSE_RULES,
    "entering": ("description", "capacity", "late_registration", "listed"),
}
_HEADINGS = {
    "moving": _("How players move"),
    "online": _("Online play"),
    "prizes": _("Prizes"),
    "trumps": _("Trumps and pace"),
    "house": _("House rules"),
    "entering": _("Entering and the public page"),
}
_ONLY_FOR = {
    "moving": "drive",
    "online": "online",
    "starts_at": "online",
    "individuals": "drive",
    "self_scored": "drive hall",
    "arrow_switch": "mitchell",
    "ranks_by": "swiss",
    "partners_split": "alone",
    **dict.fromkeys(("prize_first_half", "prize_second_half", "prize_lowest"), "totals"),
    "trump_order": "trumps",
    "pass_book": "bidding",
    **{name: f"takes_{name}" for name in HOUSE_RULES},
}
"""When each field or section applies. setup.js hides the others."""

_FORMAT_HINTS = {
    FormatName.DRIVE: _("Move on after each round, and add up your own score."),
    FormatName.SWISS: _("Pairs meet others on the same score. Good for many pairs."),
    FormatName.ROUND_ROBIN: _("Every pair meets every other."),
    FormatName.KNOCKOUT: _("The losers go out, until one pair is left."),
    FormatName.MITCHELL: _("All play the same deals. North-South stay, East-West move."),
    FormatName.HOWELL: _("All play the same deals, and nearly all pairs move. Good for few tables."),
}


def _hinted(title: str, hint: object) -> str:
    return format_html('{}<span class="soft">{}</span>', title, hint)


def _format_choices() -> list[tuple[str, str]]:
    return [(name, _hinted(title, _FORMAT_HINTS.get(FormatName(name), ""))) for name, title in format_choices()]


def _entering_choices() -> list[tuple[bool, str]]:
    return [
        (True, _hinted(gettext("Alone"), gettext("Each has their own score."))),
        (False, _hinted(gettext("In fixed pairs"), gettext("Partners stay together."))),
    ]


def _language_choices() -> list[tuple[str, str]]:
    return [("", gettext("Each reader's own")), *language_choices()]


def zone_choices() -> list[tuple[str, str]]:
    named = [(name, name.replace("_", " ")) for name in sorted(zone_names())]
    return [("", gettext("The service's own (%(zone)s)") % {"zone": settings.TIME_ZONE}), *named]


class SetupForm(forms.ModelForm):  # type: ignore[type-arg]
    format = forms.ChoiceField(
        label=_("What kind?"),
        initial=FormatName.DRIVE.value,
        widget=forms.RadioSelect,
        choices=_format_choices,
    )
    individuals = forms.TypedChoiceField(
        label=_("How do players enter?"),
        widget=forms.RadioSelect,
        coerce=lambda answer: answer == "True",
        choices=_entering_choices,
    )
    starts_at = forms.CharField(
        label=_("Starts at"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}),
        help_text=_("Round 1 starts by itself then. Leave it empty to start with a click."),
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        required=False,
        choices=zone_choices,
        help_text=_("All the tournament's times are in this zone."),
    )
    language = forms.ChoiceField(
        label=_("Language"),
        required=False,
        choices=_language_choices,
        help_text=_("For its pages, print-outs and log."),
    )
    reason = reason_field(required=False)

    class Meta:
        model = Tournament
        fields = (*_MAIN_FIELDS, *(name for names in _SECTIONS.values() for name in names))
        field_classes = {"sit_out_credit": NumberField}
        labels = {
            "ranks_by": _("What decides the standings?"),
            "venue": _("Where?"),
            "variant": _("Which game?"),
            "self_scored": _("Players keep their own score cards"),
            "arrow_switch": _("One winning pair for the whole room"),
            "direction": _("Which way"),
            "pass_book": _("Tricks allowed in a pass hand"),
            "honours": _("Honours score"),
            "prize_places": _("Places on each prize list"),
            "listed": _("List it on the public page"),
            "open_registration": _("Players may enter themselves"),
            "late_registration": _("Players may enter themselves late"),
            "bot_level": _("Bots' strength"),
            "bot_delay_ms": _("Bots' pause before a move, in thousandths of a second"),
        }
        help_texts = {
            "open_registration": _("By a link, until the first draw. You can always add names yourself."),
            "round_count": _("Leave it empty for the usual number. In a drive, that makes 24 hands."),
            "arrow_switch": _(
                "For a few boards, North-South play the East-West cards (an arrow switch), so that all pairs can be "
                "compared. Otherwise North-South and East-West each have their own winners."
            ),
        }
        widgets = {
            "name": forms.TextInput({"placeholder": _("Friday whist drive")}),
            "venue": forms.RadioSelect,
            "variant": forms.RadioSelect,
            "ranks_by": forms.RadioSelect,
            "held_on": forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
            "description": forms.Textarea({"rows": 3}),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in FIXED_ONCE_PAIRED:
            self.fields[name].disabled = self.instance.has_begun
        self.initial["starts_at"] = shown_start(self.instance)
        self.fields["starts_at"].disabled = self.instance.rounds.exclude(started_at=None).exists()

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "reason"}

    def clean_description(self) -> str:
        """A browser sends each line break as CRLF, which would look like a change."""
        typed: str = self.cleaned_data["description"]
        return self.instance.description if typed.splitlines() == self.instance.description.splitlines() else typed

    def clean(self) -> dict[str, Any]:
        """Reset the fields that the page hid, so that their values can't cause an error."""
        super().clean()
        data = self.cleaned_data
        is_drive = data.get("format") == FormatName.DRIVE
        if not is_drive:
            data |= {"individuals": False, "direction": Tournament().direction}
        if not is_drive or data.get("venue") != Venue.HALL:
            data["self_scored"] = False
        if data.get("format") != FormatName.MITCHELL:
            data["arrow_switch"] = False
        if data.get("format") != FormatName.SWISS:
            data["ranks_by"] = Tournament().ranks_by
        if variant := data.get("variant"):
            data |= Tournament.unused_house_rules(variant)
        typed, data["starts_at"] = data.get("starts_at", ""), self.instance.starts_at
        if data.get("venue") == Venue.ONLINE and not self.fields["starts_at"].disabled:
            try:
                data["starts_at"] = read_start(typed, zone_named(data.get("time_zone", "")), self.instance)
            except forms.ValidationError as error:
                self.add_error("starts_at", error)
        return data

    def main_fields(self) -> list[tuple[forms.BoundField, str]]:
        return self._bound_fields(_MAIN_FIELDS)

    def sections(self) -> Iterator[tuple[str, str, list[tuple[forms.BoundField, str]], bool]]:
        for section, names in _SECTIONS.items():
            has_errors = any(name in self.errors for name in names)
            yield str(_HEADINGS[section]), _ONLY_FOR.get(section, ""), self._bound_fields(names), has_errors

    def _bound_fields(self, names: tuple[str, ...]) -> list[tuple[forms.BoundField, str]]:
        return [(self[name], "" if name in self.errors else _ONLY_FOR.get(name, "")) for name in names]
