"""The pages for logging in, registering and logging out."""

from django.contrib import auth
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import backends, services
from accounts.authentication import Suspended
from accounts.models import User
from accounts.pages.forms import LogInForm, RegisterForm, form_page
from accounts.pages.layout import page
from accounts.pages.onward import asking_app, next_path
from accounts.pages.refusals import suspended_page
from whist_service.kernel.addresses import address_of


@page
def log_in(request: HttpRequest) -> HttpResponse:
    def submit(**given: str) -> HttpResponse:
        try:
            user = backends.check_credentials(**given, address=address_of(request.META))
        except Suspended:
            return suspended_page(request)
        return _log_in_and_redirect(request, user)

    title = _("Log in")
    return form_page(request, LogInForm, submit, title, template="login", button=title, app=asking_app(request))


@page
def register(request: HttpRequest) -> HttpResponse:
    def submit(**given: str) -> HttpResponse:
        return _log_in_and_redirect(request, services.register(guest=None, **given, address=address_of(request.META)))

    title, button = _("Make an account"), _("Make my account")
    return form_page(request, RegisterForm, submit, title, template="register", button=button, app=asking_app(request))


@require_POST
@page
def log_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect(reverse("accounts:login", query={"next": next_path(request)}))


def _log_in_and_redirect(request: HttpRequest, user: User) -> HttpResponse:
    auth.login(request, user)
    return HttpResponseRedirect(next_path(request))
