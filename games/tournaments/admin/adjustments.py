"""The dialogs that change one entry: edit, remove, let in, substitute, bye, penalty and withdraw."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.tournaments.admin.confirming import preview
from games.tournaments.admin.forms import NumberField, category_field, reason_field, user_id_field
from games.tournaments.admin.late_entries import about_entries
from games.tournaments.admin.pages import Dialog
from games.tournaments.formats.plan import FormatName
from games.tournaments.models import Entry, EntryStatus, Player
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.ways_back import until_when_back
from games.tournaments.services import adjustments, entries
from games.tournaments.services.common import get_entry
from games.tournaments.services.entries import MAX_TEXT_LENGTH
from whist_service.kernel.languages import folded, number

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class EntryDialog(Dialog):
    tab = "entrants"
    link: ClassVar["StrOrPromise"]

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return not progress.tournament.is_over and entry.status == EntryStatus.ACTIVE

    @cached_property
    def entry(self) -> Entry:
        return get_entry(self.tournament, self.kwargs["entry_number"])

    @property
    def service_args(self) -> dict[str, Any]:
        return super().service_args | {"entry_number": self.kwargs["entry_number"]}

    def asks_about_prizes(self) -> bool:
        return True

    def get_question(self) -> str:
        return self.question.format(name=self.entry.name, next_round=len(self.progress.rounds) + 1)


class PreviewedDialog(EntryDialog):
    """A dialog that asks only for a reason. It shows the prizes that will move at once, which saves a step."""

    def render_form(self, form: forms.Form) -> HttpResponse:
        if not hasattr(form, "unconfirmed") and (unconfirmed := preview(self.tournament.pk, lambda: self.act({}))):
            form.unconfirmed = unconfirmed  # type: ignore[attr-defined]
        return super().render_form(form)


class Edit(EntryDialog):
    link, button, success_message = gettext_lazy("Edit"), gettext_lazy("Save"), gettext_lazy("The entry is saved.")
    question = gettext_lazy("Edit {name}")

    def get_explanation(self) -> list[str]:
        text = _("This is for a spelling, a category or a seed.")
        if Substitute.is_offered(self.progress, self.entry):
            text += " " + _("For another person, use Substitute.")
        return [text]

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return True

    def asks_about_prizes(self) -> bool:
        return self.request.POST.get("category", "") != self.entry.category

    def get_fields(self) -> dict[str, forms.Field]:
        entry = self.entry
        names = {
            f"name{index}": forms.CharField(label=label, initial=player.name, max_length=MAX_TEXT_LENGTH)
            for index, (label, player) in enumerate(zip((_("Name"), _("Partner")), entry.current_players, strict=False))
        }
        return {
            **names,
            "category": category_field(entry.category),
            "seed": forms.IntegerField(
                label=_("Seed"), required=False, initial=entry.seed, help_text=_("1 is the strongest.")
            ),
        }

    def act(self, data: dict[str, Any]) -> None:
        names = [answer for field, answer in data.items() if field.startswith("name")]
        entries.edit_entry(**self.service_args, names=names, category=data["category"], seed=data["seed"])


class Remove(EntryDialog):
    link = gettext_lazy("Remove")
    button = gettext_lazy("Remove")
    success_message = gettext_lazy("The entry is removed.")
    is_destructive = True
    suggested_reasons = (gettext_lazy("Did not come"), gettext_lazy("Entered twice"))
    question = gettext_lazy("Remove {name} from the list?")
    service = staticmethod(adjustments.remove_entry)

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return not progress.tournament.has_begun

    def get_fields(self) -> dict[str, forms.Field]:
        return {"reason": reason_field(_("Why? (optional)"), required=False)}


class Admit(PreviewedDialog):
    link = gettext_lazy("Let in")
    button = gettext_lazy("Let them in")
    success_message = gettext_lazy("They are let in.")
    suggested_reasons = (gettext_lazy("A place came free"), gettext_lazy("Came back"))
    question = gettext_lazy("Let {name} in?")
    service = staticmethod(entries.admit)

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return not progress.tournament.is_over and entry.status != EntryStatus.ACTIVE

    def get_explanation(self) -> list[str]:
        return about_entries(self.progress, [self.entry])


class Substitute(EntryDialog):
    link = gettext_lazy("Substitute")
    button = gettext_lazy("Bring in the substitute")
    success_message = gettext_lazy("The substitute has taken over.")
    suggested_reasons = (gettext_lazy("Had to leave"), gettext_lazy("Unwell"), gettext_lazy("Did not come"))
    question = gettext_lazy("Who takes over from {name}?")
    explanation = gettext_lazy(
        "The substitute takes the seat and the score so far, and their name is shown from now on."
    )
    service = staticmethod(adjustments.substitute)

    def get_fields(self) -> dict[str, forms.Field]:
        places = [(player.position, player.name) for player in self.entry.current_players]
        if self.entry.partner_code:
            places.append((1, _("The empty place")))
        widget = forms.RadioSelect if len(places) > 1 else forms.HiddenInput
        position = forms.TypedChoiceField(label=_("Who leaves?"), choices=places, coerce=int, initial=0, widget=widget)
        if self.tournament.is_online:
            user_id = user_id_field(self.user, "user_id", _("Or their user id"))
            help_text = _("Leave both empty for a bot.") if user_id else _("Leave it empty for a bot.")
            username = forms.CharField(label=_("The substitute's username"), required=False, help_text=help_text)
            return {"position": position, "username": username, **user_id, "reason": reason_field()}
        name = forms.CharField(label=_("The substitute's name"), max_length=MAX_TEXT_LENGTH)
        return {"position": position, "name": name, "reason": reason_field()}

    def get_warnings(self, data: dict[str, Any]) -> list[str]:
        playing = Player.objects.filter(
            entry__tournament=self.tournament, entry__status=EntryStatus.ACTIVE, replaced_at=None
        ).exclude(entry=self.entry, position=data["position"])
        typed = folded(data.get("name", ""))
        return [
            _("%(name)s already plays in this tournament, as number %(number)d. Go on only if this is someone else.")
            % {"name": name, "number": entry_number}
            for name, entry_number in playing.values_list("name", "entry__number")
            if folded(name) == typed
        ]


class Bye(EntryDialog):
    link = gettext_lazy("Bye")
    button = gettext_lazy("Give the bye")
    success_message = gettext_lazy("They sit out the next round.")
    suggested_reasons = (
        gettext_lazy("Needs a rest"),
        gettext_lazy("Making the tea"),
        gettext_lazy("Away for one round"),
    )
    question = gettext_lazy("Let {name} sit out round {next_round}?")
    service = staticmethod(adjustments.set_bye)

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        tournament = progress.tournament
        has_byes = not (tournament.system.eliminates or tournament.self_scored or progress.last_round_is_paired)
        return has_byes and EntryDialog.is_offered(progress, entry) and not NoBye.is_offered(progress, entry)

    def get_explanation(self) -> list[str]:
        earns = self._what_it_earns() + " " + _("They play again in the round after.")
        missed = _("It counts as a round missed. Anyone who misses more than half of their rounds can't win a prize.")
        return [earns, missed] if self.tournament.scoring_version > 1 else [earns]

    def _what_it_earns(self) -> str:
        plan = self.progress.plan
        if self.tournament.system.uses_boards:
            return _("It costs them nothing: their percentage comes from the boards that they play.")
        if plan.format is not FormatName.DRIVE:
            is_a_win = plan.format is FormatName.SWISS and plan.scoring_version == 1
            return _("It counts as a win.") if is_a_win else _("They score nothing for that round.")
        if plan.sit_out_credit is None:
            return _("They get the credit for sitting out, which is the room's average in that round.")
        return _("They get the credit for sitting out: %(credit)s a hand, or %(total)s for the round.") % {
            "credit": number(plan.sit_out_credit),
            "total": number(plan.sit_out_credit * plan.hands_per_round),
        }


class NoBye(EntryDialog):
    link = gettext_lazy("Take back the bye")
    button = gettext_lazy("Take back the bye")
    success_message = gettext_lazy("They play in the next round.")
    question = gettext_lazy("Let {name} play round {next_round} after all?")

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return entry.number in progress.field.excused

    def act(self, data: dict[str, Any]) -> None:
        adjustments.set_bye(**self.service_args, excused=False, **data)


class Penalise(EntryDialog):
    link = gettext_lazy("Penalty")
    button = gettext_lazy("Give the penalty")
    success_message = gettext_lazy("The penalty is in the standings.")
    is_destructive = True
    suggested_reasons = (gettext_lazy("Revoke"), gettext_lazy("Slow play"), gettext_lazy("Table talk"))
    question = gettext_lazy("Give {name} a penalty?")
    service = staticmethod(adjustments.penalise)

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        tournament = progress.tournament
        return tournament.has_begun and not tournament.system.eliminates and entry.status == EntryStatus.ACTIVE

    def get_explanation(self) -> list[str]:
        so_far = self.progress.field.penalties.get(self.entry.number)
        earlier = [_("They have lost %(amount)s already.") % {"amount": number(so_far)}] if so_far else []
        return [_("It comes off their total, and the standings show it."), *earlier]

    def get_fields(self) -> dict[str, forms.Field]:
        measure = self.tournament.system.measures(self.progress.plan)[0]
        label = _("%(measure)s to take off") % {"measure": _(measure.name)}
        help_text = _("To give some back, put a minus in front.")
        return {"amount": NumberField(label=label, help_text=help_text), "reason": reason_field()}


class Withdraw(PreviewedDialog):
    link = pgettext_lazy("beside a name", "Withdraw")
    button = pgettext_lazy("an organiser does", "Withdraw")
    success_message = gettext_lazy("The entry is withdrawn.")
    is_destructive = True
    suggested_reasons = Substitute.suggested_reasons
    question = gettext_lazy("Withdraw {name}?")
    service = staticmethod(adjustments.withdraw)

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        tournament = progress.tournament
        return tournament.has_begun and not tournament.is_over and entry.status != EntryStatus.WITHDRAWN

    def get_explanation(self) -> list[str]:
        if self.tournament.system.eliminates:
            stops = _("They play no more rounds. Results so far stand.")
        else:
            stops = _("They play no more rounds and win no prize. Results so far stand.")
        back = _("You can bring them back %(until)s.") % {"until": until_when_back(self.tournament)}
        lines = [f"{stops} {back}"]
        has_matches = self.progress.history and not self.tournament.self_scored
        for match in self.progress.history[-1].matches if has_matches else ():
            if match.outcome is None and self.entry.number in match.ns + match.ew:
                where = _("They are at table %(table)d now.") % {"table": match.table}
                lines.append(f"{where} {self._what_happens_there()}")
        return lines

    def _what_happens_there(self) -> str:
        if not self.tournament.is_online:
            return _("Let someone play out the round for them, or undo the draw afterwards if no score is in.")
        return _("They lose that match.") if self.tournament.system.plays_matches else _("A bot plays it out for them.")
