"""Gives out the link's code, and spends it."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from accounts import services as accounts
from accounts.models import User
from games.tournaments.admin import role
from whist_service.kernel.errors import Code, Refusal
from whist_service.models import FirstOrganiserLink

_LASTS = timedelta(days=1)


def has_organiser() -> bool:
    return User.objects.filter(Q(is_staff=True) | Q(is_superuser=True)).exists()


def code_for_link() -> str | None:
    """Return the code, or None if there is an organiser. A restart keeps the code, and gives it another day."""
    if has_organiser():
        FirstOrganiserLink.objects.all().delete()
        return None
    FirstOrganiserLink.objects.filter(expires_at__lte=timezone.now()).delete()
    renewed = {"expires_at": timezone.now() + _LASTS}
    new = renewed | {"code": secrets.token_hex(16)}
    return FirstOrganiserLink.objects.update_or_create(pk=1, defaults=renewed, create_defaults=new)[0].code


def require_valid(code: str) -> None:
    if has_organiser():
        raise _used()
    link = FirstOrganiserLink.objects.filter(expires_at__gt=timezone.now()).first()
    if link is None or not constant_time_compare(code, link.code):
        raise Refusal(
            Code.FORBIDDEN, _("This link is incomplete or too old. Start the service again to get a new one.")
        )


@transaction.atomic
def create(*, code: str, username: str, password: str, address: str = "") -> User:
    """Make a superuser, and spend the link. A refused username or password leaves it unspent."""
    require_valid(code)
    if not FirstOrganiserLink.objects.all().delete()[0]:  # Of two at once, only one deletes it.
        raise _used()
    user = accounts.register(guest=None, username=username, password=password, email=None, address=address)
    user.is_superuser = True
    user.save(update_fields=["is_superuser"])
    role.grant(user)
    return user


def _used() -> Refusal:
    return Refusal(Code.CONFLICT, _("The first organiser has been made already, so that link no longer works."))
