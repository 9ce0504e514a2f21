"""The pages that enter a round's scores, correct one match's score, and award a match."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.rules.seats import Team
from games.tournaments.admin.forms import reason_field, show_errors_on
from games.tournaments.admin.pages import Dialog, Page
from games.tournaments.admin.score_sheet import MatchSheet
from games.tournaments.models import Result
from games.tournaments.public.wording import counted
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import result_view, round_view
from games.tournaments.selectors.views import MatchView, RoundView
from games.tournaments.services import scoring
from whist_service.kernel.errors import Code, Refusal

_MAX_HANDS_PER_PAGE = 1000


class SheetForm(forms.Form):
    """The reason for a correction. The score boxes are not form fields, since thousands of those would be slow."""

    reason = reason_field("If you change a saved score, say why", required=False)


class RoundPage(Page):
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
    def round_pk(self) -> int:
        """The round's primary key, which changes if it is undone and paired again."""
        return self.progress.rounds[self.round.number - 1].pk

    @property
    def was_paired_again(self) -> bool:
        """Whether the round has been paired again since the submitted form was shown."""
        return self.request.POST.get("draw") != str(self.round_pk)

    def back_url(self) -> str:
        is_latest = self.round.number == len(self.progress.rounds)
        return self.url("run") if is_latest else self.url("round", self.round.number)


class RoundScores(RoundPage):
    tab = "round"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self._render(SheetForm(), self._sheets({}))

    def post(self, request: HttpRequest) -> HttpResponse:
        """Save the valid matches, and show the others again with their errors."""
        typed, form = request.POST.dict(), SheetForm(request.POST)
        sheets = self._sheets(typed)
        read = {sheet.match.table_number: sheet.lines() for sheet in sheets if sheet.is_changed}
        good = {number: lines for number, lines in read.items() if lines}
        if form.is_valid():
            with show_errors_on(form):
                if self.was_paired_again:
                    raise Refusal(Code.CONFLICT, "This round has been drawn again. Check the names, then save again.")
                if good:
                    scoring.record_results(
                        **self.service_args, round_number=self.round.number, sheets=good, **form.cleaned_data
                    )
                    messages.success(request, f"Saved: {counted(len(good), 'table')}.")
                if len(good) == len(read):
                    return redirect(self.back_url())
                sheets = [old if old.error else new for old, new in zip(sheets, self._reloaded(), strict=True)]
        return self._render(form, sheets)

    @property
    def may_total(self) -> bool:
        return scoring.takes_round_totals(self.tournament) and self.tournament.hands_per_round > 1

    @cached_property
    def as_total(self) -> bool:
        """Whether to ask for one total for each match. By default this follows the last score entered."""
        if not self.may_total:
            return False
        if by := self.request.GET.get("by"):
            return by == "total"
        scored = [outcome for pairing in self.progress.history for _, outcome in pairing.results() if outcome.hands]
        return bool(scored) and scored[-1].hands[-1].covers > 1

    def matches(self) -> Sequence[MatchView]:
        return self.paginate(self.round.matches, _MAX_HANDS_PER_PAGE // self.tournament.hands_per_round)

    def context(self) -> dict[str, Any]:
        return {"heading": f"Scores of round {self.round.number}", "page": self.matches()}

    def _sheets(self, typed: dict[str, Any]) -> list[MatchSheet]:
        return [MatchSheet(self.tournament, match, typed, as_total=self.as_total) for match in self.matches()]

    def _reloaded(self) -> list[MatchSheet]:
        self.progress = Progress(self.tournament)
        del self.round
        return self._sheets({})

    def _render(self, form: SheetForm, sheets: list[MatchSheet]) -> HttpResponse:
        return self.render(
            "scores",
            view=self,
            form=form,
            sheets=sheets,
            unsaved_tables=[sheet.match.table_number for sheet in sheets if sheet.error],
            asks_for_reason=bool(form.errors) or any(sheet.match.finished or sheet.match.table_id for sheet in sheets),
            **self.context(),
        )


class MatchScore(RoundScores):
    def matches(self) -> list[MatchView]:
        return [self.match]

    def context(self) -> dict[str, Any]:
        results = Result.objects.filter(match__round=self.round_pk, match__table_number=self.match.table_number)
        return {
            "heading": f"Round {self.round.number}, table {self.match.table_number}",
            "single": self.match,
            "versions": [(r, result_view(self.progress, r.outcome)) for r in results.select_related("entered_by")],
        }


class Award(RoundPage, Dialog):
    tab = "round"
    button, success_message = "Settle the table", "The table is settled."
    is_destructive = True
    suggested_reasons = ("Did not come", "Out of time", "Misdeal")

    def post(self, request: HttpRequest) -> HttpResponse:
        if self.was_paired_again:
            messages.warning(request, "This round has been drawn again. Check the names, then settle the table.")
            return redirect(request.path)
        return super().post(request)

    def get_question(self) -> str:
        return f"Settle table {self.match.table_number} of round {self.round.number} without a score?"

    def get_explanation(self) -> list[str]:
        if self.match.finished:
            return ["This replaces its result. The old one is kept on record."]
        stopped = "The game at this table is stopped. After a walkover, the hands that it has scored still count."
        return [stopped] if self.match.table_id else []

    def get_fields(self) -> dict[str, forms.Field]:
        choices = [(Team.NS, f"A walkover for {self.match.ns.name}"), (Team.EW, f"A walkover for {self.match.ew.name}")]
        neither = [] if self.tournament.system.eliminates else [("neither", "Not played, through nobody's fault")]
        winner = forms.ChoiceField(label="Result", choices=[*choices, *neither], widget=forms.RadioSelect)
        draw = forms.IntegerField(initial=self.round_pk, widget=forms.HiddenInput)
        return {"draw": draw, "winner": winner, "reason": reason_field()}

    def act(self, data: dict[str, Any]) -> None:
        scoring.award(
            **self.service_args,
            round_number=self.round.number,
            table_number=self.match.table_number,
            winner=Team.__members__.get(data["winner"]),
            reason=data["reason"],
        )
