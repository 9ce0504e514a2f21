"""The pages that need no login: logging in, registering, resetting a password and confirming an address."""

from django import forms
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import backends, codes, emails, passwords, services
from accounts.models import User
from accounts.pages.forms import ForgotPasswordForm, LogInForm, RegisterForm, ResetPasswordForm, form_page
from accounts.pages.layout import page, render_page
from whist_service.kernel.addresses import address_of

_NEXT_AFTER_RESET = "next_after_reset"


@page
def log_in(request: HttpRequest) -> HttpResponse:
    def submit(**given: str) -> HttpResponse:
        return _log_in_and_redirect(request, backends.check_credentials(**given, address=address_of(request.META)))

    return form_page(request, LogInForm, submit, _("Log in"), template="login", button=_("Log in"))


@page
def register(request: HttpRequest) -> HttpResponse:
    def submit(**given: str) -> HttpResponse:
        return _log_in_and_redirect(request, services.register(guest=None, **given, address=address_of(request.META)))

    return form_page(
        request, RegisterForm, submit, _("Make an account"), template="register", button=_("Make my account")
    )


@require_POST
@page
def log_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect(reverse("accounts:login", query={"next": _next(request)}))


@page
def forgot_password(request: HttpRequest) -> HttpResponse:
    def submit(email: str) -> HttpResponse:
        passwords.request_reset(email=email, address=address_of(request.META))
        if "next" in request.GET:  # For when the mailed link opens in this same browser.
            request.session[_NEXT_AFTER_RESET] = _next(request)
        text = _("If an account has that address, a link is on its way there. It works for an hour.")
        return render_page(request, "reset_sent", _("Look in your mail"), text=text)

    text = _("We will mail you your username, and a link for choosing a new password.")
    return form_page(
        request, ForgotPasswordForm, submit, _("Forgotten your password?"), text=text, button=_("Send the link")
    )


@page
def reset_password(request: HttpRequest) -> HttpResponse:
    def submit(new_password: str) -> HttpResponse:
        passwords.reset(code=code, new_password=new_password)
        messages.success(request, _("Your password is changed."))
        wanted = request.session.pop(_NEXT_AFTER_RESET, None)
        return redirect(reverse("accounts:login", query={"next": wanted} if wanted else None))

    user = codes.user_to_reset(code := request.GET.get("code", ""))
    text = _("For %(username)s. Every device and app will be signed out.") % {"username": user.username}
    return form_page(request, ResetPasswordForm, submit, _("Choose a new password"), text=text, button=_("Save"))


@page
def verify_email(request: HttpRequest) -> HttpResponse:
    """Confirms an email address. It needs a button press, because mail scanners open every link."""

    def submit() -> HttpResponse:
        emails.verify(code=code)
        return render_page(
            request, "notice", _("Thank you"), text=_("Your address is confirmed. You may close this page.")
        )

    user = codes.user_to_verify(code := request.GET.get("code", ""))
    text = _("Is %(email)s the address of your account, %(username)s?") % {
        "email": user.email,
        "username": user.username,
    }
    return form_page(request, forms.Form, submit, _("Confirm your email address"), text=text, button=_("Confirm"))


def _log_in_and_redirect(request: HttpRequest, user: User) -> HttpResponse:
    auth.login(request, user)
    return HttpResponseRedirect(_next(request))


def _next(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_ours else reverse("accounts:account")
