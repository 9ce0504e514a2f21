"""The settings form: a few main questions, with the rest in collapsed sections."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.conf import settings
from django.utils.html import format_html

from games.tournaments.admin.forms import reason_field
from games.tournaments.admin.start_time import read_start, shown_start
from games.tournaments.formats.catalogue import FORMATS
from games.tournaments.formats.plan import FormatName
from games.tournaments.models import Tournament, Venue
from games.tournaments.models.tournament import FIXED_ONCE_PAIRED
from games.tournaments.time_zones import zone_named, zone_names

_MAIN_FIELDS = (
    *("name", "venue", "format", "individuals", "variant", "round_count", "hands_per_round"),
    *("starts_at", "time_zone", "self_scored", "arrow_switch", "open_registration"),
)
_SECTIONS = {
    "How players move": ("movers", "direction", "on_tie", "sit_out_credit", "partners_split"),
    "Online play": (
        *("turn_seconds", "break_seconds", "round_interval_minutes", "bot_level", "bot_delay_ms"),
        *("auto_advance", "fill_with_bots"),
    ),
    "Trumps, prizes and pace": ("trump_order", "pass_book", "prize_places", "minutes_per_hand"),
    "Entering and the public page": ("description", "capacity", "late_registration", "listed"),
}
_ONLY_FOR = {
    "How players move": "drive",
    "Online play": "online",
    "starts_at": "online",
    "individuals": "drive",
    "self_scored": "drive hall",
    "arrow_switch": "mitchell",
    "partners_split": "alone",
    "trump_order": "trumps",
    "pass_book": "bidding",
}
"""When each field or section applies. setup.js hides the others."""

_FORMAT_HINTS = {
    FormatName.DRIVE: "Move on after each round, and add up your own score.",
    FormatName.SWISS: "Pairs meet others on the same score. Good for many pairs.",
    FormatName.ROUND_ROBIN: "Every pair meets every other.",
    FormatName.KNOCKOUT: "The losers go out, until one pair is left.",
    FormatName.MITCHELL: "All play the same deals. North-South stay, East-West move.",
    FormatName.HOWELL: "All play the same deals, and nearly all pairs move. Good for few tables.",
}


def _hinted(title: str, hint: str) -> str:
    return format_html('{}<span class="soft">{}</span>', title, hint)


def _zone_choices() -> list[tuple[str, str]]:
    named = [(name, name.replace("_", " ")) for name in sorted(zone_names())]
    return [("", f"The service's own ({settings.TIME_ZONE})"), *named]


class SetupForm(forms.ModelForm):  # type: ignore[type-arg]
    format = forms.ChoiceField(
        label="What kind?",
        initial=FormatName.DRIVE.value,
        widget=forms.RadioSelect,
        choices=[(name.value, _hinted(system.title, _FORMAT_HINTS.get(name, ""))) for name, system in FORMATS.items()],
    )
    individuals = forms.TypedChoiceField(
        label="How do players enter?",
        initial=True,
        widget=forms.RadioSelect,
        coerce=lambda answer: answer == "True",
        choices=[
            (True, _hinted("Alone", "Each has their own score.")),
            (False, _hinted("In fixed pairs", "Partners stay together.")),
        ],
    )
    starts_at = forms.CharField(
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}),
        help_text="Round 1 starts by itself then. Leave it empty to start with a click.",
    )
    time_zone = forms.ChoiceField(
        required=False, choices=_zone_choices, help_text="All the tournament's times are in this zone."
    )
    reason = reason_field(required=False)

    class Meta:
        model = Tournament
        fields = (*_MAIN_FIELDS, *(name for names in _SECTIONS.values() for name in names))
        labels = {
            "venue": "Where?",
            "variant": "Which game?",
            "self_scored": "Players keep their own score cards",
            "arrow_switch": "One winning pair for the whole room",
            "direction": "Which way",
            "pass_book": "Tricks allowed in a pass hand",
            "prize_places": "Places on each prize list",
            "listed": "List it on the public page",
            "open_registration": "Players may enter themselves",
            "late_registration": "Players may enter themselves late",
            "bot_level": "Bots' strength",
            "bot_delay_ms": "Bots' pause before a move, in thousandths of a second",
        }
        help_texts = {
            "open_registration": "By a link, until the first draw. You can always add names yourself.",
            "round_count": "Leave it empty for the usual number. In a drive, that makes 24 hands.",
            "arrow_switch": (
                "For a few boards, North-South play the East-West cards (an arrow switch), so that all pairs can be "
                "compared. Otherwise North-South and East-West each have their own winners."
            ),
        }
        widgets = {
            "name": forms.TextInput({"placeholder": "Friday whist drive"}),
            "venue": forms.RadioSelect,
            "variant": forms.RadioSelect,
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
        for title, names in _SECTIONS.items():
            has_errors = any(name in self.errors for name in names)
            yield title, _ONLY_FOR.get(title, ""), self._bound_fields(names), has_errors

    def _bound_fields(self, names: tuple[str, ...]) -> list[tuple[forms.BoundField, str]]:
        return [(self[name], "" if name in self.errors else _ONLY_FOR.get(name, "")) for name in names]
