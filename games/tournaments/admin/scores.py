"""The pages that enter a round's scores, correct or take out one match's score, and award a match."""

import zlib
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from games.rules.seats import Team
from games.tournaments.admin.confirming import confirming
from games.tournaments.admin.forms import reason_field, show_errors_on
from games.tournaments.admin.pages import Dialog, Page
from games.tournaments.admin.rounds import GuardedDialog
from games.tournaments.admin.score_sheet import MatchSheet
from games.tournaments.models import Match, Result, Round, RoundStatus
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import result_view, round_view, side_view
from games.tournaments.selectors.views import MatchView, RoundView
from games.tournaments.selectors.ways_back import has_score, why_not_remove
from games.tournaments.services import scoring
from games.tournaments.services.common import locked
from games.tournaments.templatetags.tournaments import scoreline
from whist_service.kernel.errors import Code, Refusal

_MAX_HANDS_PER_PAGE = 1000
_CHANGED = gettext_lazy("This table's score has changed since you looked, so nothing is taken out. Check it again.")


class SheetForm(forms.Form):
    """The reason for a correction. The score boxes are not form fields, since thousands of those would be slow."""

    reason = reason_field(gettext_lazy("If you change a saved score, say why"), required=False)


class RoundPage(Page):
    @cached_property
    def round(self) -> RoundView:
        return round_view(self.progress, self.kwargs["round_number"], for_organiser=True)

    @cached_property
    def match(self) -> MatchView:
        number = self.kwargs["table_number"]
        if (match := next((each for each in self.round.matches if each.table_number == number), None)) is None:
            raise Refusal(Code.NOT_FOUND, _("Round %(round)d has no table %(table)d.") % self.place)
        return match

    @property
    def place(self) -> dict[str, int]:
        """The numbers of the round and the table, for a sentence's placeholders."""
        return {"round": self.round.number, "table": self.kwargs.get("table_number", 0)}

    @property
    def round_pk(self) -> int:
        """The round's primary key, which changes if it is undone and paired again."""
        return self.progress.rounds[self.round.number - 1].pk

    @property
    def draw(self) -> str:
        return _draw(self.progress.rounds[self.round.number - 1])

    @property
    def was_paired_again(self) -> bool:
        """Whether the round's pairing has changed since the submitted form was shown."""
        stored = Round.objects.filter(pk=self.round_pk).first()
        return stored is None or self.request.POST.get("draw") != _draw(stored)

    @cached_property
    def removable(self) -> set[int]:
        """The numbers of the tables whose scores can be taken out."""
        played = self.progress.rounds[self.round.number - 1]
        if why_not_remove(self.tournament, played):
            return set()
        return {match.table_number for match in played.matches.select_related("result") if has_score(match)}

    def moves_in_the_bracket(self) -> list[str]:
        """Describe how a change that was just made has altered a knockout's later rounds."""
        if not self.tournament.system.eliminates:
            return []
        after, lines, moved = Progress(self.tournament), [], set[int]()
        for number in range(self.round.number + 1, len(self.progress.rounds) + 1):
            old, new = self.progress.rounds[number - 1].lineup, after.rounds[number - 1].lineup
            for gone, come in zip(old, new, strict=False):
                if come is not None and come != gone:
                    if gone:
                        text = _("%(name)s will be in round %(round)d, in place of %(other)s.")
                    else:
                        text = _("%(name)s will be in round %(round)d.")
                    other = side_view(after, [gone]).name if gone else ""
                    lines.append(text % {"name": side_view(after, [come]).name, "round": number, "other": other})
                    moved.add(come)
        if self.tournament.is_over:
            return lines
        # A forfeit may have finished the round again, so this asks only whether it has started.
        in_play = self.tournament.is_online and after.rounds[-1].status != RoundStatus.PAIRED
        seated = [
            n for match in after.history[-1].matches if moved & {*match.ns, *match.ew} for n in match.ns + match.ew
        ]
        if not (in_play and seated):
            text = _("%(name)s have withdrawn. If they are to play, choose Let in under Entrants.")
            return lines + [text % {"name": name} for name in _withdrawn(after, sorted(moved))]
        text = _(
            "%(name)s have withdrawn, so they forfeit that match at once. "
            "If they are to play, choose Let in under Entrants, then take out that walkover."
        )
        forfeits = [text % {"name": name} for name in _withdrawn(after, seated)]
        return lines + (forfeits or [_("Their table starts a new game at once.")])

    def back_url(self) -> str:
        is_latest = self.round.number == len(self.progress.rounds)
        return self.url("run") if is_latest else self.url("round", self.round.number)


