"""The pages that grant the Organiser role, and that share one tournament with other organisers."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.mixins import UserPassesTestMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views import View

from accounts.models import MAX_USERNAME_LENGTH, User
from accounts.services import register
from games.tournaments.admin import role
from games.tournaments.admin.forms import show_errors_on
from games.tournaments.admin.pages import Dialog, current_user, render_admin
from games.tournaments.selectors.access import MAY_RUN
from games.tournaments.services import setup
from whist_service.kernel.errors import Code, Refusal


def _account(username: str) -> User | None:
    return User.objects.filter(username=User.normalize_username(username)).first()


class OrganiserForm(forms.Form):
    username = forms.CharField(max_length=MAX_USERNAME_LENGTH, widget=forms.TextInput({"autocomplete": "off"}))
    password = forms.CharField(
        required=False,
        strip=False,
        help_text="Only for someone who has no account yet. One is then made.",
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
            raise Refusal(Code.INVALID, "No account has this username. Give a password to make one.", "username")
        # Otherwise a stranger who had taken the name would get the role.
        if user and password and not user.check_password(password):
            raise Refusal(Code.CONFLICT, "This username is taken. If it is theirs, give no password.", "username")
        user = user or register(guest=None, username=username, password=password, email=None)
        role.grant(user)
        return f"{user} is an organiser, and can sign in here."

    def _revoke(self, username: str) -> str:
        if user := _account(username):
            role.revoke(user)
        return f"{username} is no longer an organiser."

    def _render(self, form: OrganiserForm) -> HttpResponse:
        return render_admin(self.request, "organisers", title="Organisers", form=form, people=role.organisers())


class Share(Dialog):
    tab = "settings"
    button = "Save"
    success_message = "The organisers are saved."
    question = "Who runs this tournament?"
    explanation = "Each of them can do all that you can. Two can enter scores at the same time."

    def get_fields(self) -> dict[str, forms.Field]:
        others = self.tournament.organisers.exclude(pk=self.user.pk)
        fields: dict[str, forms.Field] = {
            f"keep-{user.pk}": forms.BooleanField(label=str(user), required=False, initial=True) for user in others
        }
        help_text = "Their username. They must have the Organiser role."
        return fields | {"username": forms.CharField(label="Add an organiser", required=False, help_text=help_text)}

    def act(self, data: dict[str, Any]) -> None:
        for user in self.tournament.organisers.all():
            if data.get(f"keep-{user.pk}") is False:
                setup.set_organiser(**self.service_args, user=user, organises=False)
        if data["username"]:
            organiser = _account(data["username"])
            if not (organiser and organiser.is_staff and organiser.has_perm(MAY_RUN)):
                raise Refusal(Code.INVALID, "No organiser has this username.", "username")
            setup.set_organiser(**self.service_args, user=organiser, organises=True)
