"""The pages that make a new evening, add an earlier tournament to the club, and change an evening's part in it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils import formats
from django.utils.html import format_html
from django.utils.translation import gettext as _

from games.clubs.admin.pages import ClubDialog, ClubPage
from games.clubs.models import Evening
from games.clubs.services import evenings
from games.tournaments.admin.forms import show_errors_on, submit_once
from games.tournaments.admin.setup import GAMES, settings_like
from games.tournaments.admin.setup_form import SetupForm
from games.tournaments.links import organiser_url
from games.tournaments.models import TournamentStatus
from games.tournaments.selectors.access import organised_by

_MAX_OFFERED = 200


class NewEvening(ClubPage):
    """The form of a new tournament, filled in as for the club's latest evening."""

    def get(self, request: HttpRequest) -> HttpResponse:
        club, latest = self.club, self.club.evenings.filter(counts=True).order_by("tournament__created_at").last()
        settings = settings_like(latest.tournament if latest else None)
        own = {"time_zone": club.time_zone, "language": club.language} | ({} if club.shows_names else {"listed": False})
        first = {} if latest else {"name": club.name}
        if unplayed := club.evenings.filter(tournament__status=TournamentStatus.REGISTRATION).first():
            text = _('<a href="{url}">{name}</a> is set up already, and has not begun. Do you need another?')
            url, name = organiser_url("run", unplayed.tournament_id), unplayed.tournament.name
            messages.warning(request, format_html(text, url=url, name=name))
        return self._render(SetupForm(initial=settings | own | first))

    def post(self, request: HttpRequest) -> HttpResponse:
        def create() -> str:
            return evenings.create_evening(club_id=self.club.pk, by=self.user, settings=form.settings).tournament_id

        form = SetupForm(request.POST)
        if form.is_valid():
            with show_errors_on(form):
                made = Evening.objects.get(tournament=submit_once(request, create))
                return redirect(self.url("attendance", made.pk))
        return self._render(form)

    def _render(self, form: SetupForm) -> HttpResponse:
        title = _("New evening in %(club)s") % {"club": self.club.name}
        return self.render("tournaments/admin/setup", title=title, form=form, games=GAMES)


class AddTournament(ClubDialog):
    def get_texts(self) -> dict[str, Any]:
        lines = [_("It becomes one of the club's evenings. Its players are matched with the members by name.")]
        return {"heading": _("Add an earlier tournament"), "lines": lines, "button": _("Add")}

    def get_form(self, data: QueryDict | None = None) -> forms.BaseForm:
        free = organised_by(self.user).filter(evening=None)[:_MAX_OFFERED]
        choices = [("", ""), *((each.pk, f"{each.name}, {formats.date_format(each.day)}") for each in free)]
        form = forms.Form(data)
        form.fields["tournament_id"] = forms.ChoiceField(label=_("Tournament"), choices=choices)
        return form

    def act(self, data: dict[str, Any]) -> str:
        evenings.add_evening(club_id=self.club.pk, by=self.user, **data)
        return _("The evening is added.")


class OfAnEvening(ClubDialog):
    def load(self) -> None:
        self.evening = self.named(self.club.evenings.select_related("tournament"), "evening_id")
        self.tournament = self.evening.tournament

    def heading(self) -> str:
        return f"{self.tournament.name}, {formats.date_format(self.evening.day)}"


class ChangeEvening(OfAnEvening):
    def get_texts(self) -> dict[str, Any]:
        links = {_("Take it out of the club"): self.url("remove-evening", self.evening.pk)}
        if evenings.may_delete(self.tournament):
            links = {_("Delete the evening"): self.url("delete-evening", self.evening.pk)} | links
        return {"heading": self.heading(), "button": _("Save"), "links": links}

    def get_form(self, data: QueryDict | None = None) -> forms.BaseForm:
        form = forms.Form(data, initial={"counts": self.evening.counts})
        form.fields["counts"] = forms.BooleanField(label=_("Counts in the league table"), required=False)
        return form

    def act(self, data: dict[str, Any]) -> str:
        evenings.change_evening(evening_id=self.evening.pk, by=self.user, **data)
        return _("The evening is saved.")


class RemoveEvening(OfAnEvening):
    is_destructive = True

    def get_texts(self) -> dict[str, Any]:
        lines = [_("The tournament and its scores stay, and you can add it again.")]
        return {"heading": self.heading(), "lines": lines, "button": _("Take it out of the club")}

    def act(self, data: dict[str, Any]) -> str:
        evenings.remove_evening(evening_id=self.evening.pk, by=self.user)
        return _("The evening is taken out.")


class DeleteEvening(OfAnEvening):
    is_destructive = True

    def get_texts(self) -> dict[str, Any]:
        lines = [_("Its entrants and any scores go for good.")]
        return {"heading": self.heading(), "lines": lines, "button": _("Delete the evening")}

    def act(self, data: dict[str, Any]) -> str:
        evenings.delete_evening(evening_id=self.evening.pk, by=self.user)
        return _("The evening is deleted.")
