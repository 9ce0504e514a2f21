"""The base views of a club's admin: `ClubPage`, and `ClubDialog` for a page that is one form."""

from typing import Any, ClassVar, TypeVar

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views import View

from games.clubs.selectors.access import Reader, organised_by
from games.tournaments.admin.forms import show_errors_on
from games.tournaments.admin.pages import current_user
from games.tournaments.selectors.access import MAY_RUN
from whist_service.kernel.languages import page_language

_Row = TypeVar("_Row", bound=Model)


def club_url(name: str, club_id: str, *args: object) -> str:
    return reverse("admin:clubs_club_change" if name == "season" else f"admin:club-{name}", args=(club_id, *args))


class ClubPage(View):
    """An admin page of one club. Organisers of other clubs get a 404."""

    tab: ClassVar[str] = "season"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.user = current_user(request)
        if not self.user.has_perm(MAY_RUN):
            raise PermissionDenied
        if not kwargs["club_id"].isalnum():
            raise Http404
        self.club = get_object_or_404(organised_by(self.user), pk=kwargs["club_id"])
        self.reader = Reader(self.club, organises=True)
        translation.activate(page_language(request, self.club.language))
        try:
            self.load()
        except _Gone:
            # Most often an old tab, or the second of two clicks.
            messages.warning(request, _("That has been removed or merged."))
            return redirect(self.url(self.tab))
        return super().dispatch(request)

    def load(self) -> None:
        """Find whatever else the address names, with `named`."""

    def named(self, rows: QuerySet[_Row], parameter: str) -> _Row:
        if (row := rows.filter(pk=self.kwargs[parameter]).first()) is None:
            raise _Gone
        return row

    def url(self, name: str, *args: object) -> str:
        return club_url(name, self.club.pk, *args)

    def render(self, template: str, **context: Any) -> HttpResponse:
        titles = {"season": _("Season"), "members": _("Members"), "settings": _("Settings")}
        tabs = [(title, self.url(name), name == self.tab) for name, title in titles.items()]
        shared = {"title": self.club.name, "club": self.club, "club_tabs": tabs}
        return render(self.request, f"{template}.html", admin.site.each_context(self.request) | shared | context)


class ClubDialog(ClubPage):
    template: ClassVar[str] = "clubs/admin/dialog"
    is_destructive: ClassVar[bool] = False

    def get_texts(self) -> dict[str, Any]:
        """The page's `heading` and `button`, and perhaps `lines` of explanation and `links` to other pages."""
        raise NotImplementedError

    def get_form(self, data: QueryDict | None = None) -> forms.BaseForm:
        return forms.Form(data)

    def act(self, data: dict[str, Any]) -> str:
        """Call the service, and return the message that says that it is done."""
        raise NotImplementedError

    def back_url(self) -> str:
        return self.url(self.tab)

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.render_form(self.get_form())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = self.get_form(request.POST)
        if form.is_valid():
            with show_errors_on(form):
                return self.form_valid(form)
        return self.render_form(form)

    def form_valid(self, form: forms.BaseForm) -> HttpResponse:
        messages.success(self.request, self.act(form.cleaned_data))
        return redirect(self.back_url())

    def render_form(self, form: forms.BaseForm) -> HttpResponse:
        return self.render(self.template, form=form, dialog=self, **self.get_texts())


class _Gone(Exception):
    pass
