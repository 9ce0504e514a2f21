"""Form fields and form handling that several admin pages share."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Any

from django import forms
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from accounts.registered_apps import apps_of
from games.tournaments.admin.confirming import Unconfirmed
from games.tournaments.files import BadFile
from games.tournaments.models import SentForm
from games.tournaments.models.audit import MAX_REASON_LENGTH
from games.tournaments.services.entries import MAX_TEXT_LENGTH
from whist_service.kernel.errors import Code, Refusal, refusal_for
from whist_service.kernel.languages import number

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class NumberField(forms.FloatField):
    """A number that is shown with the language's decimal mark. Either mark may be typed."""

    widget = forms.TextInput

    def prepare_value(self, value: Any) -> Any:
        return number(value) if isinstance(value, float) else value

    def to_python(self, value: Any) -> Any:
        return super().to_python(value.replace(",", ".").replace("−", "-") if isinstance(value, str) else value)


def reason_field(label: "StrOrPromise" = "", *, required: bool = True) -> forms.CharField:
    return forms.CharField(
        label=label or gettext_lazy("Why?"),
        required=required,
        max_length=MAX_REASON_LENGTH,
        help_text=gettext_lazy("This goes into the log, with your name."),
        widget=forms.TextInput({"list": "usual-reasons", "autocomplete": "off"}),
    )


def category_field(initial: str = "") -> forms.CharField:
    help_text = _("Such as Ladies or Juniors. Each category gets its own prize list.")
    return forms.CharField(
        label=_("Category"), required=False, initial=initial, max_length=MAX_TEXT_LENGTH, help_text=help_text
    )


def user_id_field(organiser: User, name: str, label: str) -> dict[str, forms.Field]:
    """Build the field that names an app's player, who has no username. Only an app's developer is offered it."""
    if not apps_of(organiser.id).exists():
        return {}
    help_text = _("For a player of one of your apps, who has no username.")
    return {name: forms.CharField(label=label, required=False, max_length=MAX_TEXT_LENGTH, help_text=help_text)}


def upload_field(label: str, help_text: str, *, required: bool = True) -> forms.FileField:
    """Build a file field. It accepts an empty file, so that the reader can give its own message."""
    return forms.FileField(
        label=label, help_text=help_text, required=required, allow_empty_file=True, widget=forms.FileInput
    )


def read_upload(file: IO[bytes], limit: int) -> bytes:
    """Read at most one byte over the limit, which is enough for the reader to refuse the file."""
    return file.read(limit + 1)


@contextmanager
def bad_file_as_error(field: str) -> Iterator[None]:
    try:
        yield
    except BadFile as bad:
        raise Refusal(Code.INVALID, str(bad), field) from None


@contextmanager
def show_errors_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a `Refusal` or a database outage as an error on the form, which keeps what was typed.

    A change that waits for confirmation is no error. It becomes `form.unconfirmed`, for consequences.html.
    """
    try:
        yield
    except Unconfirmed as unconfirmed:
        form.unconfirmed = unconfirmed  # type: ignore[attr-defined]
    except Exception as error:
        if (refusal := refusal_for(error)) is None:
            raise
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.detail)


def submit_once(request: HttpRequest, act: Callable[[], str]) -> str:
    """Run `act` unless this form was submitted already, as by a double click. Both return a tournament's id.

    Each rendering of a form has its own CSRF token, so a repeat is the same rendering with the same data.
    """
    uploads = [(file.name, file.size) for _field, files in request.FILES.lists() for file in files]
    sent = repr((request.user.pk, request.path, sorted(request.POST.lists()), uploads))
    token = hashlib.blake2b(sent.encode(), digest_size=16).hexdigest()
    try:
        with transaction.atomic():
            return SentForm.objects.create(tournament_id=act(), token=token).tournament_id
    except (IntegrityError, Refusal):
        if (first := SentForm.objects.filter(token=token).first()) is None:
            raise
        return first.tournament_id
