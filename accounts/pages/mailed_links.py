"""The pages that ask for a mailed link, and those that it opens. A link that fails always offers the way on."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts import codes, emails, passwords
from accounts.pages.forms import ForgotPasswordForm, ResetPasswordForm, form_page
from accounts.pages.layout import page, render_page
from accounts.pages.onward import asking_app, page_to_return_to
from whist_service.kernel.addresses import address_of
from whist_service.kernel.errors import Refusal

_NEXT_AFTER_RESET = "next_after_reset"


@page
def forgot_password(request: HttpRequest) -> HttpResponse:
    def submit(email: str) -> HttpResponse:
        passwords.request_reset(email=email, address=address_of(request.META))
        request.session.pop(_NEXT_AFTER_RESET, None)
        if wanted := page_to_return_to(request):  # For when the mailed link opens in this same browser.
            request.session[_NEXT_AFTER_RESET] = wanted
        return render_page(
            request,
            "reset_sent",
            _("Look in your mail"),
            text=_("If an account has that address, a link is on its way there. It works for an hour."),
            app=app,
            wanted=wanted,
            mail_is_printed=settings.EMAIL_BACKEND == "django.core.mail.backends.console.EmailBackend",
        )

    app = asking_app(request)
    return form_page(
        request,
        ForgotPasswordForm,
        submit,
        _("Forgotten your password?"),
        template="forgot_password",
        text=_("We will mail you your username, and a link for choosing a new password."),
        button=_("Send the link"),
        app=app,
    )


@page
def reset_password(request: HttpRequest) -> HttpResponse:
    def submit(new_password: str) -> HttpResponse:
        try:
            passwords.reset(code=code, new_password=new_password)
        except Refusal as refusal:
            if refusal.field == "code":
                return _dead_link(request, "dead_reset_link")
            raise
        if wanted := request.session.pop(_NEXT_AFTER_RESET, None):
            messages.success(request, _("Your password is changed."))
            return redirect(reverse("accounts:login", query={"next": wanted}))
        return render_page(request, "reset_done", _("Your password is changed"), username=user.username)

    try:
        user = codes.user_to_reset(code := request.GET.get("code", ""))
    except Refusal:
        return _dead_link(request, "dead_reset_link")
    text = _("For %(username)s. Every device and app will be signed out.") % {"username": user.username}
    return form_page(request, ResetPasswordForm, submit, _("Choose a new password"), text=text, button=_("Save"))


@page
def verify_email(request: HttpRequest) -> HttpResponse:
    """Confirms an email address. It needs a button press, because mail scanners open every link."""

    def submit() -> HttpResponse:
        emails.verify(code=code)
        return _confirmed(request)

    try:
        user = codes.user_to_verify(code := request.GET.get("code", ""))
    except Refusal:
        return _dead_link(request, "dead_confirmation_link")
    if user.email_verified:
        return _confirmed(request)
    text = _("Is %(email)s the address of your account, %(username)s?") % {
        "email": user.email,
        "username": user.username,
    }
    return form_page(request, forms.Form, submit, _("Confirm your email address"), text=text, button=_("Confirm"))


def _confirmed(request: HttpRequest) -> HttpResponse:
    return render_page(request, "notice", _("Thank you"), text=_("Your address is confirmed. You may close this page."))


def _dead_link(request: HttpRequest, template: str) -> HttpResponse:
    wanted = request.session.get(_NEXT_AFTER_RESET)
    return render_page(request, template, _("This link doesn't work"), status=400, wanted=wanted)
