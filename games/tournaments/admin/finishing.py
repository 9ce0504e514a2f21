"""The dialog that finishes a tournament. It shows who would win, by finishing it and rolling that back."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.html import format_html, format_html_join
from msgspec import Struct

from accounts.models import User
from games.tournaments.admin.forms import reason_field
from games.tournaments.admin.rounds import GuardedDialog
from games.tournaments.formats.records import has_results
from games.tournaments.models import RoundStatus
from games.tournaments.public.wording import counted
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.running import is_played_out
from games.tournaments.selectors.seating import bracket
from games.tournaments.selectors.standings import prize_lists, standings_view
from games.tournaments.selectors.ways_back import has_begun, why_not_reopen
from games.tournaments.services import rounds
from games.tournaments.services.common import locked
from whist_service.kernel.errors import Code, Refusal

COUNT, LEAVE_OUT = "count", "leave_out"
_MAX_NAMES = 4


class Forecast(Struct, frozen=True):
    """What finishing now would give."""

    open_tables: int
    round_pk: int
    winners: list[str]
    can_reopen: bool

    @property
    def token(self) -> str:
        return hashlib.blake2b(repr(self).encode(), digest_size=8).hexdigest()


def forecast(tournament_id: str, by: User, *, leave_out: bool) -> Forecast:
    with locked(tournament_id) as tournament:
        last = tournament.rounds.last()
        open_tables = last.matches.filter(result=None).count() if last else 0
        rounds.finish(tournament_id=tournament_id, by=by, leave_out_open_round=leave_out)
        tournament.refresh_from_db()
        after = Progress(tournament)
        is_undecided = tournament.system.eliminates and not _final_is_won(after)
        winners = _furthest(after) if is_undecided else _winners(after)
        found = Forecast(open_tables, last.pk if last else 0, winners, why_not_reopen(tournament) is None)
        transaction.set_rollback(True)
    return found


class Finish(GuardedDialog):
    button = "Finish the tournament"
    success_message = "The tournament is finished."
    suggested_reasons = ("Out of time",)

    def why_not(self) -> Refusal | None:
        if self.tournament.is_over:
            return Refusal(Code.WRONG_PHASE, f"The tournament is {self.tournament.status}. The log says by whom.")
        return None if self.tournament.has_begun else Refusal(Code.WRONG_PHASE, "No round has been drawn yet.")

    def post(self, request: HttpRequest) -> HttpResponse:
        return self.turn_back() or super().post(request)

    @cached_property
    def forecasts(self) -> dict[str, Forecast]:
        choices = (LEAVE_OUT, COUNT) if self._is_part_played else (COUNT,)
        return {each: forecast(self.tournament.pk, self.user, leave_out=each == LEAVE_OUT) for each in choices}

    def get_question(self) -> str:
        return "Finish the tournament?" if is_played_out(self.progress) else "Finish early?"

    def get_explanation(self) -> list[str]:
        found = self.forecasts[COUNT]
        final = "The standings become final. Scores can still be corrected."
        if not found.can_reopen:
            final += " The tournament can't be reopened."
        return [*self._what_is_left(), *(() if self._is_part_played else found.winners), final]

    def get_fields(self) -> dict[str, forms.Field]:
        fields: dict[str, forms.Field] = {"seen": forms.CharField(initial=self._tokens, widget=forms.HiddenInput)}
        if self._is_part_played:
            fields["open_round"] = forms.ChoiceField(
                label=f"What should count of round {len(self.progress.rounds)}?",
                choices=[(choice, self._label(choice)) for choice in self.forecasts],
                initial=self._recommended,
                widget=forms.RadioSelect,
            )
        return fields | ({} if is_played_out(self.progress) else {"reason": reason_field()})

    def act(self, data: dict[str, Any]) -> None:
        leave_out = data.get("open_round") == LEAVE_OUT
        if forecast(self.tournament.pk, self.user, leave_out=leave_out).token not in data["seen"].split():
            raise Refusal(Code.CONFLICT, "Nothing is finished yet: the figures have changed. Check them again.")
        rounds.finish(**self.service_args, reason=data.get("reason", ""), leave_out_open_round=leave_out)

    def render_form(self, form: forms.Form) -> HttpResponse:
        if isinstance(form.data, QueryDict):  # A form that comes back shows the latest figures.
            form.data = form.data.copy()
            form.data["seen"] = self._tokens
        return super().render_form(form)

    @property
    def _tokens(self) -> str:
        return " ".join(found.token for found in self.forecasts.values())

    @cached_property
    def _is_part_played(self) -> bool:
        last = self.progress.rounds[-1]
        is_open = last.status != RoundStatus.FINISHED and not self.tournament.self_scored
        return is_open and has_begun(self.tournament, last)

    @property
    def _recommended(self) -> str | None:
        """A percentage is fair over any number of boards, and a total only if all have played as much."""
        if self.tournament.system.uses_boards:
            return COUNT
        return LEAVE_OUT if has_results(self.progress.history[:-1]) else None

    def _label(self, choice: str) -> str:
        title = "Leave the whole round out" if choice == LEAVE_OUT else "Count the scores that are in"
        lines = format_html_join("", '<span class="soft">{}</span>', ((w,) for w in self.forecasts[choice].winners))
        return format_html("{}{}{}", title, " (recommended)" if choice == self._recommended else "", lines)

    def _what_is_left(self) -> list[str]:
        progress, number = self.progress, len(self.progress.rounds)
        if is_played_out(progress):
            return []
        if self.tournament.self_scored:
            active, cards = progress.field.active, progress.field.cards
            missing = sum(entry not in cards or cards[entry].final is None for entry in active)
            return [f"Final totals missing: {missing} of {len(active)}. Those count with their half-time total, or 0."]
        if progress.rounds[-1].status == RoundStatus.FINISHED:
            return [f"{number} of {counted(progress.total_rounds, 'round')} played."]
        if not self._is_part_played:
            return [f"Round {number} of {progress.total_rounds} has no score, so its draw is thrown away."]
        tables = f"{self.forecasts[COUNT].open_tables} of {counted(len(progress.history[-1].matches), 'table')}"
        earns = "counts only the hands that it has scored" if self.tournament.is_online else "earns nothing for it"
        if self.tournament.system.uses_boards:
            fairness = "Scores are percentages, so a pair loses nothing by playing fewer boards."
        else:
            fairness = "If you count the scores that are in, those who were quick have played more than the rest."
        return [
            f"Round {number} of {progress.total_rounds} is still open at {tables}.",
            f"An open table {earns}. {fairness}",
        ]


def _final_is_won(progress: Progress) -> bool:
    drawn = bracket(progress)
    return bool(drawn) and drawn[-1].ties[0].winner_number is not None


def _winners(progress: Progress) -> list[str]:
    lines = []
    for prize in prize_lists(progress):
        first = [each for each in prize.winners if each.rank == prize.winners[0].rank]
        lines.append(f"{prize.title}: {_names([each.entry.name for each in first])}, with {first[0].score:g}.")
    return lines or ["Nobody wins a prize."]


def _furthest(progress: Progress) -> list[str]:
    lines = ["The final is not decided, so the knockout has no winner."]
    if first := [row for row in standings_view(progress).rows if row.rank == 1 and row.score and not row.no_prize]:
        names = _names([row.entry.name for row in first])
        lines.append(f"First on the prize list, with {counted(int(first[0].score), 'round')} won: {names}.")
    return lines


def _names(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MAX_NAMES} more" if len(names) > _MAX_NAMES else ""
    return ", ".join(names[:_MAX_NAMES]) + more + (" (shared)" if len(names) > 1 else "")
