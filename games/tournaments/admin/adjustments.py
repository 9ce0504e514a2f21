"""The dialogs that change one entry: edit, remove, let in, substitute, bye, penalty and withdraw."""

from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.http import HttpResponse

from games.tournaments.admin.confirming import preview
from games.tournaments.admin.entries import folded
from games.tournaments.admin.forms import category_field, reason_field, user_id_field
from games.tournaments.admin.late_entries import about_entries
from games.tournaments.admin.pages import Dialog
from games.tournaments.formats.plan import FormatName
from games.tournaments.models import Entry, EntryStatus, Player
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.ways_back import until_when_back
from games.tournaments.services import adjustments, entries
from games.tournaments.services.common import get_entry
from games.tournaments.services.entries import MAX_TEXT_LENGTH


class EntryDialog(Dialog):
    tab = "entrants"
    link: ClassVar[str]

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
    link, button, success_message = "Edit", "Save", "The entry is saved."
    question = "Edit {name}"

    def get_explanation(self) -> list[str]:
        other = " For another person, use Substitute." if Substitute.is_offered(self.progress, self.entry) else ""
        return [f"This is for a spelling, a category or a seed.{other}"]

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return True

    def asks_about_prizes(self) -> bool:
        return self.request.POST.get("category", "") != self.entry.category

    def get_fields(self) -> dict[str, forms.Field]:
        entry = self.entry
        names = {
            f"name{index}": forms.CharField(label=label, initial=player.name, max_length=MAX_TEXT_LENGTH)
            for index, (label, player) in enumerate(zip(("Name", "Partner"), entry.current_players, strict=False))
        }
        return {
            **names,
            "category": category_field(entry.category),
            "seed": forms.IntegerField(required=False, initial=entry.seed, help_text="1 is the strongest."),
        }

    def act(self, data: dict[str, Any]) -> None:
        names = [answer for field, answer in data.items() if field.startswith("name")]
        entries.edit_entry(**self.service_args, names=names, category=data["category"], seed=data["seed"])


class Remove(EntryDialog):
    link, button, success_message = "Remove", "Remove", "The entry is removed."
    is_destructive = True
    suggested_reasons = ("Did not come", "Entered twice")
    question = "Remove {name} from the list?"
    service = staticmethod(adjustments.remove_entry)

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return not progress.tournament.has_begun

    def get_fields(self) -> dict[str, forms.Field]:
        return {"reason": reason_field("Why? (optional)", required=False)}


class Admit(PreviewedDialog):
    link, button, success_message = "Let in", "Let them in", "They are let in."
    suggested_reasons = ("A place came free", "Came back")
    question = "Let {name} in?"
    service = staticmethod(entries.admit)

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return not progress.tournament.is_over and entry.status != EntryStatus.ACTIVE

    def get_explanation(self) -> list[str]:
        return about_entries(self.progress, [self.entry])


class Substitute(EntryDialog):
    link, button, success_message = "Substitute", "Bring in the substitute", "The substitute has taken over."
    suggested_reasons = ("Had to leave", "Unwell", "Did not come")
    question = "Who takes over from {name}?"
    explanation = "The substitute takes the seat and the score so far, and their name is shown from now on."
    service = staticmethod(adjustments.substitute)

    def get_fields(self) -> dict[str, forms.Field]:
        places = [(player.position, player.name) for player in self.entry.current_players]
        if self.entry.partner_code:
            places.append((1, "The empty place"))
        widget = forms.RadioSelect if len(places) > 1 else forms.HiddenInput
        position = forms.TypedChoiceField(label="Who leaves?", choices=places, coerce=int, initial=0, widget=widget)
        if self.tournament.is_online:
            user_id = user_id_field(self.user, "user_id", "Or their user id")
            help_text = f"Leave {'both' if user_id else 'it'} empty for a bot."
            username = forms.CharField(label="The substitute's username", required=False, help_text=help_text)
            return {"position": position, "username": username, **user_id, "reason": reason_field()}
        name = forms.CharField(label="The substitute's name", max_length=MAX_TEXT_LENGTH)
        return {"position": position, "name": name, "reason": reason_field()}

    def get_warnings(self, data: dict[str, Any]) -> list[str]:
        playing = Player.objects.filter(
            entry__tournament=self.tournament, entry__status=EntryStatus.ACTIVE, replaced_at=None
        ).exclude(entry=self.entry, position=data["position"])
        typed = folded(data.get("name", ""))
        return [
            f"{name} already plays in this tournament, as number {number}. Go on only if this is someone else."
            for name, number in playing.values_list("name", "entry__number")
            if folded(name) == typed
        ]


