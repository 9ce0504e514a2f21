"""A club's first page, with a season's league table and evenings, and the pages that change a season."""

from copy import copy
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
from games.clubs.selectors.seasons import current_season, evenings_of
from games.clubs.services import clubs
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
        rules = SeasonForm(instance=current_season(self.club)).initial
        fresh = {"name": "", "starts_on": timezone.localdate(timezone=self.club.zone), "ends_on": None}
        return SeasonForm(data, initial={**rules, **fresh})

    def act(self, data: dict[str, Any]) -> str:
        self.kwargs["season_id"] = clubs.create_season(club_id=self.club.pk, by=self.user, settings=data).pk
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
