"""Who may organise at all, and who helps with one tournament."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views import View

from accounts.models import MAX_USERNAME_LENGTH, User
from accounts.services import register
from games.tournaments.admin import role
from games.tournaments.admin.dialogs import Dialog, refusals_on
from games.tournaments.admin.pages import in_admin, signed_in
from games.tournaments.selectors.finding import MAY_RUN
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


class Organisers(View):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not signed_in(request).is_superuser:
            raise PermissionDenied
        return super().dispatch(request)

    def get(self, request: HttpRequest) -> HttpResponse:
        return self._show(OrganiserForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = OrganiserForm(request.POST)
        if form.is_valid():
            with refusals_on(form), transaction.atomic():
                change = self._revoke if "revoke" in request.POST else self._grant
                messages.success(request, change(**form.cleaned_data))
                return redirect(request.path)
        return self._show(form)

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

    def _revoke(self, username: str, password: str) -> str:
        if user := _account(username):
            role.revoke(user)
        return f"{username} is no longer an organiser."

    def _show(self, form: OrganiserForm) -> HttpResponse:
        return in_admin(self.request, "organisers", {"title": "Organisers", "form": form, "people": role.organisers()})


class Share(Dialog):
    tab = "settings"
    button = "Save"
    done = "The organisers are saved."

    def question(self) -> str:
        return "Who runs this tournament?"

    def consequences(self) -> list[str]:
        return ["Each of them can do all that you can. Two can enter scores at the same time."]

    def fields(self) -> dict[str, forms.Field]:
        others = self.tournament.organisers.exclude(pk=self.user.pk)
        fields: dict[str, forms.Field] = {
            f"keep-{user.pk}": forms.BooleanField(label=str(user), required=False, initial=True) for user in others
        }
        help_text = "Their username. They must have the Organiser role."
        return fields | {"username": forms.CharField(label="Add an organiser", required=False, help_text=help_text)}

    def act(self, answers: dict[str, Any]) -> None:
        for user in self.tournament.organisers.all():
            if answers.get(f"keep-{user.pk}") is False:
                setup.set_organiser(**self.acting, user=user, organises=False)
        if answers["username"]:
            helper = _account(answers["username"])
            if not (helper and helper.is_staff and helper.has_perm(MAY_RUN)):
                raise Refusal(Code.INVALID, "No organiser has this username.", "username")
            setup.set_organiser(**self.acting, user=helper, organises=True)
