"""Entrants from a file or a pasted list. Nothing is stored until the organiser has seen the preview."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from django import forms
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from msgspec.structs import replace

from games.tournaments import files
from games.tournaments.admin.dialogs import Dialog, reason_field
from games.tournaments.admin.entrants import Entering
from games.tournaments.admin.newcomers import BETWEEN_PARTNERS, NAMESAKE, as_a_pair, not_yet_entered
from games.tournaments.admin.uploads import bad_files_refused, upload_field, uploaded
from games.tournaments.files import EntrantRow
from games.tournaments.room.wording import entrants
from games.tournaments.selectors.progress import Progress
from games.tournaments.services import entries
from whist_service.kernel.errors import Code, Refusal

_SALT = "entrants"
_MAX_NAMED = 10


class ReadEntrants(Dialog):
    tab = "entrants"
    button = "Show a preview"

    def question(self) -> str:
        return "Add names"

    def consequences(self) -> list[str]:
        return ["Type or paste a list, or choose a spreadsheet. You see a preview before anything is stored."]

    def fields(self) -> dict[str, forms.Field]:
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

    def answered(self, form: forms.Form) -> HttpResponse:
        pasted, file = form.cleaned_data["names"], form.cleaned_data["file"]
        if "again" in self.request.POST:
            return self.ask(form)
        if bool(pasted) == bool(file):
            raise Refusal(Code.INVALID, "Give either a list of names or a file.")
        with bad_files_refused("file" if file else "names"):
            sheet = files.read_entrants(uploaded(file, files.ENTRANTS_MAX_BYTES) if file else pasted.encode())
        read = [self._as_meant(row, is_pasted=not file) for row in sheet.rows]
        rows = _newcomers(self.progress, read)
        entries.check_entrants(self.tournament, rows)
        confirmation = forms.Form(initial={"rows": signing.dumps(msgspec.to_builtins(rows), salt=_SALT, compress=True)})
        confirmation.fields.update(_confirming(late=self.tournament.has_begun))
        notes = [*self._doubts(rows, left_out=len(read) - len(rows)), *sheet.notes]
        return self.show(
            "preview",
            form=confirmation,
            rows=rows,
            notes=notes,
            pasted=pasted,
            count=entrants(self.tournament, len(rows)),
        )

    def _as_meant(self, row: EntrantRow, *, is_pasted: bool) -> EntrantRow:
        row = as_a_pair(self.tournament, row)
        if is_pasted and self.tournament.is_online and not row.username:
            row = replace(row, username=row.name, partner_username=row.partner)
        return row

    def _doubts(self, rows: Sequence[EntrantRow], *, left_out: int) -> Iterator[str]:
        tournament = self.tournament
        if left_out:
            yield f"Left out, as entered already: {entrants(tournament, left_out)}. {NAMESAKE}"
        if not (tournament.individuals or tournament.is_online) and (alone := [r.name for r in rows if not r.partner]):
            yield f"This tournament is for pairs. With no partner, each of these counts as a pair: {_some(alone)}."
        if tournament.individuals and (two := next((r for r in rows if BETWEEN_PARTNERS.search(r.name)), None)):
            yield f"Players enter alone here, so “{two.name}” on line {two.line} will count as one player."
        entered = {player.name.casefold() for players in self.progress.players.values() for player in players}
        if again := [name for row in rows for name in (row.name, row.partner) if name.casefold() in entered]:
            yield f"Already entered, and would be entered again: {_some(again)}."


class ConfirmEntrants(Entering):
    button, done = "Add them", "The entrants are added."

    def question(self) -> str:
        return "Add the names from the preview?"

    def fields(self) -> dict[str, forms.Field]:
        return _confirming(late=self.tournament.has_begun)

    def get(self, request: HttpRequest) -> HttpResponse:
        return redirect(self.url("import"))

    def way_back(self) -> str:
        return self.url("run")

    def act(self, answers: dict[str, Any]) -> None:
        try:
            rows = msgspec.convert(signing.loads(answers["rows"], salt=_SALT), list[EntrantRow])
        except signing.BadSignature:
            raise Refusal(Code.INVALID, "This preview can no longer be used. Add the names again.") from None
        entries.add_entries(**self.acting, rows=_newcomers(self.progress, rows), reason=answers.get("reason", ""))


def _confirming(*, late: bool) -> dict[str, forms.Field]:
    return {"rows": forms.CharField(widget=forms.HiddenInput), **({"reason": reason_field()} if late else {})}


def _newcomers(progress: Progress, rows: list[EntrantRow]) -> list[EntrantRow]:
    """A list is often brought again, with a few names more."""
    if not (new := not_yet_entered(progress, rows)):
        raise Refusal(Code.CONFLICT, f"Everyone on this list is entered already. {NAMESAKE}")
    return new


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else ""
    return ", ".join(names[:_MAX_NAMED]) + more
