"""A club's first page, with a season's league table and evenings, and the pages that change a season."""

from copy import copy
from datetime import timedelta
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from games.clubs import exports
from games.clubs.admin.pages import ClubDialog, ClubPage
from games.clubs.models import Season
from games.clubs.public import season_context
from games.clubs.selectors.roster import Roster
from games.clubs.selectors.seasons import current_season, evenings_of, mixes_kinds
from games.clubs.services import clubs
from games.tournaments.models import TournamentStatus
from whist_service.kernel.hall_address import address_for_phones


class SeasonForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Season
        fields = ("name", "starts_on", "ends_on", "ranking", "best_of", "min_evenings", "ranks_guests")
        widgets = {name: forms.DateInput({"type": "date"}, "%Y-%m-%d") for name in ("starts_on", "ends_on")}


class Overview(ClubPage):
    def load(self) -> None:
        is_named = "season_id" in self.kwargs
        self.season = self.named(self.club.seasons.all(), "season_id") if is_named else current_season(self.club)

    def get(self, request: HttpRequest) -> HttpResponse:
        unseasoned = self.club.evenings.select_related("tournament")
        for season in self.club.seasons.all():
            unseasoned = unseasoned.exclude(pk__in=evenings_of(season).order_by().values("pk"))
        site = address_for_phones(request) or request.build_absolute_uri("/").rstrip("/")
        return self.render(
            "clubs/admin/season",
            **season_context(self.reader, self.season),
            unseasoned=unseasoned,
            mixes_kinds=self.season and mixes_kinds(self.season),
            lookalikes=Roster(self.club).lookalikes(),
            has_members=self.club.members.exists(),
            public_link=site + reverse("clubs:club", args=[self.club.pk]),
        )


class _OfASeason(ClubPage):
    def load(self) -> None:
        self.season = self.named(self.club.seasons.all(), "season_id")


class Print(_OfASeason):
    def get(self, request: HttpRequest) -> HttpResponse:
        return render(request, "clubs/admin/print.html", season_context(self.reader, self.season))


class Export(_OfASeason):
    def get(self, request: HttpRequest) -> HttpResponse:
        return exports.league_table_file(self.reader, self.season, self.kwargs["kind"])


class NewSeason(ClubDialog):
    def get_texts(self) -> dict[str, Any]:
        lines = [_("A season has the club's evenings between its first and its last day. Earlier seasons are kept.")]
        return {"heading": _("New season"), "lines": lines, "button": _("Create the season")}

    def get_form(self, data: QueryDict | None = None) -> forms.BaseForm:
        current, first_day = current_season(self.club), timezone.localdate(timezone=self.club.zone)
        if self.club.evenings.filter(day=first_day, tournament__status=TournamentStatus.FINISHED).exists():
            first_day += timedelta(days=1)
        fresh = {"name": "", "starts_on": first_day, "ends_on": None}
        form = SeasonForm(data, initial={**SeasonForm(instance=current).initial, **fresh})
        if current and not current.ends_on:
            choices = [
                (current.pk, _("It ends the day before this one starts")),
                ("-", _("It goes on beside this one")),
            ]
            label = _("What happens to “%(season)s”?") % {"season": current.name}
            form.fields["follows"] = forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect)
            form.order_fields(["name", "starts_on", "ends_on", "follows"])
        return form

    def act(self, data: dict[str, Any]) -> str:
        follows = data.pop("follows", "").strip("-")
        made = clubs.create_season(club_id=self.club.pk, by=self.user, settings=data, follows=follows)
        self.kwargs["season_id"] = made.pk
        return _("The season is saved.")

    def back_url(self) -> str:
        return self.url("table", self.kwargs["season_id"]) if "season_id" in self.kwargs else super().back_url()


class ChangeSeason(_OfASeason, NewSeason):
    def get_texts(self) -> dict[str, Any]:
        links = {_("Delete the season"): self.url("delete-season", self.season.pk)}
        return {"heading": _("Rules of the season"), "button": _("Save"), "links": links}

    def get_form(self, data: QueryDict | None = None) -> forms.BaseForm:
        return SeasonForm(data, instance=copy(self.season))

    def act(self, data: dict[str, Any]) -> str:
        clubs.change_season(season_id=self.season.pk, by=self.user, settings=data)
        return _("The season is saved.")


class DeleteSeason(_OfASeason, ClubDialog):
    is_destructive = True

    def get_texts(self) -> dict[str, Any]:
        lines = [_("Its evenings and their results stay, and another season can count them.")]
        return {"heading": self.season.name, "lines": lines, "button": _("Delete the season")}

    def act(self, data: dict[str, Any]) -> str:
        clubs.delete_season(season_id=self.season.pk, by=self.user)
        return _("The season is deleted.")
