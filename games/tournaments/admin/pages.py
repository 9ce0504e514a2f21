"""The base views of the organiser admin: `Page`, and `Dialog` for an action that needs confirming."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from django import forms
from django.contrib import admin, messages
from django.core import paginator
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views import View

from accounts.models import User
from games.tournaments.admin.confirming import confirming
from games.tournaments.admin.forms import reason_field, show_errors_on, submit_once
from games.tournaments.links import organiser_url
from games.tournaments.public import wording
from games.tournaments.selectors.access import MAY_RUN, organised_by
from games.tournaments.selectors.progress import Progress
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.languages import page_language

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

PAGE_SIZE = 100

_Row = TypeVar("_Row")


def current_user(request: HttpRequest) -> User:
    return cast(User, request.user)


def render_admin(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    return render(request, f"tournaments/admin/{template}.html", admin.site.each_context(request) | context)


class Page(View):
    """An admin page of one tournament. Organisers of other tournaments get a 404."""

    tab: ClassVar[str] = "run"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.user = current_user(request)
        if not self.user.has_perm(MAY_RUN):
            raise PermissionDenied
        if not kwargs["tournament_id"].isalnum():
            raise Http404
        self.tournament = get_object_or_404(organised_by(self.user), pk=kwargs["tournament_id"])
        self.progress = Progress(self.tournament)
        # The middleware ends this, since messages and error pages are written after the view returns.
        translation.activate(page_language(request, self.tournament.language))
        try:
            with timezone.override(self.tournament.zone):
                return super().dispatch(request)
        except Refusal as refusal:
            if refusal.code is not Code.NOT_FOUND:
                raise
            # Most often a link in an old tab, to a draw that has since been undone.
            messages.warning(request, refusal.detail)
            return redirect(self.url("run"))

    @property
    def service_args(self) -> dict[str, Any]:
        """The arguments that every service takes."""
        return {"tournament_id": self.tournament.pk, "by": self.user}

    def url(self, name: str, *args: object) -> str:
        return organiser_url(name, self.tournament.pk, *args)

    def render(self, template: str, **context: Any) -> HttpResponse:
        return render_admin(self.request, template, **self.header(), tabs=self._tabs(), **context)

    def header(self) -> dict[str, Any]:
        """The context that heads every page and print-out."""
        return {"title": self.tournament.name, "tournament": self.tournament, "state": wording.state(self.progress)}

    def paginate(self, rows: Sequence[_Row], size: int = PAGE_SIZE) -> "paginator.Page[_Row]":
        return paginator.Paginator(rows, size).get_page(self.request.GET.get("page"))

    def matches_search(self, *texts: object) -> bool:
        """Whether a row matches the search box, by part of a name or by a whole number."""
        query = self.request.GET.get("q", "").strip().casefold()
        return any(query in text.casefold() if isinstance(text, str) else query == str(text) for text in texts)

    def _tabs(self) -> list[tuple[str, str, bool]]:
        rounds = len(self.progress.rounds)
        tabs: list[tuple[str, str, tuple[int, ...]]] = [
            (pgettext("tab", "Run"), "run", ()),
            (_("Entrants"), "entrants", ()),
        ]
        if rounds and self.tournament.self_scored:
            tabs.append((_("Totals"), "totals", ()))
        elif rounds:
            tabs.append((_("Rounds"), "round", (rounds,)))
        tabs += [(_("Standings and prizes"), "standings", ()), (_("Log"), "log", ()), (_("Settings"), "settings", ())]
        return [(title, self.url(name, *args), name == self.tab) for title, name, args in tabs]


class Dialog(Page):
    """A page that asks a question and explains what will happen, then calls `service` with the form's data."""

    question: ClassVar["StrOrPromise"]
    explanation: ClassVar["StrOrPromise"] = ""
    service: ClassVar["staticmethod[..., object]"]
    button: ClassVar["StrOrPromise"]
    success_message: ClassVar["StrOrPromise"]
    is_destructive: ClassVar[bool] = False
    suggested_reasons: ClassVar[tuple["StrOrPromise", ...]] = ()

    def get_question(self) -> str:
        return str(self.question)

    def get_explanation(self) -> list[str]:
        return [str(self.explanation)] if self.explanation else []

    def get_fields(self) -> dict[str, forms.Field]:
        return {"reason": reason_field()}

    def asks_about_prizes(self) -> bool:
        """Whether a prize that `act` moves must be shown and confirmed first."""
        return False

    def get_warnings(self, data: dict[str, Any]) -> list[str]:
        """What the organiser must confirm about these answers. It is called under the lock, before `act`."""
        return []

    def act(self, data: dict[str, Any]) -> None:
        self.service(**self.service_args, **data)

    def back_url(self) -> str:
        return self.url(self.tab)

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.render_form(self._form())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = self._form(request.POST, request.FILES)
        if form.is_valid():
            with show_errors_on(form):
                return self.form_valid(form)
        return self.render_form(form)

    def form_valid(self, form: forms.Form) -> HttpResponse:
        def act() -> str:
            with confirming(self.request, self.tournament.pk, prizes=self.asks_about_prizes()) as consequences:
                consequences.warnings += self.get_warnings(form.cleaned_data)
                self.act(form.cleaned_data)
            return self.tournament.pk

        submit_once(self.request, act)
        messages.success(self.request, str(self.success_message))
        return redirect(self.back_url())

    def render_form(self, form: forms.Form) -> HttpResponse:
        return self.render("dialog", dialog=self, form=form)

    def _form(self, *sent: Any) -> forms.Form:
        form = forms.Form(*sent)
        form.fields.update(self.get_fields())
        return form
