"""The pages that add entries: one at a time, or as bots."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec.structs import replace

from games.tournaments.admin.forms import category_field, reason_field, user_id_field
from games.tournaments.admin.late_entries import about_entries, about_newcomers
from games.tournaments.admin.pages import Dialog
from games.tournaments.files import EntrantRow
from games.tournaments.files.partners import names_in
from games.tournaments.formats.base import MAX_ENTRIES
from games.tournaments.formats.plan import FormatName
from games.tournaments.models import Entry, Tournament
from games.tournaments.selectors.progress import Progress
from games.tournaments.services import entries
from games.tournaments.services.entries import MAX_TEXT_LENGTH
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.languages import folded

SAME_NAME_HINT = gettext_lazy("For someone else of the same name, add an initial.")


class AddDialog(Dialog):
    """A dialog that adds entries. Once play has begun, it also asks for a reason."""

    tab = "entrants"
    suggested_reasons = (gettext_lazy("Came late"),)
    added: Sequence[Entry] = ()

    def get_explanation(self) -> list[str]:
        return about_newcomers(self.progress)

    def get_fields(self) -> dict[str, forms.Field]:
        return {"reason": reason_field()} if self.tournament.has_begun else {}

    def asks_about_prizes(self) -> bool:
        """In a round robin, a newcomer can strike out the results against a pair that has left without meeting it."""
        return self.progress.plan.format is FormatName.ROUND_ROBIN

    def report(self, added: Sequence[Entry]) -> None:
        self.added = added

    def form_valid(self, form: forms.Form) -> HttpResponse:
        """Say what they can expect. A round may have been drawn since the dialog was opened."""
        response = super().form_valid(form)
        self.tournament.refresh_from_db()
        if self.added and self.tournament.has_begun and (lines := about_entries(Progress(self.tournament), self.added)):
            messages.info(self.request, " ".join(lines))
        return response


class AddEntry(AddDialog):
    button, success_message = gettext_lazy("Add"), gettext_lazy("The entry is added.")

    def get_question(self) -> str:
        return _("Late entry") if self.tournament.has_begun else _("Add one entry")

    def get_fields(self) -> dict[str, forms.Field]:
        online = self.tournament.is_online
        own, partners = ("username", "partner_username") if online else ("name", "partner")
        label, partners_label = (_("Username"), _("Partner username")) if online else (_("Name"), _("Partner"))
        user_id = user_id_field(self.user, "user_id", _("Or their user id")) if online else {}
        fields = {own: forms.CharField(label=label, required=not user_id, max_length=MAX_TEXT_LENGTH), **user_id}
        if not self.tournament.individuals:
            fields[partners] = forms.CharField(label=partners_label, required=False, max_length=MAX_TEXT_LENGTH)
            if user_id:
                fields |= user_id_field(self.user, "partner_user_id", _("Or the partner's user id"))
        return fields | {"category": category_field()} | super().get_fields()

    def act(self, data: dict[str, Any]) -> None:
        row: dict[str, Any] = {"name": ""} | {field: answer for field, answer in data.items() if field != "reason"}
        if not (rows := not_yet_entered(self.progress, [split_pair(self.tournament, EntrantRow(0, **row))])):
            detail = _("They are on the list already. If they withdrew, choose Let in beside their name.")
            raise Refusal(Code.CONFLICT, f"{detail} {SAME_NAME_HINT}", "name")
        self.report(entries.add_entries(**self.service_args, rows=rows, reason=data.get("reason", "")))


class AddBots(AddDialog):
    button, success_message = gettext_lazy("Add bots"), gettext_lazy("The bots are entered.")
    question = gettext_lazy("Add bots")
    service = staticmethod(entries.add_bots)

    def get_explanation(self) -> list[str]:
        return [_("They play like any other entry, but win no prize."), *super().get_explanation()]

    def get_fields(self) -> dict[str, forms.Field]:
        label = _("How many bots?") if self.tournament.individuals else _("How many pairs of bots?")
        count = forms.IntegerField(label=label, min_value=1, max_value=MAX_ENTRIES, initial=1)
        return {"count": count, **super().get_fields()}


def split_pair(tournament: Tournament, row: EntrantRow) -> EntrantRow:
    names = names_in(row.name)
    if len(names) == 2 and not (row.partner or tournament.individuals):
        return replace(row, name=names[0], partner=names[1])
    return row


def not_yet_entered(progress: Progress, rows: list[EntrantRow]) -> list[EntrantRow]:
    """Drop the rows whose names are already entered in a hall. Online, the service checks accounts instead."""
    if progress.tournament.is_online:
        return rows
    entered = {_name_set(*(player.name for player in players)) for players in progress.players.values()}
    return [row for row in rows if _name_set(row.name, row.partner) not in entered]


def _name_set(*names: str) -> frozenset[str]:
    return frozenset(folded(name) for name in names if name)
