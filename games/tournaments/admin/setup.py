"""The pages that create a tournament and change its settings."""

from copy import copy
from datetime import timedelta
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.mixins import PermissionRequiredMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views import View

from games.rules.variants import VARIANTS
from games.tournaments.admin.confirming import Unconfirmed, confirming
from games.tournaments.admin.forms import show_errors_on, submit_once
from games.tournaments.admin.pages import Page, current_user, render_admin
from games.tournaments.admin.setup_form import SetupForm
from games.tournaments.links import organiser_url
from games.tournaments.models import Tournament
from games.tournaments.public.wording import active_count
from games.tournaments.selectors.access import MAY_CREATE, organised_by
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.running import Step, next_step
from games.tournaments.services import setup
from games.tournaments.signals import tournament_copied

_AT_ONCE = timedelta(seconds=10)
GAMES = {
    name: {"trumps": game.has_trumps, "bidding": game.has_bidding} | {f"takes_{each}": True for each in game.options}
    for name, game in VARIANTS.items()
}


def settings_like(earlier: Tournament | None) -> dict[str, Any]:
    """The settings with which a new tournament starts: an earlier one's without its date, or else the defaults."""
    if earlier is None:
        return setup.organiser_defaults()
    copied = SetupForm(instance=earlier).initial
    return {name: value for name, value in copied.items() if name not in ("held_on", "starts_at")}


class Create(PermissionRequiredMixin, View):
    permission_required = MAY_CREATE

    def get(self, request: HttpRequest) -> HttpResponse:
        return self._render(SetupForm(initial=settings_like(self._earlier())))

    def post(self, request: HttpRequest) -> HttpResponse:
        form = SetupForm(request.POST)
        if form.is_valid():
            with show_errors_on(form):
                return redirect(organiser_url("run", submit_once(request, lambda: self._create(form))))
        return self._render(form)

    def _earlier(self) -> Tournament | None:
        """The tournament that `?like=` names."""
        like = self.request.GET.get("like", "")
        return organised_by(current_user(self.request)).filter(pk=like).first() if like.isalnum() else None

    def _create(self, form: SetupForm) -> str:
        made = setup.create_tournament(by=(user := current_user(self.request)), settings=form.settings)
        if earlier := self._earlier():
            tournament_copied.send(Tournament, earlier=earlier, tournament=made, by=user)
        return made.pk

    def _render(self, form: SetupForm) -> HttpResponse:
        return render_admin(self.request, "setup", title=_("New tournament"), form=form, games=GAMES)


class Settings(Page):
    tab = "settings"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self._render(SetupForm(instance=self.tournament))

    def post(self, request: HttpRequest) -> HttpResponse:
        form = SetupForm(request.POST, instance=copy(self.tournament))
        if form.is_valid():
            with show_errors_on(form):
                self._save(form)
                messages.success(request, _("The settings are saved."))
                return redirect(self.url("run"))
        return self._render(form)

    @transaction.atomic
    def _save(self, form: SetupForm) -> None:
        reason = form.cleaned_data["reason"]
        with confirming(self.request, self.tournament.pk, scores=True) as consequences:
            was_due = _due_at_once(self.tournament.pk)
            setup.change_settings(**self.service_args, settings=form.settings, reason=reason)
            if (due := _due_at_once(self.tournament.pk)) and due != was_due:
                consequences.warnings.append(due)
        if consequences.is_final and consequences.prizes and not reason:
            form.add_error("reason", _("Say why the prizes change."))
            raise Unconfirmed(consequences, asked_before=False)

    def _render(self, form: SetupForm) -> HttpResponse:
        may_delete = admin.site.get_model_admin(Tournament).has_delete_permission(self.request, self.tournament)
        return self.render("setup", form=form, games=GAMES, may_delete=may_delete)


def _due_at_once(tournament_id: str) -> str:
    """Say what the tournament is about to do by itself, if anything."""
    progress = Progress(Tournament.objects.get(pk=tournament_id))
    step = next_step(progress)
    if step.at is None or step.at > timezone.now() + _AT_ONCE or step.step is Step.ADD_ENTRIES:
        return ""
    if step.step is Step.FINISH:
        return ngettext(
            "The tournament will finish at once, after %(count)d round. Online, that can't be undone.",
            "The tournament will finish at once, after %(count)d rounds. Online, that can't be undone.",
            len(progress.rounds),
        ) % {"count": len(progress.rounds)}
    numbers = {"number": step.round_number, "total": progress.total_rounds, "entries": active_count(progress)}
    return _("Round %(number)d of %(total)d will start at once, for %(entries)s.") % numbers
