"""The pages that add members from a list, which the organiser previews and corrects first."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from games.clubs.admin.pages import ClubDialog
from games.clubs.models import Club
from games.clubs.selectors.roster import Roster
from games.clubs.services.members import NewMember, add_members, check_members
from games.tournaments.admin.forms import show_errors_on
from games.tournaments.admin.list_choices import STALE
from games.tournaments.admin.list_preview import ListPreview, SentList, list_fields
from games.tournaments.files import EntrantRow
from games.tournaments.files.partners import names_in
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.languages import folded

_NUMBER_HEADING = re.compile(r"(member(ship)?|medlems?)[ _-]?(number|no|nr|nummer|id)\.?", re.IGNORECASE)
_NUMBER = re.compile(r"[1-9][0-9]{0,8}")


class _Preview(ListPreview):
    def __init__(self, club: Club, by: User, sent: SentList) -> None:
        self.club, self.by, self.roster = club, by, Roster(club)
        super().__init__(sent, also_read=_NUMBER_HEADING)

    def people(self, rows: Sequence[EntrantRow]) -> Iterator[NewMember]:
        """Each of a pair is a member of their own. The line's number is the first one's."""
        for row in rows:
            number = self._numbers.get(row.line)
            for name, username in ((row.name, row.username), (row.partner, row.partner_username)):
                for each in [name] if username else names_in(name) if name else []:
                    yield NewMember(each, row.category, username, number=number, line=row.line)
                    number = None

    def new_among(self, rows: list[EntrantRow]) -> list[EntrantRow]:
        return [row for row in rows if any(map(self._adds_something, self.people([row])))]

    def check(self, rows: Sequence[EntrantRow]) -> None:
        lines: dict[str, int] = {}
        for person in (people := list(self.people(rows))):
            if (first := lines.setdefault(folded(person.name), person.line)) != person.line:
                text = _("%(name)s is on lines %(first)d and %(line)d. If they are two people, give one an initial.")
                raise Refusal(Code.CONFLICT, text % {"name": person.name, "first": first, "line": person.line})
        check_members(self.club, self.by, people)

    @cached_property
    def _numbers(self) -> dict[int, int]:
        """The club's own member numbers, by line."""
        headings = self.reading.header.cells if self.reading.header else ()
        place = next((place for place, heading in enumerate(headings) if _NUMBER_HEADING.fullmatch(heading)), None)
        cells = {} if place is None else {line.row.line: line.row.at(place).lstrip("0") for line in self.reading.lines}
        return {line: int(cell) for line, cell in cells.items() if _NUMBER.fullmatch(cell)}

    def nobody_new(self) -> str:
        return _("Everyone on this list is a member already.")

    def count(self) -> str:
        count = len({folded(person.name) for person in self.people(self.rows)})
        return ngettext("%(count)d member", "%(count)d members", count) % {"count": count}

    def _adds_something(self, person: NewMember) -> bool:
        if (member := self.roster.named(person.name)) is None or member.is_guest or member.has_left:
            return True
        return bool((person.username and not member.user_id) or (person.category and not member.category))


class PreviewMembers(ClubDialog):
    tab = "members"

    def get_texts(self) -> dict[str, Any]:
        lines = [_("Type or paste a list, or choose a spreadsheet. You see a preview before anything is stored.")]
        return {"heading": _("Add members"), "lines": lines, "button": _("Show a preview")}

    def get_form(self, data: QueryDict | None = None) -> forms.BaseForm:
        form = forms.Form(data, self.request.FILES if data else None)
        form.fields.update(list_fields(_("Names"), _("One name on each line.")))
        return form

    def form_valid(self, form: forms.BaseForm) -> HttpResponse:
        if "again" in self.request.POST:
            return self.render_form(form)
        return self.render_preview(_Preview(self.club, self.user, SentList.from_form(form)), forms.Form())

    def render_preview(self, preview: _Preview, form: forms.Form) -> HttpResponse:
        urls = {"confirm_url": self.url("import-confirm"), "again_url": self.url("import")}
        return self.render("clubs/admin/preview", **preview.context(form), **urls)


class AddPreviewedMembers(PreviewMembers):
    """Adds what the preview showed. If the organiser has changed how the list is read, it shows the preview again."""

    def get(self, request: HttpRequest) -> HttpResponse:
        return redirect(self.url("import"))

    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            preview = _Preview(self.club, self.user, sent := SentList.from_preview(request.POST))
        except Refusal:
            messages.warning(request, str(STALE))
            return redirect(self.url("import"))
        form = forms.Form({})
        if "update" not in request.POST and not sent.is_changed and (preview.has_nobody_new or not preview.problem):
            with show_errors_on(form):
                add_members(club_id=self.club.pk, by=self.user, rows=list(preview.people(preview.rows)))
                messages.success(request, _("The members are added."))
                return redirect(self.url("members"))
        return self.render_preview(preview, form)