class Bye(EntryDialog):
    link, button, success_message = "Bye", "Give the bye", "They sit out the next round."
    suggested_reasons = ("Needs a rest", "Making the tea", "Away for one round")
    question = "Let {name} sit out round {next_round}?"
    service = staticmethod(adjustments.set_bye)

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        tournament = progress.tournament
        has_byes = not (tournament.system.eliminates or tournament.self_scored or progress.last_round_is_paired)
        return has_byes and EntryDialog.is_offered(progress, entry) and not NoBye.is_offered(progress, entry)

    def get_explanation(self) -> list[str]:
        earns = f"{self._what_it_earns()} They play again in the round after."
        missed = "It counts as a round missed. Anyone who misses more than half of their rounds can't win a prize."
        return [earns, missed] if self.tournament.scoring_version > 1 else [earns]

    def _what_it_earns(self) -> str:
        plan = self.progress.plan
        if self.tournament.system.uses_boards:
            return "It costs them nothing: their percentage comes from the boards that they play."
        if plan.format is not FormatName.DRIVE:
            is_a_win = plan.format is FormatName.SWISS and plan.scoring_version == 1
            return "It counts as a win." if is_a_win else "They score nothing for that round."
        if plan.sit_out_credit is None:
            return "They get the credit for sitting out, which is the room's average in that round."
        total = plan.sit_out_credit * plan.hands_per_round
        return f"They get the credit for sitting out: {plan.sit_out_credit:g} a hand, or {total:g} for the round."


class NoBye(EntryDialog):
    link, button, success_message = "Take back the bye", "Take back the bye", "They play in the next round."
    question = "Let {name} play round {next_round} after all?"

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return entry.number in progress.field.excused

    def act(self, data: dict[str, Any]) -> None:
        adjustments.set_bye(**self.service_args, excused=False, **data)


class Penalise(EntryDialog):
    link, button, success_message = "Penalty", "Give the penalty", "The penalty is in the standings."
    is_destructive = True
    suggested_reasons = ("Revoke", "Slow play", "Table talk")
    question = "Give {name} a penalty?"
    service = staticmethod(adjustments.penalise)

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        tournament = progress.tournament
        return tournament.has_begun and not tournament.system.eliminates and entry.status == EntryStatus.ACTIVE

    def get_explanation(self) -> list[str]:
        so_far = self.progress.field.penalties.get(self.entry.number)
        earlier = [f"They have lost {so_far:g} already."] if so_far else []
        return ["It comes off their total, and the standings show it.", *earlier]

    def get_fields(self) -> dict[str, forms.Field]:
        label = f"{self.tournament.system.measures(self.progress.plan)[0].name} to take off"
        help_text = "To give some back, put a minus in front."
        return {"amount": forms.FloatField(label=label, help_text=help_text), "reason": reason_field()}


class Withdraw(PreviewedDialog):
    link, button, success_message = "Withdraw", "Withdraw", "The entry is withdrawn."
    is_destructive = True
    suggested_reasons = Substitute.suggested_reasons
    question = "Withdraw {name}?"
    service = staticmethod(adjustments.withdraw)

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        tournament = progress.tournament
        return tournament.has_begun and not tournament.is_over and entry.status != EntryStatus.WITHDRAWN

    def get_explanation(self) -> list[str]:
        prize = "" if self.tournament.system.eliminates else " and win no prize"
        back = f"You can bring them back {until_when_back(self.tournament)}."
        lines = [f"They play no more rounds{prize}. Results so far stand. {back}"]
        has_matches = self.progress.history and not self.tournament.self_scored
        for match in self.progress.history[-1].matches if has_matches else ():
            if match.outcome is None and self.entry.number in match.ns + match.ew:
                lines.append(f"They are at table {match.table} now. {self._what_happens_there()}")
        return lines

    def _what_happens_there(self) -> str:
        if not self.tournament.is_online:
            return "Let someone play out the round for them, or undo the draw afterwards if no score is in."
        return "They lose that match." if self.tournament.system.plays_matches else "A bot plays it out for them."


ENTRY_DIALOGS: dict[str, type[EntryDialog]] = {
    "edit": Edit,
    "substitute": Substitute,
    "bye": Bye,
    "no-bye": NoBye,
    "penalty": Penalise,
    "admit": Admit,
    "withdraw": Withdraw,
    "remove": Remove,
}
