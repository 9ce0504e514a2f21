"""The pages that pair and start rounds, and pause, cancel or reopen a tournament."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from games.tournaments.admin.pages import Dialog, Page
from games.tournaments.formats.plan import SCORING_VERSION
from games.tournaments.formats.records import has_results
from games.tournaments.models import Action
from games.tournaments.selectors.ways_back import not_paired, why_not_reopen, why_not_undo, why_over
from games.tournaments.selectors.wording import sentences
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
    button = gettext_lazy("Undo the draw")
    success_message = gettext_lazy("The draw is undone. Make your changes, then draw again.")
    is_destructive = True
    suggested_reasons = (
        gettext_lazy("Someone came late"),
        gettext_lazy("Someone has left"),
        gettext_lazy("A score was wrong"),
    )

    def why_not(self) -> Refusal | None:
        if refusal := why_over(self.tournament):
            return refusal
        if (paired := self.tournament.rounds.filter(number=self.kwargs["round_number"]).first()) is None:
            return not_paired(self.kwargs["round_number"])
        return why_not_undo(self.tournament, paired)

    def get_question(self) -> str:
        return _("Undo the draw of round %(number)d?") % {"number": self.kwargs["round_number"]}

    def get_explanation(self) -> list[str]:
        lines = [_("Its seating is thrown away, and players may get other tables next time. Earlier rounds stand.")]
        if self.tournament.shuffle and self.kwargs["round_number"] == 1:
            lines.append(_("The seats are drawn by lot again."))
        if self.tournament.audit_log.filter(action=Action.PARTNERED).exists():
            lines.append(_("Those who entered alone keep the partner that a draw gave them."))
        return lines

    def act(self, data: dict[str, Any]) -> None:
        rounds.undo_pairing(**self.service_args, number=self.kwargs["round_number"], **data)


class Pause(Dialog):
    button = gettext_lazy("Pause")
    success_message = gettext_lazy("The tournament is paused.")
    suggested_reasons = (gettext_lazy("Interval"), gettext_lazy("A dispute"))
    question = gettext_lazy("Pause the tournament?")
    service = staticmethod(rounds.pause)

    def get_explanation(self) -> list[str]:
        if self.tournament.is_online:
            return [_("Bots and clocks stop at every table, and no round starts, until you resume.")]
        return [_("The public page says that it is paused, and no round can be drawn. You can still enter scores.")]


class Cancel(Dialog):
    button = gettext_lazy("Cancel the tournament")
    success_message = gettext_lazy("The tournament is cancelled.")
    is_destructive = True
    suggested_reasons = (gettext_lazy("Too few players"), gettext_lazy("It was only a trial"))
    question = gettext_lazy("Cancel the tournament?")

    def get_explanation(self) -> list[str]:
        has_scores = self.progress.field.cards or has_results(self.progress.history)
        instead = (
            _("To stop and keep a result, finish it instead.") if has_scores and not self.tournament.is_over else ""
        )
        return [sentences(_("It ends here, with no winner."), instead)]

    def act(self, data: dict[str, Any]) -> None:
        self.tournament.refresh_from_db()
        require_not_over(self.tournament)
        rounds.cancel(**self.service_args, **data)


class Reopen(GuardedDialog):
    button = gettext_lazy("Reopen the tournament")
    success_message = gettext_lazy("The tournament is open again.")
    suggested_reasons = (gettext_lazy("Ended by mistake"), gettext_lazy("There is time for another round"))
    question = gettext_lazy("Reopen the tournament?")
    service = staticmethod(rounds.reopen)

    def why_not(self) -> Refusal | None:
        if not self.tournament.is_over:
            return Refusal(Code.WRONG_PHASE, _("The tournament is open."))
        return why_not_reopen(self.tournament)

    def asks_about_prizes(self) -> bool:
        return self.tournament.scoring_version != SCORING_VERSION

    def get_explanation(self) -> list[str]:
        lines = [_("The standings are no longer final, and play goes on from where it stopped.")]
        if self.asks_about_prizes():
            lines.append(_("It ended under earlier rules for scores and prizes. From now on, today's rules apply."))
        if last := self.progress.current_round:
            if stopped := last.matches.filter(result__cut_short=True).count():
                text = ngettext(
                    "Round %(number)d is open again at %(count)d table.",
                    "Round %(number)d is open again at %(count)d tables.",
                    stopped,
                )
                lines.append(text % {"number": last.number, "count": stopped})
            if last.left_out:
                lines.append(_("That round was left out, and its scores count again."))
        return lines
