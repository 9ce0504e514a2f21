"""The dialog that finishes a tournament. It shows who would win."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from msgspec import Struct

from games.tournaments.admin.forms import reason_field
from games.tournaments.admin.rounds import GuardedDialog
from games.tournaments.formats.records import has_results
from games.tournaments.models import RoundStatus, TournamentStatus
from games.tournaments.public.wording import first_few
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.running import is_played_out
from games.tournaments.selectors.seating import bracket
from games.tournaments.selectors.standings import prize_lists, standings_view
from games.tournaments.selectors.ways_back import has_begun, why_not_reopen
from games.tournaments.selectors.wording import prize_title
from games.tournaments.services import rounds
from games.tournaments.services.finish_preview import as_if_finished
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.languages import number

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
    button = gettext_lazy("Finish the tournament")
    success_message = gettext_lazy("The tournament is finished.")
    suggested_reasons = (gettext_lazy("Out of time"),)
    slot = "scores"  # Results that wait to be confirmed would not count.

    def why_not(self) -> Refusal | None:
        if self.tournament.status == TournamentStatus.CANCELLED:
            return Refusal(Code.WRONG_PHASE, _("The tournament is cancelled. The log says by whom."))
        if self.tournament.is_over:
            return Refusal(Code.WRONG_PHASE, _("The tournament is finished. The log says by whom."))
        return None if self.tournament.has_begun else Refusal(Code.WRONG_PHASE, _("No round has been drawn yet."))

    def post(self, request: HttpRequest) -> HttpResponse:
        return self.turn_back() or super().post(request)

    @cached_property
    def endings(self) -> dict[str, Ending]:
        choices = (LEAVE_OUT, COUNT) if self._offers_a_choice else (COUNT,)
        return {each: ending(self.progress, leave_out=each == LEAVE_OUT) for each in choices}

    def get_question(self) -> str:
        return _("Finish the tournament?") if is_played_out(self.progress) else _("Finish early?")

    def get_explanation(self) -> list[str]:
        found = self.endings[COUNT]
        final = _("The standings become final. Scores can still be corrected.")
        if not found.can_reopen:
            final += " " + _("The tournament can't be reopened.")
        return [*self._what_is_left(), *(() if self._offers_a_choice else found.winners), final]

    def get_fields(self) -> dict[str, forms.Field]:
        fields: dict[str, forms.Field] = {"seen": forms.CharField(initial=self._tokens, widget=forms.HiddenInput)}
        if self._offers_a_choice:
            fields["open_round"] = forms.ChoiceField(
                label=_("What should count of round %(round)d?") % {"round": len(self.progress.rounds)},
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
            detail = _("Nothing is finished yet: the figures have changed. Check them again.")
            if now.tournament.is_online:
                detail += " " + _("To stop the bots and clocks while you read, choose Pause first.")
            raise Refusal(Code.CONFLICT, detail)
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
        title = _("Leave the whole round out") if choice == LEAVE_OUT else _("Count the scores that are in")
        if choice == self._recommended:
            title = _("%(choice)s (recommended)") % {"choice": title}
        lines = format_html_join("", '<span class="soft">{}</span>', ((w,) for w in self.endings[choice].winners))
        return format_html("{}{}", title, lines)

    def _what_is_left(self) -> list[str]:
        progress = self.progress
        so_far = {"round": len(progress.rounds), "rounds": progress.total_rounds}
        if is_played_out(progress):
            return []
        if self.tournament.self_scored:
            active, cards = progress.field.active, progress.field.cards
            missing = sum(entry not in cards or cards[entry].final is None for entry in active)
            text = _("Final totals missing: %(missing)d of %(count)d. Those count with their half-time total, or 0.")
            return [text % {"missing": missing, "count": len(active)}]
        if progress.rounds[-1].status == RoundStatus.FINISHED:
            text = ngettext(
                "%(round)d of %(rounds)d round played.", "%(round)d of %(rounds)d rounds played.", progress.total_rounds
            )
            return [text % so_far]
        if not self._is_part_played:
            return [_("Round %(round)d of %(rounds)d has no score, so its draw is thrown away.") % so_far]
        matches = progress.history[-1].matches
        still_open = ngettext(
            "Round %(round)d of %(rounds)d is still open at %(open)d of %(count)d table.",
            "Round %(round)d of %(rounds)d is still open at %(open)d of %(count)d tables.",
            len(matches),
        ) % (so_far | {"open": sum(match.outcome is None for match in matches), "count": len(matches)})
        if self.tournament.is_online:
            earns = _("An open table counts only the hands that it has scored.")
        else:
            earns = _("An open table earns nothing for it.")
        if self.tournament.system.uses_boards:
            fairness = _("Scores are percentages, so a pair loses nothing by playing fewer boards.")
        elif self.tournament.system.eliminates:
            fairness = _("Pairs that are still in come before those that lost in this round.")
        else:
            fairness = _("If you count the scores that are in, those who were quick have played more than the rest.")
        return [still_open, f"{earns} {fairness}"]


def _final_is_won(progress: Progress) -> bool:
    drawn = bracket(progress)
    return bool(drawn) and drawn[-1].ties[0].winner_number is not None


def _winners(progress: Progress) -> list[str]:
    lines = []
    if progress.plan.arrow_switch and any(row.direction for row in standings_view(progress).rows):
        lines.append(_("No arrow-switched board counts, so each direction has its own winner."))
    for prize in prize_lists(progress):
        first = [each for each in prize.winners if each.rank == prize.winners[0].rank]
        names, score = _names([each.entry.name for each in first]), number(first[0].score)
        lines.append(
            _("%(prize)s: %(names)s, with %(score)s.") % {"prize": prize_title(prize), "names": names, "score": score}
        )
    return lines or [_("Nobody wins a prize.")]


def _furthest(progress: Progress) -> list[str]:
    lines = [_("The final is not decided, so the knockout has no winner.")]
    if first := [row for row in standings_view(progress).rows if row.rank == 1 and row.score and not row.no_prize]:
        won = int(first[0].score)
        text = ngettext(
            "First on the prize list, with %(count)d round won: %(names)s.",
            "First on the prize list, with %(count)d rounds won: %(names)s.",
            won,
        )
        lines.append(text % {"count": won, "names": _names([row.entry.name for row in first])})
    return lines


def _names(names: Sequence[str]) -> str:
    listed = first_few(names, _MAX_NAMES)
    return _("%(names)s (shared)") % {"names": listed} if len(names) > 1 else listed
