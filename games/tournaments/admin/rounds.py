"""The pages that pair and start rounds, and pause or end a tournament."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.tournaments.admin.forms import reason_field
from games.tournaments.admin.pages import Dialog, Page
from games.tournaments.models import Action
from games.tournaments.selectors.running import Step, next_step
from games.tournaments.services import rounds
from whist_service.kernel.errors import Refusal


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


class Pair(OneClick):
    def act(self) -> None:
        rounds.pair_round(**self.service_args, number=self.kwargs["round_number"])


class Start(OneClick):
    def act(self) -> None:
        rounds.start_round(**self.service_args, number=self.kwargs["round_number"])


class Resume(OneClick):
    def act(self) -> None:
        rounds.resume(**self.service_args)


class Undo(Dialog):
    button = "Undo the draw"
    success_message = "The draw is undone. Make your changes, then draw again."
    is_destructive = True
    suggested_reasons = ("Someone came late", "Someone has left", "A score was wrong")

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


class Finish(Dialog):
    button = "Finish the tournament"
    success_message = "The tournament is finished."
    suggested_reasons = ("Out of time",)
    service = staticmethod(rounds.finish)

    def get_question(self) -> str:
        return "Finish early?" if self.is_early else "Finish the tournament?"

    @property
    def is_early(self) -> bool:
        return next_step(self.progress).step not in (Step.FINISH, Step.NOTHING)

    def get_explanation(self) -> list[str]:
        final = "The standings become final, and no more rounds can be played. Scores can still be corrected."
        early = ["Not everything has been played. Only the scores that are in will count."] if self.is_early else []
        return [*early, final]

    def get_fields(self) -> dict[str, forms.Field]:
        return {"reason": reason_field()} if self.is_early else {}


class Cancel(Dialog):
    button = "Cancel the tournament"
    success_message = "The tournament is cancelled."
    is_destructive = True
    suggested_reasons = ("Too few players", "It was only a trial")
    question = "Cancel the tournament?"
    explanation = "It ends here, with no winner. To stop and keep a result, finish it instead."
    service = staticmethod(rounds.cancel)


class Reopen(Dialog):
    button = "Reopen the tournament"
    success_message = "The tournament is open again."
    suggested_reasons = ("Ended by mistake", "There is time for another round")
    question = "Reopen the tournament?"
    explanation = "The standings are no longer final, and play goes on from where it stopped."
    service = staticmethod(rounds.reopen)
