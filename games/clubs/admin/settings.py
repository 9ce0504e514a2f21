"""The pages that create a club, change its settings and organisers, download it and delete it."""

from copy import copy
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.mixins import PermissionRequiredMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views import View

from accounts.models import User
from games.clubs import exports
from games.clubs.admin.pages import ClubDialog, ClubPage, club_url
from games.clubs.models import Club
from games.clubs.services import clubs
from games.tournaments.admin.forms import show_errors_on
from games.tournaments.admin.organisers import organiser_named
from games.tournaments.admin.pages import current_user
from games.tournaments.admin.setup_form import zone_choices
from games.tournaments.selectors.access import MAY_CREATE
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.languages import language_choices


class ClubForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(label=gettext_lazy("Time zone"), required=False, choices=zone_choices)
    language = forms.ChoiceField(
        label=gettext_lazy("Language"),
        required=False,
        choices=lambda: [*language_choices(), ("", _("Each reader's own"))],
        help_text=gettext_lazy("For the club's pages and its evenings."),
    )

    class Meta:
        model = Club
        fields = ("name", "time_zone", "language", "shows_names")


class Create(PermissionRequiredMixin, View):
    permission_required = MAY_CREATE

    def get(self, request: HttpRequest) -> HttpResponse:
        return self._render(ClubForm(initial={"language": translation.get_language()}))

    def post(self, request: HttpRequest) -> HttpResponse:
        form, user = ClubForm(request.POST), current_user(request)
        if form.is_valid():
            with show_errors_on(form), transaction.atomic():
                # With the organiser's row locked, the second of two clicks finds the club that the first one made.
                own = User.objects.select_for_update().get(pk=user.pk).organised_clubs
                club = own.filter(name=" ".join(form.cleaned_data["name"].split())).first()
                club = club or clubs.create_club(by=user, settings=form.cleaned_data)
                return redirect(club_url("members", club.pk))
        return self._render(form)

    def _render(self, form: ClubForm) -> HttpResponse:
        lines = [_("A club keeps its list of members from week to week, and adds its evenings up in a league table.")]
        context = {"title": _("New club"), "lines": lines, "button": _("Create the club"), "form": form, "is_new": True}
        return render(self.request, "clubs/admin/dialog.html", admin.site.each_context(self.request) | context)


class Settings(ClubDialog):
    tab = "settings"

    def get_texts(self) -> dict[str, Any]:
        links = {
            _("Who runs it"): self.url("organisers"),
            _("Download the club's data"): self.url("download"),
            _("Delete the club"): self.url("delete"),
        }
        return {"heading": _("Settings"), "button": _("Save"), "links": links}

    def get_form(self, data: QueryDict | None = None) -> forms.BaseForm:
        return ClubForm(data, instance=copy(self.club))

    def act(self, data: dict[str, Any]) -> str:
        club = clubs.change_club(club_id=self.club.pk, by=self.user, settings=data)
        with translation.override(club.language or translation.get_language()):
            return _("The settings are saved.")

    def back_url(self) -> str:
        return self.url("season")


class Organisers(ClubDialog):
    tab = "settings"

    def get_texts(self) -> dict[str, Any]:
        lines = [_("Each of them can do all that you can, in the club and in all its evenings.")]
        return {"heading": _("Who runs this club?"), "lines": lines, "button": _("Save")}

    def get_form(self, data: QueryDict | None = None) -> forms.BaseForm:
        form = forms.Form(data)
        for user in self.club.organisers.exclude(pk=self.user.pk):
            form.fields[f"remove-{user.pk}"] = forms.BooleanField(
                label=_("Remove %(name)s") % {"name": user}, required=False
            )
        help_text = _("Their username. They must have the Organiser role.")
        form.fields["username"] = forms.CharField(label=_("Add an organiser"), required=False, help_text=help_text)
        return form

    @transaction.atomic
    def act(self, data: dict[str, Any]) -> str:
        if data["username"]:
            added = organiser_named(data["username"])
            clubs.set_organiser(club_id=self.club.pk, by=self.user, user=added, organises=True)
        for user in self.club.organisers.all():
            if data.get(f"remove-{user.pk}"):
                clubs.set_organiser(club_id=self.club.pk, by=self.user, user=user, organises=False)
        return _("The organisers are saved.")


class Download(ClubPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        return exports.club_file(self.club)


class Delete(ClubDialog):
    tab, is_destructive = "settings", True

    def get_texts(self) -> dict[str, Any]:
        lines = [_("Its members, seasons and public page go for good. Its evenings stay, as tournaments of no club.")]
        return {"heading": _("Delete the club"), "lines": lines, "button": _("Delete the club")}

    def get_form(self, data: QueryDict | None = None) -> forms.BaseForm:
        form = forms.Form(data)
        form.fields["name"] = forms.CharField(label=_("To confirm, type the club's name"))
        return form

    def act(self, data: dict[str, Any]) -> str:
        if data["name"].casefold() != self.club.name.casefold():
            raise Refusal(Code.INVALID, _("That is not the club's name."), "name")
        clubs.delete_club(club_id=self.club.pk, by=self.user)
        self.is_deleted = True
        return _("The club is deleted.")

    def back_url(self) -> str:
        return reverse("admin:index") if hasattr(self, "is_deleted") else super().back_url()
