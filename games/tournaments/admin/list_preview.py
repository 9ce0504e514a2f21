"""The preview of a typed or uploaded list of names, which the organiser corrects before it is added.

The preview carries the list in a hidden field. So nothing is stored before it is accepted, or chosen twice.
"""

import base64
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec import Struct

from games.tournaments import files
from games.tournaments.admin import list_choices
from games.tournaments.admin.forms import bad_file_as_error, read_upload, upload_field
from games.tournaments.files import Choices, EntrantRow
from whist_service.kernel.errors import Code, Refusal

_MAX_NOTES = 50
_MAX_CHECKED_SINGLY = 100


def list_fields(label: str, help_text: str) -> dict[str, forms.Field]:
    about_files = _(
        "Excel (.xlsx) or CSV, such as the export of a sign-up form. In the preview, you can say which column is which."
    )
    return {
        "names": forms.CharField(label=label, required=False, help_text=help_text, widget=forms.Textarea({"rows": 10})),
        "file": upload_field(_("Or a spreadsheet"), about_files, required=False),
    }


class SentList(Struct, frozen=True):
    """A list, either `pasted` or an `upload`, and how the organiser wants it read."""

    pasted: str
    upload: bytes
    choices: Choices = Choices()
    is_changed: bool = False
    """Whether the choices read it otherwise than the preview showed."""

    @classmethod
    def from_form(cls, form: forms.BaseForm) -> "SentList":
        pasted, file = form.cleaned_data["names"], form.cleaned_data["file"]
        if bool(pasted) == bool(file):
            raise Refusal(Code.INVALID, _("Give either a list of names or a file."))
        return cls(pasted, read_upload(file, files.ENTRANTS_MAX_BYTES) if file else b"")

    @classmethod
    def from_preview(cls, sent: QueryDict) -> "SentList":
        try:
            upload = base64.urlsafe_b64decode(sent.get("upload", ""))
        except ValueError:
            raise Refusal(Code.INVALID, str(list_choices.STALE)) from None
        return cls(sent.get("names", ""), upload, *list_choices.choices_from(sent))


class _Line(Struct):
    number: int
    text: str
    entrant: EntrantRow | None
    problem: str
    is_ticked: bool
    is_entered: bool = False


class ListPreview(ABC):
    """What a list would add. A subclass knows what it is added to."""

    def __init__(
        self,
        sent: SentList,
        *,
        needs_usernames: bool = False,
        in_pairs: bool = False,
        also_read: re.Pattern[str] | None = None,
    ) -> None:
        self.sent, self.in_pairs = sent, in_pairs
        with bad_file_as_error("names" if sent.pasted else "file"):
            data = sent.pasted.encode() or sent.upload
            self.reading = files.preview_entrants(
                data, sent.choices, needs_usernames=needs_usernames, also_read=also_read
            )
        self.lines = [
            _Line(
                line.row.line,
                " | ".join(line.row.filled[:10])[:100],
                self.normalised(line.entrant) if line.entrant else None,
                str(line.problem or ""),
                line.is_in,
            )
            for line in self.reading.lines
        ]
        new = {row.line for row in self.new_among([line.entrant for line in self.lines if line.entrant])}
        for line in self.lines:
            line.is_entered = line.entrant is not None and line.number not in new
        self.wanted = [line for line in self.lines if line.is_ticked and not line.is_entered]
        self.rows = [line.entrant for line in self.wanted if line.entrant]
        self.has_partners = any(row.partner for row in self.rows)
        self.has_nobody_new = not (self.wanted or self.reading.doubt)
        self.problem = self._first_problem()

    @abstractmethod
    def new_among(self, rows: list[EntrantRow]) -> list[EntrantRow]: ...

    @abstractmethod
    def check(self, rows: Sequence[EntrantRow]) -> None:
        """Raise the `Refusal` that adding these rows would."""

    @abstractmethod
    def nobody_new(self) -> str: ...

    @abstractmethod
    def count(self) -> str:
        """Say how many would be added, such as "12 pairs"."""

    def normalised(self, row: EntrantRow) -> EntrantRow:
        return row

    def problem_of_the_whole(self) -> str:
        return ""

    def warnings(self) -> Iterable[str]:
        return ()

    def context(self, confirmation: forms.Form) -> dict[str, Any]:
        layout, columns, sent = forms.Form(), forms.Form(), self.sent
        layout.fields.update(list_choices.layout_fields(self.reading))
        columns.fields.update(list_choices.column_fields(self.reading, in_pairs=self.in_pairs))
        ticks = [line.number for line in self.lines if not line.is_entered]
        notes = [*self.warnings(), *self.reading.notes]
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
            "shown": list_choices.shown_state(self.reading, sent.choices, layout.fields | columns.fields, ticks),
            "pasted": sent.pasted,
            "upload": base64.urlsafe_b64encode(sent.upload).decode(),
            "has_columns": bool(self.problem or sent.upload)
            or any(len(row.filled) > 1 for row in self.reading.table.rows),
            "lines": self.lines,
            "notes": notes,
            "problem": self.problem,
            "has_nobody_new": self.has_nobody_new,
            "shows_partners": self.has_partners or self.in_pairs,
            "count": self.count(),
        }

    def _first_problem(self) -> str:
        if self.reading.doubt:
            way_out = _("Or set the columns below, and choose Use these columns.")
            return f"{self.reading.doubt} {way_out}" if self.reading.table.rows else str(self.reading.doubt)
        if self.has_nobody_new:
            return self.nobody_new()
        if problem := self.problem_of_the_whole():
            return problem
        if refusal := self._refusal_of(self.rows):
            # The service stops at the first bad row, and the organiser wants to see them all.
            for line in self.wanted[:_MAX_CHECKED_SINGLY]:
                if line.entrant:
                    line.problem = self._refusal_of([line.entrant])
        first = next((line.problem for line in self.wanted if line.problem), refusal)
        return first and f"{first} " + _("You can also untick the line, or choose other columns.")

    def _refusal_of(self, rows: Sequence[EntrantRow]) -> str:
        try:
            self.check(rows)
        except Refusal as refusal:
            return refusal.detail
        return ""
