"""The page that the link opens."""

from django import forms
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.pages.forms import RegisterForm, form_page
from accounts.pages.layout import page, render_page
from whist_service.first_organiser import services
from whist_service.kernel.addresses import address_of
from whist_service.kernel.errors import Code, Refusal


class _Form(RegisterForm):
    email = None  # type: ignore[assignment]
    # A laptop sends no mail, so a mistyped password could not be reset.
    again = forms.CharField(
        label=gettext_lazy("The password again"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError(_("The two passwords differ."))


@page
def make_first_organiser(request: HttpRequest) -> HttpResponse:
    response = _respond(request, request.GET.get("code", ""))
    # Keeps the code out of Referer. `no-referrer` would also blank Origin, which the CSRF check needs.
    response["Referrer-Policy"] = "strict-origin"
    return response


def _respond(request: HttpRequest, code: str) -> HttpResponse:
    def submit(username: str, password: str, again: None) -> HttpResponse:
        user = services.create(code=code, username=username, password=password, address=address_of(request.META))
        auth.login(request, user)
        return redirect("admin:index")

    title = _("Make the first organiser")
    try:
        services.require_valid(code)
    except Refusal as refusal:
        if refusal.code is not Code.CONFLICT:
            return render_page(request, "notice", title, status=refusal.code.status, text=refusal.detail)
        messages.info(request, refusal.detail)
        return redirect("admin:index")
    text = _("Choose the username and password that you will log in with. You can add other organisers later.")
    return form_page(request, _Form, submit, title, text=text, button=_("Make my account"))
