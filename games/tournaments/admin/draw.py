"""The dialogs that change the draw: swap two entries, and keep a seat for one that can't move."""

from itertools import count
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.tournaments.admin.adjustments import EntryDialog
from games.tournaments.admin.forms import reason_field
from games.tournaments.admin.rounds import GuardedDialog
from games.tournaments.formats.matching import times_met
from games.tournaments.formats.plan import FormatName
from games.tournaments.models import Entry
from games.tournaments.selectors.kept_seats import stationary, tables_now
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import side_view
from games.tournaments.selectors.ways_back import not_paired, why_not_swap, why_not_undo
from games.tournaments.services import draw
from whist_service.kernel.errors import Refusal
from whist_service.kernel.languages import alphabetical


class Swap(GuardedDialog):
    button = gettext_lazy("Swap places")
    success_message = gettext_lazy("They have changed places. If you have printed the seating, print it again.")
    question = gettext_lazy("Who change places?")
    service = staticmethod(draw.swap)

    @property
    def service_args(self) -> dict[str, Any]:
        return super().service_args | {"round_number": self.kwargs["round_number"]}

    def why_not(self) -> Refusal | None:
        paired = self.tournament.rounds.filter(number=self.kwargs["round_number"]).first()
        return why_not_swap(self.tournament, paired) if paired else not_paired(self.kwargs["round_number"])

    def get_explanation(self) -> list[str]:
        lines = [_("Each takes the other's seat, or sits out in the other's place.")]
        if self.tournament.system.has_fixed_schedule:
            lines.append(_("Each also takes over the other's opponents in the later rounds."))
        return lines

    def get_fields(self) -> dict[str, forms.Field]:
        choices = [("", ""), *sorted(self._places(), key=lambda choice: alphabetical(choice[1]))]
        return {
            "entry_number": forms.TypedChoiceField(label=_("Swap"), choices=choices, coerce=int),
            "other_number": forms.TypedChoiceField(label=_("With"), choices=choices, coerce=int),
            "reason": reason_field(_("Why? (optional)"), required=False),
        }

    def get_warnings(self, data: dict[str, Any]) -> list[str]:
        """A Swiss avoids rematches, so the organiser must agree to one."""
        if self.progress.plan.format is not FormatName.SWISS or not self.progress.history:
            return []
        *earlier, latest = self.progress.history
        exchange = {data["entry_number"]: data["other_number"], data["other_number"]: data["entry_number"]}
        met, warnings = times_met(earlier), []
        for match in latest.matches:
            ns, ew = (exchange.get(number, number) for number in match.ns + match.ew)
            if {ns, ew} != {*match.ns, *match.ew} and met[ns, ew]:
                names = {"ns": self._name(ns), "ew": self._name(ew)}
                warnings.append(_("%(ns)s and %(ew)s have met already, and would meet again.") % names)
        return warnings

    def _places(self) -> list[tuple[str, str]]:
        tables = tables_now(self.progress)
        byes = self.progress.history[-1].byes if self.progress.history else ()
        seated, out = _("%(name)s (no. %(number)d, table %(table)d)"), _("%(name)s (no. %(number)d, sits out)")
        return [
            (str(n), (seated if n in tables else out) % {"name": self._name(n), "number": n, "table": tables.get(n)})
            for n in (*tables, *byes)
        ]

    def _name(self, number: int) -> str:
        return side_view(self.progress, [number]).name


class KeepSeat(EntryDialog):
    link = gettext_lazy("Keep a seat")
    button = gettext_lazy("Save")
    success_message = gettext_lazy("The seat is saved.")
    question = gettext_lazy("Keep a seat for {name}?")
    service = staticmethod(draw.keep_seat)

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return not progress.tournament.is_online and EntryDialog.is_offered(progress, entry)

    def asks_about_prizes(self) -> bool:
        return False

    def get_explanation(self) -> list[str]:
        lines = [_("For someone who can't move. They play at the same table in every round."), self._how()]
        last = self.progress.current_round
        if last and self.tournament.self_scored:
            lines.append(_("The players move by themselves, so seat them at that table, and tell the others there."))
        elif last and self.progress.plan.format is not FormatName.MITCHELL:
            lines.append(_("Round %(number)d is drawn, so this holds from the next draw.") % {"number": last.number})
            if not why_not_undo(self.tournament, last):
                lines.append(_("If nobody has begun to play, you can undo the draw and draw again."))
        return lines

    def get_fields(self) -> dict[str, forms.Field]:
        table = forms.IntegerField(
            label=_("Table"),
            required=False,
            initial=self.entry.kept_table or self._suggested_table(),
            help_text=_("Leave it empty to let them move like the others."),
        )
        return {"table_number": table, "reason": reason_field(_("Why? (optional)"), required=False)}

    def _how(self) -> str:
        match self.progress.plan.format:
            case FormatName.DRIVE:
                return _("They sit North and never sit out. At their table the other side always moves, whoever wins.")
            case FormatName.MITCHELL:
                return _("They are one of the pairs that stay, and begin North-South.")
            case _:
                return _(
                    "Their opponents come to them, and who meets whom does not change. If they get another "
                    "direction, turn the table card. If two who can't move meet, one must move for that round."
                )

    def _suggested_table(self) -> int:
        """The table at which they sit, or else the first that nobody keeps."""
        is_mitchell = self.progress.history and self.progress.plan.format is FormatName.MITCHELL
        now = (stationary if is_mitchell else tables_now)(self.progress).get(self.entry.number)
        taken = self.progress.field.kept_tables.values()
        return now if now and now not in taken else next(table for table in count(1) if table not in taken)
