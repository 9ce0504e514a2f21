"""The pages that add entries from a list, which the organiser previews and corrects first.

The preview carries the list in a hidden field. So nothing is stored before it is accepted, or chosen twice.
"""

import base64
from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from msgspec import Struct
from msgspec.structs import replace

from games.tournaments import files
from games.tournaments.admin import list_choices
from games.tournaments.admin.entries import SAME_NAME_HINT, AddDialog, not_yet_entered, split_pair
from games.tournaments.admin.forms import bad_file_as_error, read_upload, reason_field, upload_field
from games.tournaments.admin.late_entries import about_newcomers
from games.tournaments.admin.pages import Dialog
from games.tournaments.files import Choices, EntrantRow
from games.tournaments.files.partners import names_in
from games.tournaments.public import wording
from games.tournaments.selectors.progress import Progress
from games.tournaments.services import entries
from whist_service.kernel.errors import Code, Refusal

_MAX_NAMED = 10
_MAX_NOTES = 50
_MAX_CHECKED_SINGLY = 100
_WITHOUT_PARTNERS = gettext_lazy(
    "This list has partners, and players enter this tournament alone. Set each of the partner's columns below to "
    "Not used, and choose Use these columns. If the partners play too, add the list once more, "
    "with their column as the name."
)


class _Line(Struct):
    number: int
    text: str
    entrant: EntrantRow | None
    problem: str
    is_ticked: bool
    is_entered: bool = False


class _Preview:
    """What a list would add to a tournament. The list is either `pasted` or an `upload`."""

    def __init__(self, progress: Progress, pasted: str, upload: bytes, choices: Choices) -> None:
        self.progress, self.tournament = progress, progress.tournament
        self.pasted, self.upload, self.choices = pasted, upload, choices
        with bad_file_as_error("names" if pasted else "file"):
            data = pasted.encode() or upload
            self.reading = files.preview_entrants(data, choices, needs_usernames=self.tournament.is_online)
        self.lines = [
            _Line(
                line.row.line,
                " | ".join(line.row.filled[:10])[:100],
                self._normalised(line.entrant) if line.entrant else None,
                str(line.problem or ""),
                line.is_in,
            )
            for line in self.reading.lines
        ]
        new = {row.line for row in not_yet_entered(progress, [line.entrant for line in self.lines if line.entrant])}
        for line in self.lines:
            line.is_entered = line.entrant is not None and line.number not in new
        self.wanted = [line for line in self.lines if line.is_ticked and not line.is_entered]
        self.rows = [line.entrant for line in self.wanted if line.entrant]
        self.has_partners = any(row.partner for row in self.rows)
        self.has_nobody_new = not (self.wanted or self.reading.doubt)
        self.problem = self._first_problem()

    def _normalised(self, row: EntrantRow) -> EntrantRow:
        row = split_pair(self.tournament, row)
        if self.pasted and self.tournament.is_online and not row.username:
            row = replace(row, username=row.name, partner_username=row.partner)
        return row

    def _first_problem(self) -> str:
        if self.reading.doubt:
            way_out = _("Or set the columns below, and choose Use these columns.")
            return f"{self.reading.doubt} {way_out}" if self.reading.table.rows else str(self.reading.doubt)
        if self.has_nobody_new:
            return _("Everyone on this list is entered already.") + f" {SAME_NAME_HINT}"
        if self.tournament.individuals and self.has_partners:
            return str(_WITHOUT_PARTNERS)
        if refusal := self._refusal_of(self.rows):
            # The service stops at the first bad row, and the organiser wants to see them all.
            for line in self.wanted[:_MAX_CHECKED_SINGLY]:
                if line.entrant:
                    line.problem = self._refusal_of([line.entrant])
        first = next((line.problem for line in self.wanted if line.problem), refusal)
        return first and f"{first} " + _("You can also untick the line, or choose other columns.")

    def _refusal_of(self, rows: Sequence[EntrantRow]) -> str:
        try:
            entries.check_entrants(self.tournament, rows)
        except Refusal as refusal:
            return refusal.detail
        return ""

    def context(self, confirmation: forms.Form) -> dict[str, Any]:
        layout, columns = forms.Form(), forms.Form()
        layout.fields.update(list_choices.layout_fields(self.reading))
        columns.fields.update(list_choices.column_fields(self.reading, self.tournament))
        ticks = [line.number for line in self.lines if not line.is_entered]
        notes = [*self._warnings(), *self.reading.notes]
        if len(notes) > _MAX_NOTES:
            more = len(notes) - _MAX_NOTES
            text = ngettext(
                "There is %(count)d more note. Check the list below.",
                "There are %(count)d more notes. Check the list below.",
                more,
            )
            notes[_MAX_NOTES:] = [text % {"count": more}]
        return {
            "form": confirmation,
            "layout": layout,
            "columns": columns,
            "shown": list_choices.shown_state(self.reading, self.choices, layout.fields | columns.fields, ticks),
            "pasted": self.pasted,
            "upload": base64.urlsafe_b64encode(self.upload).decode(),
            "has_columns": bool(self.problem or self.upload)
            or any(len(row.filled) > 1 for row in self.reading.table.rows),
            "lines": self.lines,
            "notes": notes,
            "problem": self.problem,
            "has_nobody_new": self.has_nobody_new,
            "shows_partners": self.has_partners or not self.tournament.individuals,
            "count": wording.entry_count(self.tournament, len(self.rows)),
        }

    def _warnings(self) -> Iterator[str]:
        tournament, rows = self.tournament, self.rows
        yield from about_newcomers(self.progress, len(rows))
        if rows and (left_out := sum(line.is_entered for line in self.lines)):
            text = _("Left out, as entered already: %(entrants)s.") % {
                "entrants": wording.entry_count(tournament, left_out)
            }
            yield f"{text} {SAME_NAME_HINT}"
        if not (tournament.individuals or tournament.is_online) and (alone := [r.name for r in rows if not r.partner]):
            text = _("This tournament is for pairs. With no partner, each of these counts as a pair: %(names)s.")
            yield text % {"names": wording.first_few(alone, _MAX_NAMED)}
        if tournament.individuals and (two := next((r for r in rows if len(names_in(r.name)) > 1), None)):
            text = _("Players enter alone here, so “%(name)s” on line %(line)d will count as one player.")
            yield text % {"name": two.name, "line": two.line}
        entered = {player.name.casefold() for players in self.progress.players.values() for player in players}
        if again := [name for row in rows for name in (row.name, row.partner) if name.casefold() in entered]:
            text = _("Already entered, and would be entered again: %(names)s.")
            yield text % {"names": wording.first_few(again, _MAX_NAMED)}


