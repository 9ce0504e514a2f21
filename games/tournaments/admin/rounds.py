"""The pages that pair and start rounds, and pause, cancel or reopen a tournament."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.tournaments.admin.pages import Dialog, Page
from games.tournaments.formats.plan import SCORING_VERSION
from games.tournaments.formats.records import has_results
from games.tournaments.models import Action
from games.tournaments.public.wording import counted
from games.tournaments.selectors.ways_back import why_not_reopen, why_not_undo
from games.tournaments.services import rounds
from games.tournaments.services.common import require_not_over
from whist_service.kernel.errors import Code, Refusal


class OneClick(Page):
    """A harmless step that runs on POST, with no confirmation."""

    def act(self) -> None:
        raise NotImplementedError

    def get(self, request: HttpRequest) -> HttpResponse:
        """Go to the Run page. A GET comes here after signing in again."""
        return redirect(self.url("run"))

    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            self.act()
        except Refusal as refusal:
            messages.error(request, refusal.detail)
        return redirect(self.url("run"))


class GuardedDialog(Dialog):
    """A dialog that is not shown where it would be refused, as from a link in an old tab."""

    def why_not(self) -> Refusal | None:
        raise NotImplementedError

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.turn_back() or super().get(request)

    def turn_back(self) -> HttpResponse | None:
        if (refusal := self.why_not()) is None:
            return None
        messages.warning(self.request, refusal.detail)
        return redirect(self.back_url())


class Pair(OneClick):
    def act(self) -> None:
        rounds.pair_round(**self.service_args, number=self.kwargs["round_number"])


class Start(OneClick):
    def act(self) -> None:
        rounds.start_round(**self.service_args, number=self.kwargs["round_number"])


class Resume(OneClick):
    def act(self) -> None:
        rounds.resume(**self.service_args)


class Undo(GuardedDialog):
    button = "Undo the draw"
    success_message = "The draw is undone. Make your changes, then draw again."
    is_destructive = True
    suggested_reasons = ("Someone came late", "Someone has left", "A score was wrong")

    def why_not(self) -> Refusal | None:
        if self.tournament.is_over:
            return Refusal(Code.WRONG_PHASE, f"The tournament is {self.tournament.status}.")
        if (paired := self.tournament.rounds.filter(number=self.kwargs["round_number"]).first()) is None:
            return Refusal(Code.NOT_FOUND, f"Round {self.kwargs['round_number']} has not been paired.")
        return why_not_undo(self.tournament, paired)

    def get_question(self) -> str:
        return f"Undo the draw of round {self.kwargs['round_number']}?"

    def get_explanation(self) -> list[str]:
        lines = ["Its seating is thrown away, and players may get other tables next time. Earlier rounds stand."]
        if self.tournament.audit_log.filter(action=Action.PARTNERED).exists():
            lines.append("Those who entered alone keep the partner that a draw gave them.")
        return lines

    def act(self, data: dict[str, Any]) -> None:
        rounds.undo_pairing(**self.service_args, number=self.kwargs["round_number"], **data)


class Pause(Dialog):
    button = "Pause"
    success_message = "The tournament is paused."
    suggested_reasons = ("Interval", "A dispute")
    question = "Pause the tournament?"
    service = staticmethod(rounds.pause)

    def get_explanation(self) -> list[str]:
        if self.tournament.is_online:
            return ["Bots and clocks stop at every table, and no round starts, until you resume."]
        return ["The public page says that it is paused, and no round can be drawn. You can still enter scores."]


class Cancel(Dialog):
    button = "Cancel the tournament"
    success_message = "The tournament is cancelled."
    is_destructive = True
    suggested_reasons = ("Too few players", "It was only a trial")
    question = "Cancel the tournament?"

    def get_explanation(self) -> list[str]:
        has_scores = self.progress.field.cards or has_results(self.progress.history)
        instead = " To stop and keep a result, finish it instead." if has_scores and not self.tournament.is_over else ""
        return [f"It ends here, with no winner.{instead}"]

    def act(self, data: dict[str, Any]) -> None:
        self.tournament.refresh_from_db()
        require_not_over(self.tournament)
        rounds.cancel(**self.service_args, **data)


class Reopen(GuardedDialog):
    button = "Reopen the tournament"
    success_message = "The tournament is open again."
    suggested_reasons = ("Ended by mistake", "There is time for another round")
    question = "Reopen the tournament?"
    service = staticmethod(rounds.reopen)

    def why_not(self) -> Refusal | None:
        if not self.tournament.is_over:
            return Refusal(Code.WRONG_PHASE, "The tournament is open.")
        return why_not_reopen(self.tournament)

    def asks_about_prizes(self) -> bool:
        return self.tournament.scoring_version != SCORING_VERSION

    def get_explanation(self) -> list[str]:
        lines = ["The standings are no longer final, and play goes on from where it stopped."]
        if self.asks_about_prizes():
            lines.append("It ended under earlier rules for scores and prizes. From now on, today's rules apply.")
        if last := self.progress.current_round:
            if stopped := last.matches.filter(result__cut_short=True).count():
                lines.append(f"{last} is open again at {counted(stopped, 'table')}.")
            if last.left_out:
                lines.append("That round was left out, and its scores count again.")
        return lines
