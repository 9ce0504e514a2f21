"""What can happen to one entrant during play."""

from typing import Any

from django import forms

from games.tournaments.admin.dialogs import reason_field
from games.tournaments.admin.entry_changes import EntryDialog
from games.tournaments.models import Entry, EntryStatus
from games.tournaments.selectors.progress import Progress
from games.tournaments.services import mishaps
from games.tournaments.services.entries import MAX_TEXT_LENGTH


class Substitute(EntryDialog):
    link, button, done = "Substitute", "Bring in the substitute", "The substitute has taken over."
    usual_reasons = ("Had to leave", "Unwell", "Did not come")

    def question(self) -> str:
        return f"Who takes over from {self.entry.name}?"

    def consequences(self) -> list[str]:
        return ["The substitute takes the seat and the score so far, and their name is shown from now on."]

    def fields(self) -> dict[str, forms.Field]:
        places = [(player.position, player.name) for player in self.entry.current_players]
        if self.entry.partner_code:
            places.append((1, "The empty place"))
        widget = forms.RadioSelect if len(places) > 1 else forms.HiddenInput
        position = forms.TypedChoiceField(label="Who leaves?", choices=places, coerce=int, initial=0, widget=widget)
        if self.tournament.is_online:
            help_text = "Leave it empty for a bot."
            comer = {
                "username": forms.CharField(label="The substitute's username", required=False, help_text=help_text)
            }
        else:
            comer = {"name": forms.CharField(label="The substitute's name", max_length=MAX_TEXT_LENGTH)}
        return {"position": position, **comer, "reason": reason_field()}

    def act(self, answers: dict[str, Any]) -> None:
        mishaps.substitute(**self.acting, **answers)


class Bye(EntryDialog):
    link, button, done = "Bye", "Give the bye", "They sit out the next round."
    usual_reasons = ("Needs a rest", "Making the tea", "Away for one round")

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        tournament = progress.tournament
        has_byes = not (tournament.system.eliminates or tournament.self_scored or progress.last_round_is_paired)
        return has_byes and EntryDialog.is_offered(progress, entry) and not NoBye.is_offered(progress, entry)

    def question(self) -> str:
        return f"Let {self.entry.name} sit out round {len(self.progress.rounds) + 1}?"

    def consequences(self) -> list[str]:
        return ["They get what anyone gets for sitting out, and play again in the round after."]

    def act(self, answers: dict[str, Any]) -> None:
        mishaps.set_bye(**self.acting, **answers)


class NoBye(EntryDialog):
    link, button, done = "Take back the bye", "Take back the bye", "They play in the next round."

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        return entry.number in progress.field.excused

    def question(self) -> str:
        return f"Let {self.entry.name} play round {len(self.progress.rounds) + 1} after all?"

    def act(self, answers: dict[str, Any]) -> None:
        mishaps.set_bye(**self.acting, excused=False, **answers)


class Penalise(EntryDialog):
    link, button, done = "Penalty", "Give the penalty", "The penalty is in the standings."
    is_harmful = True
    usual_reasons = ("Revoke", "Slow play", "Table talk")

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        tournament = progress.tournament
        return tournament.has_begun and not tournament.system.eliminates and entry.status == EntryStatus.ACTIVE

    def question(self) -> str:
        return f"Give {self.entry.name} a penalty?"

    def consequences(self) -> list[str]:
        so_far = self.progress.field.penalties.get(self.entry.number)
        earlier = [f"They have lost {so_far:g} already."] if so_far else []
        return ["It comes off their total, and the standings show it.", *earlier]

    def fields(self) -> dict[str, forms.Field]:
        label = f"{self.tournament.system.measures(self.progress.plan)[0].name} to take off"
        help_text = "To give some back, put a minus in front."
        return {"amount": forms.FloatField(label=label, help_text=help_text), "reason": reason_field()}

    def act(self, answers: dict[str, Any]) -> None:
        mishaps.penalise(**self.acting, **answers)


class Withdraw(EntryDialog):
    link, button, done = "Withdraw", "Withdraw", "The entry is withdrawn."
    is_harmful = True
    usual_reasons = Substitute.usual_reasons

    @staticmethod
    def is_offered(progress: Progress, entry: Entry) -> bool:
        tournament = progress.tournament
        return tournament.has_begun and not tournament.is_over and entry.status != EntryStatus.WITHDRAWN

    def question(self) -> str:
        return f"Withdraw {self.entry.name}?"

    def consequences(self) -> list[str]:
        told = ["They play no more rounds and win no prize. Results so far stand. You can bring them back later."]
        is_seated = self.progress.history and not self.tournament.self_scored
        for meeting in self.progress.history[-1].meetings if is_seated else ():
            if meeting.outcome is None and self.entry.number in meeting.ns + meeting.ew:
                told.append(f"They are at table {meeting.table} now. {self._at_their_table()}")
        return told

    def _at_their_table(self) -> str:
        if not self.tournament.is_online:
            return "Let someone play out the round for them, or undo the draw afterwards if no score is in."
        return "They lose that match." if self.tournament.system.plays_matches else "A bot plays it out for them."

    def act(self, answers: dict[str, Any]) -> None:
        mishaps.withdraw(**self.acting, **answers)