class PreviewEntries(Dialog):
    tab = "entrants"
    button = gettext_lazy("Show a preview")
    question = gettext_lazy("Add names")
    explanation = gettext_lazy(
        "Type or paste a list, or choose a spreadsheet. You see a preview before anything is stored."
    )

    def get_fields(self) -> dict[str, forms.Field]:
        alone = self.tournament.individuals
        if self.tournament.is_online:
            label = _("Usernames")
            line = _("One username on each line.") if alone else _("One pair on each line: username & username.")
        else:
            label = _("Names")
            line = _("One name on each line.") if alone else _("One pair on each line: name & name.")
        return {
            "names": forms.CharField(label=label, required=False, help_text=line, widget=forms.Textarea({"rows": 10})),
            "file": upload_field(
                _("Or a spreadsheet"),
                _(
                    "Excel (.xlsx) or CSV, such as the export of a sign-up form. In the preview, you can say which "
                    "column is which."
                ),
                required=False,
            ),
        }

    def form_valid(self, form: forms.Form) -> HttpResponse:
        pasted, file = form.cleaned_data["names"], form.cleaned_data["file"]
        if "again" in self.request.POST:
            return self.render_form(form)
        if bool(pasted) == bool(file):
            raise Refusal(Code.INVALID, _("Give either a list of names or a file."))
        upload = read_upload(file, files.ENTRANTS_MAX_BYTES) if file else b""
        preview = _Preview(self.progress, pasted, upload, Choices())
        return self.render("preview", **preview.context(_confirmation(self)))


class AddPreviewedEntries(AddDialog):
    """Adds what the preview showed. If the organiser has changed how the list is read, it shows the preview again."""

    success_message = gettext_lazy("The entrants are added.")

    def get(self, request: HttpRequest) -> HttpResponse:
        return redirect(self.url("import"))

    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            choices, self.is_changed = list_choices.choices_from(request.POST)
            upload = base64.urlsafe_b64decode(request.POST.get("upload", ""))
            self.preview = _Preview(self.progress, request.POST.get("names", ""), upload, choices)
        except (Refusal, ValueError):
            raise Refusal(Code.NOT_FOUND, str(list_choices.STALE)) from None
        if "update" in request.POST:
            return self.render_form(_confirmation(self))
        return super().post(request)

    def act(self, data: dict[str, Any]) -> None:
        # These are raised here, so that the second of two clicks is recognised as a repeat.
        if self.is_changed:
            raise Refusal(Code.CONFLICT, _("Nobody is added yet. This is the list with the columns that you chose."))
        if self.preview.problem:
            raise Refusal(Code.INVALID, _("Nobody is added yet."))
        self.report(entries.add_entries(**self.service_args, rows=self.preview.rows, reason=data.get("reason", "")))

    def render_form(self, form: forms.Form) -> HttpResponse:
        return self.render("preview", **self.preview.context(form))

    def back_url(self) -> str:
        return self.url("run")


def _confirmation(page: Dialog) -> forms.Form:
    form = forms.Form(initial={"reason": page.request.POST.get("reason", "")})
    if page.tournament.has_begun:
        form.fields["reason"] = reason_field()
    return form
