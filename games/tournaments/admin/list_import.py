"""The pages that add entries from a list, which the organiser previews and corrects first."""

from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec.structs import replace

from games.tournaments.admin import list_choices
from games.tournaments.admin.entries import SAME_NAME_HINT, AddDialog, not_yet_entered, split_pair
from games.tournaments.admin.forms import reason_field
from games.tournaments.admin.late_entries import about_newcomers
from games.tournaments.admin.list_preview import ListPreview, SentList, list_fields
from games.tournaments.admin.pages import Dialog
from games.tournaments.files import EntrantRow
from games.tournaments.files.partners import names_in
from games.tournaments.links import organiser_url
from games.tournaments.public import wording
from games.tournaments.selectors.progress import Progress
from games.tournaments.services import entries
from whist_service.kernel.errors import Code, Refusal

_MAX_NAMED = 10
_WITHOUT_PARTNERS = gettext_lazy(
    "This list has partners, and players enter this tournament alone. Set each of the partner's columns below to "
    "Not used, and choose Use these columns. If the partners play too, add the list once more, "
    "with their column as the name."
)


class _Preview(ListPreview):
    def __init__(self, progress: Progress, sent: SentList) -> None:
        self.progress, self.tournament = progress, progress.tournament
        super().__init__(sent, needs_usernames=self.tournament.is_online, in_pairs=not self.tournament.individuals)

    def new_among(self, rows: list[EntrantRow]) -> list[EntrantRow]:
        return not_yet_entered(self.progress, rows)

    def check(self, rows: Sequence[EntrantRow]) -> None:
        entries.check_entrants(self.tournament, rows)

    def nobody_new(self) -> str:
        return _("Everyone on this list is entered already.") + f" {SAME_NAME_HINT}"

    def count(self) -> str:
        return wording.entry_count(self.tournament, len(self.rows))

    def normalised(self, row: EntrantRow) -> EntrantRow:
        row = split_pair(self.tournament, row)
        if self.sent.pasted and self.tournament.is_online and not row.username:
            row = replace(row, username=row.name, partner_username=row.partner)
        return row

    def problem_of_the_whole(self) -> str:
        return str(_WITHOUT_PARTNERS) if self.tournament.individuals and self.has_partners else ""

    def context(self, confirmation: forms.Form) -> dict[str, Any]:
        confirm, again = (organiser_url(name, self.tournament.pk) for name in ("import-confirm", "import"))
        return super().context(confirmation) | {"confirm_url": confirm, "again_url": again}

    def warnings(self) -> Iterator[str]:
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
        return list_fields(label, line)

    def form_valid(self, form: forms.Form) -> HttpResponse:
        if "again" in self.request.POST:
            return self.render_form(form)
        preview = _Preview(self.progress, SentList.from_form(form))
        return self.render("preview", **preview.context(_confirmation(self)))


class AddPreviewedEntries(AddDialog):
    """Adds what the preview showed. If the organiser has changed how the list is read, it shows the preview again."""

    success_message = gettext_lazy("The entrants are added.")

    def get(self, request: HttpRequest) -> HttpResponse:
        return redirect(self.url("import"))

    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            self.preview = _Preview(self.progress, SentList.from_preview(request.POST))
        except (Refusal, ValueError):
            raise Refusal(Code.NOT_FOUND, str(list_choices.STALE)) from None
        if "update" in request.POST:
            return self.render_form(_confirmation(self))
        return super().post(request)

    def act(self, data: dict[str, Any]) -> None:
        # These are raised here, so that the second of two clicks is recognised as a repeat.
        if self.preview.sent.is_changed:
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
