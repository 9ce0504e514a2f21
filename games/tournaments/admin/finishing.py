"""The dialog that finishes a tournament. It shows who would win."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.html import format_html, format_html_join
from msgspec import Struct

from games.tournaments.admin.forms import reason_field
from games.tournaments.admin.rounds import GuardedDialog
from games.tournaments.formats.records import has_results
from games.tournaments.models import RoundStatus
from games.tournaments.public.wording import counted, first_few
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.running import is_played_out
from games.tournaments.selectors.seating import bracket
from games.tournaments.selectors.standings import prize_lists, standings_view
from games.tournaments.selectors.ways_back import has_begun, why_not_reopen
from games.tournaments.services import rounds
from games.tournaments.services.finish_preview import as_if_finished
from whist_service.kernel.errors import Code, Refusal

COUNT, LEAVE_OUT = "count", "leave_out"
_MAX_NAMES = 4


class Ending(Struct, frozen=True):
    """What finishing now would give."""

    round_pk: int
    is_played_out: bool
    winners: list[str]
    can_reopen: bool

    @property
    def token(self) -> str:
        return hashlib.blake2b(repr(self).encode(), digest_size=8).hexdigest()


def ending(progress: Progress, *, leave_out: bool) -> Ending:
    tournament, after = progress.tournament, as_if_finished(progress, leave_out_open_round=leave_out)
    is_undecided = tournament.system.eliminates and not _final_is_won(after)
    winners = _furthest(after) if is_undecided else _winners(after)
    shows_boards = bool(after.rounds) and tournament.boards.exists()
    can_reopen = not (why_not_reopen(tournament) or shows_boards)
    return Ending(progress.rounds[-1].pk, is_played_out(progress), winners, can_reopen)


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
    def endings(self) -> dict[str, Ending]:
        choices = (LEAVE_OUT, COUNT) if self._offers_a_choice else (COUNT,)
        return {each: ending(self.progress, leave_out=each == LEAVE_OUT) for each in choices}

    def get_question(self) -> str:
        return "Finish the tournament?" if is_played_out(self.progress) else "Finish early?"

    def get_explanation(self) -> list[str]:
        found = self.endings[COUNT]
        final = "The standings become final. Scores can still be corrected."
        if not found.can_reopen:
            final += " The tournament can't be reopened."
        return [*self._what_is_left(), *(() if self._offers_a_choice else found.winners), final]

    def get_fields(self) -> dict[str, forms.Field]:
        fields: dict[str, forms.Field] = {"seen": forms.CharField(initial=self._tokens, widget=forms.HiddenInput)}
        if self._offers_a_choice:
            fields["open_round"] = forms.ChoiceField(
                label=f"What should count of round {len(self.progress.rounds)}?",
                choices=[(choice, self._label(choice)) for choice in self.endings],
                initial=self._recommended,
                widget=forms.RadioSelect,
            )
        return fields | ({} if is_played_out(self.progress) else {"reason": reason_field()})

    def act(self, data: dict[str, Any]) -> None:
        leave_out = data.get("open_round") == LEAVE_OUT
        self.tournament.refresh_from_db()
        now = Progress(self.tournament)
        if not now.rounds or ending(now, leave_out=leave_out).token not in data["seen"].split():
            pause = (
                " To stop the bots and clocks while you read, choose Pause first." if now.tournament.is_online else ""
            )
            raise Refusal(Code.CONFLICT, f"Nothing is finished yet: the figures have changed. Check them again.{pause}")
        rounds.finish(**self.service_args, reason=data.get("reason", ""), leave_out_open_round=leave_out)

    def render_form(self, form: forms.Form) -> HttpResponse:
        if isinstance(form.data, QueryDict):  # A form that comes back shows the latest figures.
            form.data = form.data.copy()
            form.data["seen"] = self._tokens
        return super().render_form(form)

    @property
    def _tokens(self) -> str:
        return " ".join(found.token for found in self.endings.values())

    @cached_property
    def _is_part_played(self) -> bool:
        last = self.progress.rounds[-1]
        is_open = last.status != RoundStatus.FINISHED and not self.tournament.self_scored
        return is_open and has_begun(self.tournament, last)

    @property
    def _offers_a_choice(self) -> bool:
        """A knockout's results always count. Left out, they would bring beaten pairs back level with their winners."""
        return self._is_part_played and not self.tournament.system.eliminates

    @property
    def _recommended(self) -> str | None:
        """A percentage is fair over any number of boards, and a total only if all have played as much."""
        if self.tournament.system.uses_boards:
            return COUNT
        return LEAVE_OUT if has_results(self.progress.history[:-1]) else None

    def _label(self, choice: str) -> str:
        title = "Leave the whole round out" if choice == LEAVE_OUT else "Count the scores that are in"
        lines = format_html_join("", '<span class="soft">{}</span>', ((w,) for w in self.endings[choice].winners))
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
        matches = progress.history[-1].matches
        tables = f"{sum(match.outcome is None for match in matches)} of {counted(len(matches), 'table')}"
        earns = "counts only the hands that it has scored" if self.tournament.is_online else "earns nothing for it"
        if self.tournament.system.uses_boards:
            fairness = "Scores are percentages, so a pair loses nothing by playing fewer boards."
        elif self.tournament.system.eliminates:
            fairness = "Pairs that are still in come before those that lost in this round."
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
    if progress.plan.arrow_switch and any(row.direction for row in standings_view(progress).rows):
        lines.append("No arrow-switched board counts, so each direction has its own winner.")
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
    return first_few(names, _MAX_NAMES) + (" (shared)" if len(names) > 1 else "")
