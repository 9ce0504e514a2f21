"""The pages that grant the Organiser role, and that share one tournament with other organisers."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.mixins import UserPassesTestMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views import View

from accounts.models import MAX_USERNAME_LENGTH, User
from accounts.services import register
from games.tournaments.admin import role
from games.tournaments.admin.forms import show_errors_on
from games.tournaments.admin.pages import Dialog, current_user, render_admin
from games.tournaments.selectors.access import MAY_RUN
from games.tournaments.services import setup
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.languages import alphabetical


def _account(username: str) -> User | None:
    return User.objects.filter(username=User.normalize_username(username)).first()


def _by_name(users: Iterable[User]) -> list[User]:
    return sorted(users, key=lambda user: alphabetical(str(user)))


def organiser_named(username: str) -> User:
    if (user := _account(username)) is None or not (user.is_staff and user.has_perm(MAY_RUN)):
        raise Refusal(Code.INVALID, _("No organiser has this username."), "username")
    return user


class OrganiserForm(forms.Form):
    username = forms.CharField(
        label=gettext_lazy("Username"), max_length=MAX_USERNAME_LENGTH, widget=forms.TextInput({"autocomplete": "off"})
    )
    password = forms.CharField(
        label=gettext_lazy("Password"),
        required=False,
        strip=False,
        help_text=gettext_lazy("Only for someone who has no account yet. One is then made."),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class Organisers(UserPassesTestMixin, View):
    def test_func(self) -> bool:
        return current_user(self.request).is_superuser

    def get(self, request: HttpRequest) -> HttpResponse:
        return self._render(OrganiserForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = OrganiserForm(request.POST)
        if form.is_valid():
            with show_errors_on(form), transaction.atomic():
                data = form.cleaned_data
                done = self._revoke(data["username"]) if "revoke" in request.POST else self._grant(**data)
                messages.success(request, done)
                return redirect(request.path)
        return self._render(form)

    def _grant(self, username: str, password: str) -> str:
        user = _account(username)
        if user is None and not password:
            raise Refusal(Code.INVALID, _("No account has this username. Give a password to make one."), "username")
        # Otherwise a stranger who had taken the name would get the role.
        if user and password and not user.check_password(password):
            raise Refusal(Code.CONFLICT, _("This username is taken. If it is theirs, give no password."), "username")
        user = user or register(guest=None, username=username, password=password, email=None)
        role.grant(user)
        return _("%(name)s is an organiser, and can sign in here.") % {"name": user}

    def _revoke(self, username: str) -> str:
        if user := _account(username):
            role.revoke(user)
        return _("%(name)s is no longer an organiser.") % {"name": username}

    def _render(self, form: OrganiserForm) -> HttpResponse:
        return render_admin(
            self.request, "organisers", title=_("Organisers"), form=form, people=_by_name(role.organisers())
        )


class Share(Dialog):
    tab = "settings"
    button = gettext_lazy("Save")
    success_message = gettext_lazy("The organisers are saved.")
    question = gettext_lazy("Who runs this tournament?")
    explanation = gettext_lazy("Each of them can do all that you can. Two can enter scores at the same time.")

    def get_fields(self) -> dict[str, forms.Field]:
        others = _by_name(self.tournament.organisers.exclude(pk=self.user.pk))
        fields: dict[str, forms.Field] = {
            f"keep-{user.pk}": forms.BooleanField(label=str(user), required=False, initial=True) for user in others
        }
        help_text = _("Their username. They must have the Organiser role.")
        return fields | {"username": forms.CharField(label=_("Add an organiser"), required=False, help_text=help_text)}

    def act(self, data: dict[str, Any]) -> None:
        for user in self.tournament.organisers.all():
            if data.get(f"keep-{user.pk}") is False:
                setup.set_organiser(**self.service_args, user=user, organises=False)
        if data["username"]:
            setup.set_organiser(**self.service_args, user=organiser_named(data["username"]), organises=True)
