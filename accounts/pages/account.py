"""The pages of a logged-in player's account. An OAuth app can't do these things, so it links here."""

from collections.abc import Callable
from functools import wraps

import msgspec
from django.contrib import auth, messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from msgspec.structs import replace

from accounts import credentials, departures, devices, emails, passwords, services
from accounts.export import export
from accounts.models import Token, User
from accounts.pages.forms import ConfirmForm, EmailForm, NameForm, PasswordForm, form_page
from accounts.pages.layout import page, render_page
from whist_service.kernel.addresses import address_of
from whist_service.kernel.paging import Page

_DEVICES_PER_PAGE = 50


def login_required_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """Like `page`, but requires a login, and passes the user to the view as its second argument."""

    @wraps(view)
    def logged_in(request: HttpRequest, **path: str) -> HttpResponse:
        if not isinstance(user := auth.get_user(request), User):
            return redirect_to_login(request.path if request.method == "GET" else "")
        return view(request, user, **path)

    return page(logged_in)


@login_required_page
def overview(request: HttpRequest, user: User) -> HttpResponse:
    shown = devices.page_of(user.id, request.GET.get("cursor"), _DEVICES_PER_PAGE, with_keys=True)
    # The API names a device that has no label by its kind, in English.
    named = [replace(each, name=_(each.name)) if each.name in Token.Kind.labels else each for each in shown.items]
    return render_page(request, "account", _("Your account"), devices=Page(named, shown.next_cursor))


@login_required_page
def change_name(request: HttpRequest, user: User) -> HttpResponse:
    def submit(name: str) -> HttpResponse:
        services.update_profile(user=user, name=name)
        return _done(request, _("Your name is changed."))

    return form_page(request, NameForm, submit, _("Change your name"), initial={"name": user.name}, button=_("Save"))


@login_required_page
def change_email(request: HttpRequest, user: User) -> HttpResponse:
    def submit(email: str, password: str) -> HttpResponse:
        passwords.confirm(user=user, password=password, address=address_of(request.META))
        emails.set_email(user=user, email=email)
        return _done(request, _("Your email address is saved."))

    return form_page(
        request, EmailForm, submit, _("Change your email"), initial={"email": user.email}, button=_("Save")
    )


@require_POST
@login_required_page
def resend_verification(request: HttpRequest, user: User) -> HttpResponse:
    emails.send_verification(user=user)
    return _done(request, _("A new link is on its way."))


@login_required_page
def change_password(request: HttpRequest, user: User) -> HttpResponse:
    def submit(password: str, new_password: str) -> HttpResponse:
        passwords.confirm(user=user, password=password, address=address_of(request.META))
        passwords.change(user=user, new_password=new_password)
        auth.update_session_auth_hash(request, user)
        return _done(request, _("Your password is changed, and your other devices are signed out."))

    return form_page(request, PasswordForm, submit, _("Change your password"), button=_("Save"))


@require_POST
@login_required_page
def revoke(request: HttpRequest, user: User, token_id: str) -> HttpResponse:
    credentials.revoke_device(user_id=user.id, device_id=token_id, with_keys=True)
    return _done(request, _("It is signed out."))


@login_required_page
def download(request: HttpRequest, user: User) -> HttpResponse:
    content = msgspec.json.format(msgspec.json.encode(export(user)))
    headers = {"Content-Disposition": 'attachment; filename="whist-data.json"'}
    return HttpResponse(content, "application/json", headers=headers)


@login_required_page
def delete(request: HttpRequest, user: User) -> HttpResponse:
    def submit(password: str) -> HttpResponse:
        passwords.confirm(user=user, password=password, address=address_of(request.META))
        services.delete_account(user=user)
        auth.logout(request)
        return render_page(request, "notice", _("Your account is deleted"), text=_("Thank you for playing."))

    if obstacles := departures.obstacles(user):
        status = 409 if request.method == "POST" else 200
        title = _("Your account can't be deleted yet")
        return render_page(request, "obstacles", title, status=status, obstacles=obstacles)
    text = _("This can't be undone. The games that you played stay for the other players, without your name.")
    return form_page(
        request, ConfirmForm, submit, _("Delete your account?"), text=text, button=_("Delete it"), danger=True
    )


def _done(request: HttpRequest, text: str) -> HttpResponse:
    messages.success(request, text)
    return redirect("accounts:account")
