"""The list of entrants, and adding one entry or some bots to it."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from games.tournaments.admin.dialogs import Dialog, reason_field
from games.tournaments.admin.entry_changes import Admit, Edit, EntryDialog, Remove, category_field
from games.tournaments.admin.mishaps import Bye, NoBye, Penalise, Substitute, Withdraw
from games.tournaments.admin.newcomers import NAMESAKE, as_a_pair, not_yet_entered
from games.tournaments.admin.pages import Page
from games.tournaments.files import EntrantRow
from games.tournaments.formats.base import MAX_ENTRANTS
from games.tournaments.room import wording
from games.tournaments.selectors.overview import entry_views
from games.tournaments.services import entries
from games.tournaments.services.entries import MAX_TEXT_LENGTH
from whist_service.kernel.errors import Code, Refusal

OF_AN_ENTRY: dict[str, type[EntryDialog]] = {
    "edit": Edit,
    "substitute": Substitute,
    "bye": Bye,
    "no-bye": NoBye,
    "penalty": Penalise,
    "admit": Admit,
    "withdraw": Withdraw,
    "remove": Remove,
}


class Entrants(Page):
    tab = "entrants"

    def get(self, request: HttpRequest) -> HttpResponse:
        progress = self.progress
        page = self.paged([e for e in entry_views(progress).values() if self.is_sought(e.number, e.name, e.category)])
        rows = [(entry, entry.number in progress.field.excused, self._links(entry.number)) for entry in page]
        return self.show("entrants", page=page, rows=rows, playing=wording.field(progress))

    def _links(self, number: int) -> list[tuple[str, str]]:
        entry = self.progress.entries[number]
        offered = {name: dialog for name, dialog in OF_AN_ENTRY.items() if dialog.is_offered(self.progress, entry)}
        return [(dialog.link, self.url(name, number)) for name, dialog in offered.items()]


class Entering(Dialog):
    """Once play has begun, an entry is a mishap like any other."""

    tab = "entrants"
    usual_reasons = ("Came late",)

    def consequences(self) -> list[str]:
        if not self.tournament.has_begun:
            return []
        if self.tournament.self_scored:
            return ["Give a late entrant a score card and a seat. Their totals are entered with everyone else's."]
        return ["A late entrant plays from the next draw. To seat them in a round that has not begun, undo its draw."]

    def fields(self) -> dict[str, forms.Field]:
        return {"reason": reason_field()} if self.tournament.has_begun else {}


class AddOne(Entering):
    button, done = "Add", "The entry is added."

    def question(self) -> str:
        return "Late entry" if self.tournament.has_begun else "Add one entry"

    def fields(self) -> dict[str, forms.Field]:
        own, partners = ("username", "partner_username") if self.tournament.is_online else ("name", "partner")
        fields: dict[str, forms.Field] = {own: forms.CharField(max_length=MAX_TEXT_LENGTH)}
        if not self.tournament.individuals:
            fields[partners] = forms.CharField(required=False, max_length=MAX_TEXT_LENGTH)
        return fields | {"category": category_field()} | super().fields()

    def act(self, answers: dict[str, Any]) -> None:
        row: dict[str, Any] = {"name": ""} | {field: answer for field, answer in answers.items() if field != "reason"}
        if not (rows := not_yet_entered(self.progress, [as_a_pair(self.tournament, EntrantRow(0, **row))])):
            detail = f"They are on the list already. If they withdrew, choose Let in beside their name. {NAMESAKE}"
            raise Refusal(Code.CONFLICT, detail, "name")
        entries.add_entries(**self.acting, rows=rows, reason=answers.get("reason", ""))


class AddBots(Entering):
    button, done = "Add bots", "The bots are entered."

    def question(self) -> str:
        return "Add bots"

    def consequences(self) -> list[str]:
        return ["They play like any other entry, but win no prize.", *super().consequences()]

    def fields(self) -> dict[str, forms.Field]:
        label = "How many bots?" if self.tournament.individuals else "How many pairs of bots?"
        count = forms.IntegerField(label=label, min_value=1, max_value=MAX_ENTRANTS, initial=1)
        return {"count": count, **super().fields()}

    def act(self, answers: dict[str, Any]) -> None:
        entries.add_bots(**self.acting, **answers)
