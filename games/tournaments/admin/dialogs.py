"""A page that asks before it acts: what will happen, a form with a reason, and one button."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.tournaments.admin.once import once
from games.tournaments.admin.pages import Page
from games.tournaments.models.audit import MAX_REASON_LENGTH
from whist_service.kernel.errors import refusal_for


def reason_field(label: str = "Why?", *, required: bool = True) -> forms.CharField:
    return forms.CharField(
        label=label,
        required=required,
        max_length=MAX_REASON_LENGTH,
        help_text="This goes into the log, with your name.",
        widget=forms.TextInput({"list": "usual-reasons", "autocomplete": "off"}),
    )


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """A refusal, or a database that is away, is shown on the form with all that was typed."""
    try:
        yield
    except Exception as error:
        if (refusal := refusal_for(error)) is None:
            raise
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.detail)


class Dialog(Page):
    button: ClassVar[str]
    done: ClassVar[str]
    is_harmful: ClassVar[bool] = False
    usual_reasons: ClassVar[tuple[str, ...]] = ()
    template: ClassVar[str] = "dialog"

    def question(self) -> str:
        raise NotImplementedError

    def consequences(self) -> list[str]:
        return []

    def fields(self) -> dict[str, forms.Field]:
        return {"reason": reason_field()}

    def act(self, answers: dict[str, Any]) -> None:
        raise NotImplementedError

    def way_back(self) -> str:
        return self.url(self.tab)

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.ask(self._form())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = self._form(request.POST, request.FILES)
        if form.is_valid():
            with refusals_on(form):
                return self.answered(form)
        return self.ask(form)

    def answered(self, form: forms.Form) -> HttpResponse:
        def act() -> str:
            self.act(form.cleaned_data)
            return self.tournament.pk

        once(self.request, act)
        messages.success(self.request, self.done)
        return redirect(self.way_back())

    def ask(self, form: forms.Form) -> HttpResponse:
        return self.show(self.template, dialog=self, form=form)

    def _form(self, *sent: Any) -> forms.Form:
        form = forms.Form(*sent)
        form.fields.update(self.fields())
        return form
