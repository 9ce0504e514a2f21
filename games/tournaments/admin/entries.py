"""The pages that add entries: one at a time, as bots, or from a list that the organiser previews first."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from django import forms
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from msgspec.structs import replace

from games.tournaments import files
from games.tournaments.admin.forms import (
    bad_file_as_error,
    category_field,
    read_upload,
    reason_field,
    upload_field,
    user_id_field,
)
from games.tournaments.admin.late_entries import about_entries, about_newcomers
from games.tournaments.admin.pages import Dialog
from games.tournaments.files import EntrantRow
from games.tournaments.formats.base import MAX_ENTRIES
from games.tournaments.models import Entry, Tournament
from games.tournaments.public import wording
from games.tournaments.selectors.progress import Progress
from games.tournaments.services import entries
from games.tournaments.services.entries import MAX_TEXT_LENGTH
from whist_service.kernel.errors import Code, Refusal

_BETWEEN_PARTNERS = re.compile(r"\s+(?:&|\+|/|and|og)\s+")
_SAME_NAME_HINT = "For someone else of the same name, add an initial."
_SALT = "entrants"
_MAX_NAMED = 10


class AddDialog(Dialog):
    """A dialog that adds entries. Once play has begun, it also asks for a reason."""

    tab = "entrants"
    suggested_reasons = ("Came late",)

    def get_explanation(self) -> list[str]:
        return about_newcomers(self.progress)

    def get_fields(self) -> dict[str, forms.Field]:
        return {"reason": reason_field()} if self.tournament.has_begun else {}

    def report(self, added: Sequence[Entry]) -> None:
        """Say what they can expect. A round may have been drawn since the dialog was opened."""
        self.tournament.refresh_from_db()
        if self.tournament.has_begun and (lines := about_entries(Progress(self.tournament), added)):
            messages.info(self.request, " ".join(lines))


class AddEntry(AddDialog):
    button, success_message = "Add", "The entry is added."

    def get_question(self) -> str:
        return "Late entry" if self.tournament.has_begun else "Add one entry"

    def get_fields(self) -> dict[str, forms.Field]:
        online = self.tournament.is_online
        own, partners = ("username", "partner_username") if online else ("name", "partner")
        user_id = user_id_field(self.user, "user_id", "Or their user id") if online else {}
        fields = {own: forms.CharField(required=not user_id, max_length=MAX_TEXT_LENGTH), **user_id}
        if not self.tournament.individuals:
            fields[partners] = forms.CharField(required=False, max_length=MAX_TEXT_LENGTH)
            if user_id:
                fields |= user_id_field(self.user, "partner_user_id", "Or the partner's user id")
        return fields | {"category": category_field()} | super().get_fields()

    def act(self, data: dict[str, Any]) -> None:
        row: dict[str, Any] = {"name": ""} | {field: answer for field, answer in data.items() if field != "reason"}
        if not (rows := _not_yet_entered(self.progress, [_split_pair(self.tournament, EntrantRow(0, **row))])):
            detail = (
                f"They are on the list already. If they withdrew, choose Let in beside their name. {_SAME_NAME_HINT}"
            )
            raise Refusal(Code.CONFLICT, detail, "name")
        self.report(entries.add_entries(**self.service_args, rows=rows, reason=data.get("reason", "")))


class AddBots(AddDialog):
    button, success_message = "Add bots", "The bots are entered."
    question = "Add bots"
    service = staticmethod(entries.add_bots)

    def get_explanation(self) -> list[str]:
        return ["They play like any other entry, but win no prize.", *super().get_explanation()]

    def get_fields(self) -> dict[str, forms.Field]:
        label = "How many bots?" if self.tournament.individuals else "How many pairs of bots?"
        count = forms.IntegerField(label=label, min_value=1, max_value=MAX_ENTRIES, initial=1)
        return {"count": count, **super().get_fields()}


class PreviewEntries(Dialog):
    tab = "entrants"
    button = "Show a preview"
    question = "Add names"
    explanation = "Type or paste a list, or choose a spreadsheet. You see a preview before anything is stored."

    def get_fields(self) -> dict[str, forms.Field]:
        what = "username" if self.tournament.is_online else "name"
        line = (
            f"One {what} on each line." if self.tournament.individuals else f"One pair on each line: {what} & {what}."
        )
        columns = "Username, Partner username" if self.tournament.is_online else "Name, Partner"
        return {
            "names": forms.CharField(
                label=f"{what.capitalize()}s", required=False, help_text=line, widget=forms.Textarea({"rows": 10})
            ),
            "file": upload_field(
                "Or a spreadsheet",
                f"Excel (.xlsx) or CSV. Its headings can be {columns}, Category and Seed, in English or Norwegian.",
                required=False,
            ),
        }

    def form_valid(self, form: forms.Form) -> HttpResponse:
        pasted, file = form.cleaned_data["names"], form.cleaned_data["file"]
        if "again" in self.request.POST:
            return self.render_form(form)
        if bool(pasted) == bool(file):
            raise Refusal(Code.INVALID, "Give either a list of names or a file.")
        with bad_file_as_error("file" if file else "names"):
            sheet = files.read_entrants(read_upload(file, files.ENTRANTS_MAX_BYTES) if file else pasted.encode())
        read = [self._normalised(row, is_pasted=not file) for row in sheet.rows]
        rows = _require_new(self.progress, read)
        entries.check_entrants(self.tournament, rows)
        confirmation = forms.Form(initial={"rows": signing.dumps(msgspec.to_builtins(rows), salt=_SALT, compress=True)})
        confirmation.fields.update(_confirmation_fields(late=self.tournament.has_begun))
        notes = [*self._warnings(rows, left_out=len(read) - len(rows)), *sheet.notes]
        return self.render(
            "preview",
            form=confirmation,
            rows=rows,
            notes=notes,
            pasted=pasted,
            count=wording.entry_count(self.tournament, len(rows)),
        )

    def _normalised(self, row: EntrantRow, *, is_pasted: bool) -> EntrantRow:
        row = _split_pair(self.tournament, row)
        if is_pasted and self.tournament.is_online and not row.username:
            row = replace(row, username=row.name, partner_username=row.partner)
        return row

    def _warnings(self, rows: Sequence[EntrantRow], *, left_out: int) -> Iterator[str]:
        tournament = self.tournament
        yield from about_newcomers(self.progress, len(rows))
        if left_out:
            yield f"Left out, as entered already: {wording.entry_count(tournament, left_out)}. {_SAME_NAME_HINT}"
        if not (tournament.individuals or tournament.is_online) and (alone := [r.name for r in rows if not r.partner]):
            yield f"This tournament is for pairs. With no partner, each of these counts as a pair: {_first_few(alone)}."
        if tournament.individuals and (two := next((r for r in rows if _BETWEEN_PARTNERS.search(r.name)), None)):
            yield f"Players enter alone here, so “{two.name}” on line {two.line} will count as one player."
        entered = {player.name.casefold() for players in self.progress.players.values() for player in players}
        if again := [name for row in rows for name in (row.name, row.partner) if name.casefold() in entered]:
            yield f"Already entered, and would be entered again: {_first_few(again)}."


class AddPreviewedEntries(AddDialog):
    button, success_message = "Add them", "The entrants are added."
    question = "Add the names from the preview?"

    def get_fields(self) -> dict[str, forms.Field]:
        return _confirmation_fields(late=self.tournament.has_begun)

    def get(self, request: HttpRequest) -> HttpResponse:
        return redirect(self.url("import"))

    def back_url(self) -> str:
        return self.url("run")

    def act(self, data: dict[str, Any]) -> None:
        try:
            rows = msgspec.convert(signing.loads(data["rows"], salt=_SALT), list[EntrantRow])
        except signing.BadSignature:
            raise Refusal(Code.INVALID, "This preview can no longer be used. Add the names again.") from None
        new = _require_new(self.progress, rows)
        self.report(entries.add_entries(**self.service_args, rows=new, reason=data.get("reason", "")))


def _confirmation_fields(*, late: bool) -> dict[str, forms.Field]:
    return {"rows": forms.CharField(widget=forms.HiddenInput), **({"reason": reason_field()} if late else {})}


def _require_new(progress: Progress, rows: list[EntrantRow]) -> list[EntrantRow]:
    """Return the rows that are not entered yet, or raise an error if there are none."""
    if not (new := _not_yet_entered(progress, rows)):
        raise Refusal(Code.CONFLICT, f"Everyone on this list is entered already. {_SAME_NAME_HINT}")
    return new


def _first_few(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else ""
    return ", ".join(names[:_MAX_NAMED]) + more


def _split_pair(tournament: Tournament, row: EntrantRow) -> EntrantRow:
    names = _BETWEEN_PARTNERS.split(row.name)
    if len(names) == 2 and not (row.partner or tournament.individuals):
        return replace(row, name=names[0], partner=names[1])
    return row


def _not_yet_entered(progress: Progress, rows: list[EntrantRow]) -> list[EntrantRow]:
    """Drop the rows whose names are already entered in a hall. Online, the service checks accounts instead."""
    if progress.tournament.is_online:
        return rows
    entered = {_name_set(*(player.name for player in players)) for players in progress.players.values()}
    return [row for row in rows if _name_set(row.name, row.partner) not in entered]


def _name_set(*names: str) -> frozenset[str]:
    return frozenset(" ".join(name.casefold().split()) for name in names if name)
