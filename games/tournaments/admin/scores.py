"""Entering a round's scores, correcting one table's, and awarding a table."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.rules.seats import Team
from games.tournaments.admin.dialogs import Dialog, reason_field, refusals_on
from games.tournaments.admin.pages import Page
from games.tournaments.admin.score_sheet import TableSheet
from games.tournaments.models import Result
from games.tournaments.room.wording import counted
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import result_view, round_view
from games.tournaments.selectors.views import MatchView, RoundView
from games.tournaments.services import scoring
from whist_service.kernel.errors import Code, Refusal

_MAX_HANDS_PER_PAGE = 1000


class SheetForm(forms.Form):
    """What goes with the boxes. Those are plain values, since thousands of Django's fields would be slow."""

    reason = reason_field("If you change a saved score, say why", required=False)


class OfARound(Page):
    @cached_property
    def round(self) -> RoundView:
        return round_view(self.progress, self.kwargs["round_number"], for_organiser=True)

    @cached_property
    def match(self) -> MatchView:
        number = self.kwargs["table_number"]
        if (match := next((each for each in self.round.matches if each.table_number == number), None)) is None:
            raise Refusal(Code.NOT_FOUND, f"Round {self.round.number} has no table {number}.")
        return match

    @property
    def draw(self) -> int:
        """Differs once the round is undone and drawn again."""
        return self.progress.rounds[self.round.number - 1].pk

    @property
    def was_drawn_again(self) -> bool:
        """Since the page that sent this form was shown."""
        return self.request.POST.get("draw") != str(self.draw)

    def way_back(self) -> str:
        is_latest = self.round.number == len(self.progress.rounds)
        return self.url("run") if is_latest else self.url("round", self.round.number)


class RoundScores(OfARound):
    tab = "round"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self._show(SheetForm(), self._sheets({}))

    def post(self, request: HttpRequest) -> HttpResponse:
        """The tables that add up are saved, so one doubtful slip does not hold up the rest."""
        typed, form = request.POST.dict(), SheetForm(request.POST)
        sheets = self._sheets(typed)
        read = {sheet.match.table_number: sheet.lines() for sheet in sheets if sheet.is_changed}
        good = {number: lines for number, lines in read.items() if lines}
        if form.is_valid():
            with refusals_on(form):
                if self.was_drawn_again:
                    raise Refusal(Code.CONFLICT, "This round has been drawn again. Check the names, then save again.")
                if good:
                    scoring.record_results(
                        **self.acting, round_number=self.round.number, sheets=good, **form.cleaned_data
                    )
                    messages.success(request, f"Saved: {counted(len(good), 'table')}.")
                if len(good) == len(read):
                    return redirect(self.way_back())
                sheets = [old if old.fault else new for old, new in zip(sheets, self._reloaded(), strict=True)]
        return self._show(form, sheets)

    @property
    def may_total(self) -> bool:
        return scoring.takes_round_totals(self.tournament) and self.tournament.hands_per_round > 1

    @cached_property
    def as_total(self) -> bool:
        """Unless the organiser says otherwise, the way that the last score was entered."""
        if not self.may_total:
            return False
        if by := self.request.GET.get("by"):
            return by == "total"
        hands = [
            hand for pairing in self.progress.history for _, outcome in pairing.results() for hand in outcome.hands
        ]
        return bool(hands) and hands[-1].covers > 1

    def matches(self) -> Sequence[MatchView]:
        return self.paged(self.round.matches, _MAX_HANDS_PER_PAGE // self.tournament.hands_per_round)

    def context(self) -> dict[str, Any]:
        return {"heading": f"Scores of round {self.round.number}", "page": self.matches()}

    def _sheets(self, typed: dict[str, Any]) -> list[TableSheet]:
        return [TableSheet(self.tournament, match, typed, as_total=self.as_total) for match in self.matches()]

    def _reloaded(self) -> list[TableSheet]:
        self.progress = Progress(self.tournament)
        del self.round
        return self._sheets({})

    def _show(self, form: SheetForm, sheets: list[TableSheet]) -> HttpResponse:
        return self.show(
            "scores",
            view=self,
            form=form,
            sheets=sheets,
            faulty=[sheet.match.table_number for sheet in sheets if sheet.fault],
            asks_why=bool(form.errors) or any(sheet.match.finished or sheet.match.table_id for sheet in sheets),
            **self.context(),
        )


class TableScore(RoundScores):
    def matches(self) -> list[MatchView]:
        return [self.match]

    def context(self) -> dict[str, Any]:
        versions = Result.objects.filter(match__round=self.draw, match__table_number=self.match.table_number)
        return {
            "heading": f"Round {self.round.number}, table {self.match.table_number}",
            "single": self.match,
            "versions": [
                (row, result_view(self.progress, row.outcome)) for row in versions.select_related("entered_by")
            ],
        }


class Award(OfARound, Dialog):
    tab = "round"
    button, done = "Settle the table", "The table is settled."
    is_harmful = True
    usual_reasons = ("Did not come", "Out of time", "Misdeal")

    def post(self, request: HttpRequest) -> HttpResponse:
        if self.was_drawn_again:
            messages.warning(request, "This round has been drawn again. Check the names, then settle the table.")
            return redirect(request.path)
        return super().post(request)

    def question(self) -> str:
        return f"Settle table {self.match.table_number} of round {self.round.number} without a score?"

    def consequences(self) -> list[str]:
        if self.match.finished:
            return ["This replaces its result. The old one is kept on record."]
        stopped = "The game at this table is stopped. After a walkover, the hands that it has scored still count."
        return [stopped] if self.match.table_id else []

    def fields(self) -> dict[str, forms.Field]:
        choices = [(Team.NS, f"A walkover for {self.match.ns.name}"), (Team.EW, f"A walkover for {self.match.ew.name}")]
        neither = [] if self.tournament.system.eliminates else [("neither", "Not played, through nobody's fault")]
        winner = forms.ChoiceField(label="Result", choices=[*choices, *neither], widget=forms.RadioSelect)
        draw = forms.IntegerField(initial=self.draw, widget=forms.HiddenInput)
        return {"draw": draw, "winner": winner, "reason": reason_field()}

    def act(self, answers: dict[str, Any]) -> None:
        scoring.award(
            **self.acting,
            round_number=self.round.number,
            table_number=self.match.table_number,
            winner=Team.__members__.get(answers["winner"]),
            reason=answers["reason"],
        )