class RoundScores(RoundPage):
    tab = "round"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self._render(SheetForm(), self._sheets({}))

    def post(self, request: HttpRequest) -> HttpResponse:
        """Save the valid matches, and show the others again with what kept them back."""
        typed, form = request.POST.dict(), SheetForm(request.POST)
        sheets = self._sheets(typed)
        _read(sheets)  # Marks the errors, in case nothing can be saved.
        if form.is_valid():
            reason = form.cleaned_data["reason"]
            with show_errors_on(form):
                with locked(self.tournament.pk):
                    if self.was_paired_again:
                        raise Refusal(
                            Code.CONFLICT, _("This round has been drawn again. Check the names, then save again.")
                        )
                    sheets = self._reloaded(typed)  # A colleague may have saved while this waited for the lock.
                    read = _read(sheets)
                    held = [sheet for sheet, lines in read.items() if self._must_wait(sheet, lines, reason)]
                    good = {sheet: lines for sheet, lines in read.items() if sheet not in held}
                    self._save(good, reason)
                if good:
                    saved = ngettext("Saved: %(count)d table.", "Saved: %(count)d tables.", len(good))
                    messages.success(request, saved % {"count": len(good)})
                if not (held or any(sheet.error for sheet in sheets)):
                    return redirect(self.back_url())
                for sheet in held:
                    sheet.hold_back()
                    form = SheetForm()  # A reason that was meant for something else must not replace this result.
                fresh = self._reloaded({})
                sheets = [old if old.error or old.notice else new for old, new in zip(sheets, fresh, strict=True)]
        return self._render(form, sheets)

    def _must_wait(self, sheet: MatchSheet, lines: list[scoring.Line], reason: str) -> bool:
        """Whether saving a row would replace a result that the user has not chosen to replace."""
        if not (sheet.is_overtaken or (sheet.was_held and sheet.match.finished and not reason)):
            return False
        matches = self.progress.history[self.round.number - 1].matches
        saved = next(match.outcome for match in matches if match.table == sheet.match.table_number)
        return scoring.read_sheet(self.tournament, lines) != saved  # The same score, as from a double click, is fine.

    def _save(self, good: dict[MatchSheet, list[scoring.Line]], reason: str) -> None:
        record = partial(scoring.record_results, **self.service_args, round_number=self.round.number, reason=reason)
        if corrections := {sheet.match.table_number: lines for sheet, lines in good.items() if sheet.match.finished}:
            with confirming(self.request, self.tournament.pk) as consequences:
                record(sheets=corrections)
                consequences.warnings += self.moves_in_the_bracket()
        # A first score moves the prize lists as a matter of course, so it is never asked about.
        if new := {sheet.match.table_number: lines for sheet, lines in good.items() if not sheet.match.finished}:
            record(sheets=new)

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
        scored = [
            outcome for pairing in self.progress.history for _match, outcome in pairing.results() if outcome.hands
        ]
        return bool(scored) and scored[-1].hands[-1].covers > 1

    def matches(self) -> Sequence[MatchView]:
        return self.paginate(self.round.matches, _MAX_HANDS_PER_PAGE // self.tournament.hands_per_round)

    def context(self) -> dict[str, Any]:
        return {"heading": _("Scores of round %(round)d") % self.place, "page": self.matches()}

    def _sheets(self, typed: dict[str, Any]) -> list[MatchSheet]:
        return [MatchSheet(self.tournament, match, typed, as_total=self.as_total) for match in self.matches()]

    def _reloaded(self, typed: dict[str, Any]) -> list[MatchSheet]:
        self.progress = Progress(self.tournament)
        for cached in ("round", "match"):
            vars(self).pop(cached, None)
        return self._sheets(typed)

    def _render(self, form: SheetForm, sheets: list[MatchSheet]) -> HttpResponse:
        versions = Counter(
            Result.objects.filter(match__round=self.round_pk).values_list("match__table_number", flat=True)
        )
        return self.render(
            "scores",
            view=self,
            form=form,
            sheets=[(sheet, versions[sheet.match.table_number]) for sheet in sheets],
            is_left_out=self.progress.rounds[self.round.number - 1].left_out,
            unsaved_tables=[sheet.match.table_number for sheet in sheets if sheet.error],
            held_tables=[sheet.match.table_number for sheet in sheets if sheet.notice],
            asks_for_reason=bool(form.errors) or any(sheet.match.finished or sheet.match.table_id for sheet in sheets),
            **self.context(),
        )


class MatchScore(RoundScores):
    def matches(self) -> list[MatchView]:
        return [self.match]

    def context(self) -> dict[str, Any]:
        results = Result.objects.filter(match__round=self.round_pk, match__table_number=self.match.table_number)
        return {
            "heading": _("Round %(round)d, table %(table)d") % self.place,
            "single": self.match,
            "versions": [
                (r, result_view(self.progress, r.outcome, cut_short=r.cut_short))
                for r in results.select_related("entered_by")
            ],
        }


class Award(RoundPage, Dialog):
    tab = "round"
    button, success_message = gettext_lazy("Settle the table"), gettext_lazy("The table is settled.")
    is_destructive = True
    suggested_reasons = (gettext_lazy("Did not come"), gettext_lazy("Out of time"), gettext_lazy("Misdeal"))

    def post(self, request: HttpRequest) -> HttpResponse:
        if self.was_paired_again:
            messages.warning(request, _("This round has been drawn again. Check the names, then settle the table."))
            return redirect(request.path)
        return super().post(request)

    def asks_about_prizes(self) -> bool:
        return self.match.finished

    def get_question(self) -> str:
        return _("Settle table %(table)d of round %(round)d without a score?") % self.place

    def get_explanation(self) -> list[str]:
        if self.match.finished:
            return [_("This replaces its result. The old one is kept on record.")]
        stopped = _("The game at this table is stopped. After a walkover, the hands that it has scored still count.")
        return [stopped] if self.match.table_id else []

    def get_fields(self) -> dict[str, forms.Field]:
        sides = {Team.NS: self.match.ns, Team.EW: self.match.ew}
        choices = [(team, _("A walkover for %(name)s") % {"name": side.name}) for team, side in sides.items()]
        neither = [] if self.tournament.system.eliminates else [("neither", _("Not played, through nobody's fault"))]
        winner = forms.ChoiceField(label=_("Result"), choices=[*choices, *neither], widget=forms.RadioSelect)
        draw = forms.CharField(initial=self.draw, widget=forms.HiddenInput)
        return {"draw": draw, "winner": winner, "reason": reason_field()}

    def get_warnings(self, data: dict[str, Any]) -> list[str]:
        if not (self.tournament.system.eliminates and self.match.finished):
            return []
        with transaction.atomic():
            self.act(data)
            moves = self.moves_in_the_bracket()
            transaction.set_rollback(True)
        return moves

    def act(self, data: dict[str, Any]) -> None:
        scoring.award(
            **self.service_args,
            round_number=self.round.number,
            table_number=self.match.table_number,
            winner=Team.__members__.get(data["winner"]),
            reason=data["reason"],
        )


class RemoveScore(RoundPage, GuardedDialog):
    tab = "round"
    button, success_message = gettext_lazy("Take out the score"), gettext_lazy("The score is taken out.")
    is_destructive = True
    suggested_reasons = (gettext_lazy("Saved on the wrong table"), gettext_lazy("The wrong pair went through"))

    def why_not(self) -> Refusal | None:
        if self.match.table_number in self.removable:
            return None
        refusal = why_not_remove(self.tournament, self.progress.rounds[self.round.number - 1])
        return refusal or Refusal(Code.WRONG_PHASE, _("Table %(table)d has no score.") % self.place)

    def asks_about_prizes(self) -> bool:
        return True

    def get_question(self) -> str:
        return _("Take out the score of round %(round)d, table %(table)d?") % self.place

    def get_explanation(self) -> list[str]:
        match, tournament = self.match, self.tournament
        score = scoreline(match.result) if match.result else _("no score")
        told = {"ns": match.ns.name, "ew": match.ew.name, "score": score}
        lines = [_("%(ns)s against %(ew)s: %(score)s. The log keeps it.") % told]
        if tournament.is_over:
            return [*lines, _("The table then counts as still open at the finish, until you give it another score.")]
        if not tournament.is_online:
            return [*lines, _("Round %(round)d then waits for this table's score.") % self.place]
        withdrawn = _withdrawn(self.progress, match.ns.entry_numbers + match.ew.entry_numbers)
        mend = _("To mend the score without a new game, go back and type over it.")
        if withdrawn and tournament.system.plays_matches:
            if len(withdrawn) > 1:
                forfeit = _("Both pairs have withdrawn, so they forfeit this match at once.")
            else:
                forfeit = _("%(name)s have withdrawn, so they forfeit this match at once.") % {"name": withdrawn[0]}
            return [*lines, forfeit + " " + _("For a new game, let them in first."), mend]
        new_game = ngettext(
            "The table starts a new game of %(count)d hand at once, and the round waits for it.",
            "The table starts a new game of %(count)d hands at once, and the round waits for it.",
            tournament.hands_per_round,
        )
        lines += [new_game % {"count": tournament.hands_per_round}, mend]
        if withdrawn:
            lines.append(_("Bots play for those who have withdrawn, until you let them in."))
        return lines

    def get_fields(self) -> dict[str, forms.Field]:
        shown = forms.CharField(initial=self._result_id(), required=False, widget=forms.HiddenInput)
        return {"shown": shown, "reason": reason_field()}

    def post(self, request: HttpRequest) -> HttpResponse:
        if self._result_id() not in ("", request.POST.get("shown")):
            messages.warning(request, str(_CHANGED))
            return redirect(request.path)
        return super().post(request)

    def act(self, data: dict[str, Any]) -> None:
        if self._result_id() not in ("", data["shown"]):  # Again, now under the lock.
            raise Refusal(Code.CONFLICT, str(_CHANGED))
        scoring.remove_result(
            **self.service_args,
            round_number=self.round.number,
            table_number=self.match.table_number,
            reason=data["reason"],
        )

    def _result_id(self) -> str:
        match = Match.objects.filter(round=self.round_pk, table_number=self.match.table_number).first()
        return str(match.result_id) if match and has_score(match) else ""


def _read(sheets: list[MatchSheet]) -> dict[MatchSheet, list[scoring.Line]]:
    """Parse the rows that were typed in. An invalid one gets its error, and is left out."""
    return {sheet: lines for sheet in sheets if sheet.is_changed and (lines := sheet.lines())}


def _withdrawn(progress: Progress, entry_numbers: Sequence[int]) -> list[str]:
    return [side_view(progress, [number]).name for number in entry_numbers if not progress.is_active(number)]


def _draw(played: Round) -> str:
    """Identify a pairing. A knockout's changes without a new draw when an earlier winner is corrected."""
    return f"{played.pk}-{zlib.crc32(repr(played.lineup).encode())}"
