"""The page for half-time and final totals, where players keep their own score cards."""

import re
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec import Struct

from games.tournaments.admin.confirming import confirming
from games.tournaments.admin.forms import show_errors_on
from games.tournaments.admin.pages import Page
from games.tournaments.admin.score_sheet import Box
from games.tournaments.admin.scores import SheetForm
from games.tournaments.formats.records import ScoreCard
from games.tournaments.models import EntryStatus
from games.tournaments.selectors.overview import entry_views
from games.tournaments.selectors.running import tricks_unaccounted_for
from games.tournaments.selectors.views import EntryView
from games.tournaments.services import scoring
from whist_service.kernel import languages
from whist_service.kernel.errors import Code, Refusal


class CardRow(Struct):
    entry: EntryView
    half_time: Box
    final: Box
    error: str = ""

    @property
    def boxes(self) -> tuple[Box, Box]:
        return self.half_time, self.final


class Totals(Page):
    tab = "totals"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self._render(SheetForm(), self._rows({}))

    def post(self, request: HttpRequest) -> HttpResponse:
        form, rows = SheetForm(request.POST), self._rows(request.POST.dict())
        changed = [row for row in rows if any(box.value != box.saved for box in row.boxes)]
        cards = {row.entry.number: card for row in changed if (card := self._card(row))}
        if form.is_valid() and len(cards) == len(changed):
            with show_errors_on(form):
                corrects = any(box.saved not in ("", box.value) for row in changed for box in row.boxes)
                with confirming(request, self.tournament.pk, prizes=corrects or self.tournament.is_over):
                    scoring.record_cards(**self.service_args, cards=cards, **form.cleaned_data)
                saved = ngettext("Saved: %(count)d score card.", "Saved: %(count)d score cards.", len(cards))
                messages.success(request, saved % {"count": len(cards)})
                return redirect(self.url("run"))
        return self._render(form, rows)

    def _rows(self, typed: dict[str, Any]) -> list[CardRow]:
        def box(name: str, total: float | None) -> Box:
            saved, value = "" if total is None else languages.number(total), typed.get(name, "").strip()
            # An untouched box never overwrites what a colleague has saved since.
            return Box(name, saved if value == typed.get(f"{name}-shown", "") else value, saved)

        rows = []
        for number, entry in entry_views(self.progress).items():
            if entry.status == EntryStatus.ACTIVE:
                card = self.progress.field.cards.get(number, ScoreCard())
                rows.append(CardRow(entry, box(f"e{number}-half", card.half_time), box(f"e{number}-final", card.final)))
        return rows

    def _card(self, row: CardRow) -> ScoreCard | None:
        try:
            card = ScoreCard(*(_total(box.value) if box.value else None for box in row.boxes))
            scoring.check_card(self.tournament, card)
        except Refusal as refusal:
            row.error = refusal.detail
            for box in row.boxes:
                box.is_wrong = box.value != box.saved
            return None
        return card

    def _render(self, form: SheetForm, rows: list[CardRow]) -> HttpResponse:
        return self.render(
            "totals",
            form=form,
            rows=rows,
            has_errors=any(row.error for row in rows),
            asks_for_reason=bool(self.progress.field.cards),
            is_second_half=all(row.half_time.saved for row in rows),
            tricks_off=tricks_unaccounted_for(self.progress),
        )


def _total(text: str) -> float:
    """Parse a total written as 84, 84½, 84.5 or 84,5."""
    number = re.sub(" ?(?:½| 1/2)$", ".5", text).replace(",", ".")
    if not re.fullmatch(r"[0-9]{1,6}(?:\.[0-9]{1,2})?", number):
        raise Refusal(Code.INVALID, _("“%(text)s” is not a total. Write it as 84 or 84.5.") % {"text": text[:20]})
    return float(number)
