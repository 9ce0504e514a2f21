"""The forms of the account pages. They only collect text: the services validate it, as they do for the API."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from accounts.api.inputs import MAX_PASSWORD_LENGTH
from accounts.fields import MAX_EMAIL_LENGTH
from accounts.models import MAX_NAME_LENGTH, MAX_USERNAME_LENGTH
from accounts.pages.layout import render_page
from accounts.pages.refusals import error_text
from whist_service.kernel.errors import Refusal

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


def _username(help_text: "StrOrPromise" = "") -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "username", "autocapitalize": "none", "autofocus": True})
    return forms.CharField(label=_("Username"), max_length=MAX_USERNAME_LENGTH, widget=widget, help_text=help_text)


def _password(label: "StrOrPromise", *, new: bool = False) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password" if new else "current-password"})
    help_text = _("At least 8 characters.") if new else ""
    return forms.CharField(label=label, max_length=MAX_PASSWORD_LENGTH, strip=False, widget=widget, help_text=help_text)


def _email(*, required: bool) -> forms.CharField:
    widget = forms.EmailInput({"autocomplete": "email"})
    help_text = "" if required else _("Optional. Without one, a forgotten password can't be reset.")
    return forms.CharField(
        label=_("Email"), max_length=MAX_EMAIL_LENGTH, required=required, widget=widget, help_text=help_text
    )


class LogInForm(forms.Form):
    username = _username()
    password = _password(_("Password"))


class RegisterForm(forms.Form):
    username = _username(_("Letters, digits and @ . + - _ only. Other players see it."))
    password = _password(_("Password"), new=True)
    email = _email(required=False)


class ForgotPasswordForm(forms.Form):
    email = _email(required=True)


class ResetPasswordForm(forms.Form):
    new_password = _password(_("New password"), new=True)


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=MAX_NAME_LENGTH, help_text=_("What other players see."))


class EmailForm(forms.Form):
    email = _email(required=False)
    password = _password(_("Your password"))


class PasswordForm(forms.Form):
    password = _password(_("Present password"))
    new_password = _password(_("New password"), new=True)


class ConfirmForm(forms.Form):
    password = _password(_("Your password"))


def form_page(
    request: HttpRequest,
    form_class: type[forms.Form],
    submit: Callable[..., HttpResponse],
    title: str,
    *,
    template: str = "form",
    initial: dict[str, str] | None = None,
    **context: Any,
) -> HttpResponse:
    """Shows a form, or calls `submit` with its fields. A `Refusal` is shown as an error beside its field."""
    form = form_class(request.POST if request.method == "POST" else None, initial=initial, label_suffix="")
    if form.is_valid():
        try:
            return submit(**form.cleaned_data)
        except Refusal as refusal:
            if refusal.retry_after:
                raise
            form.add_error(refusal.field if refusal.field in form.fields else None, error_text(refusal))
    return render_page(request, template, title, form=form, **context)
