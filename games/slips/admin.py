"""The organiser's pages: confirm results from the tables, turn phones off or on, and replace the codes."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from games.slips import services
from games.tournaments.admin.pages import Dialog, Page
from whist_service.kernel.errors import Refusal


class Confirm(Page):
    def post(self, request: HttpRequest) -> HttpResponse:
        shown = set(request.POST.get("shown", "").split())
        try:
            count = services.confirm_as_organiser(**self.service_args, shown=shown)
        except Refusal as refusal:
            messages.warning(request, refusal.detail)
            return redirect(self.url("run"))
        if count:
            saved = ngettext("Confirmed: %(count)d table.", "Confirmed: %(count)d tables.", count)
            messages.success(request, saved % {"count": count})
        if count < len(shown):
            messages.warning(request, _("A result that had been changed or settled meanwhile was left as it is."))
        back = request.POST.get("back", "")
        is_open = self.tournament.rounds.filter(matches__isnull=False, matches__result=None).exists()
        stays = is_open and back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
        return redirect(back if stays else self.url("run"))


class Switch(Page):
    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            services.set_enabled(**self.service_args, enabled=request.POST.get("phones") == "on")
        except Refusal as refusal:
            messages.warning(request, refusal.detail)
        return redirect(self.url("run"))


class ReplaceCodes(Dialog):
    question = gettext_lazy("Replace the codes on the table cards?")
    explanation = gettext_lazy(
        "Do this if a code has reached someone who should not have it. "
        "The codes that you have printed stop working at once, so print the table cards again."
    )
    button = gettext_lazy("Replace the codes")
    success_message = gettext_lazy("The codes are replaced. Print the table cards again.")
    is_destructive = True

    def get_fields(self) -> dict[str, forms.Field]:
        return {}

    def act(self, data: dict[str, Any]) -> None:
        services.replace_codes(**self.service_args)
