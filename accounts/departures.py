"""The rule that an account may not leave behind something that nobody else can look after."""

from collections.abc import Collection
from typing import cast

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext as _
from msgspec import Struct

from accounts import signals
from accounts.models import RegisteredApp, User
from whist_service.kernel.errors import Code, Refusal

_MAX_IN_AN_ERROR = 5


class Obstacle(Struct, frozen=True):
    """What would be orphaned and how to go on, with the admin's page for doing that."""

    text: str
    url: str = ""


def obstacles(user: User, *, along_with: Collection[str] = ()) -> list[Obstacle]:
    """What keeps an account from being deleted. `along_with` has the ids of others that would go at the same time."""
    if user.username is None:  # Guests and apps' players run nothing, and the sweeps that delete them must not stop.
        return []
    leaving = {user.pk, *along_with}
    found = [last_superuser()] if is_last_superuser(user, leaving) else []
    for _receiver, more in signals.account_leaving.send(User, user=user, leaving=leaving):
        found += cast(list[Obstacle], more)
    with_players = RegisteredApp.objects.filter(Exists(User.objects.filter(app=OuterRef("pk"))), user=user)
    has_players = _("The app “%(name)s” has players. Delete that app first, which deletes them too.")
    return found + [Obstacle(has_players % {"name": app.name}) for app in with_players]


def is_last_superuser(user: User, leaving: Collection[str] = ()) -> bool:
    """Only a superuser who can sign in to the admin counts."""
    if not User.objects.filter(pk=user.pk, is_superuser=True).exists():
        return False
    able = User.objects.filter(is_superuser=True, is_staff=True, is_active=True, username__isnull=False)
    ids = set(able.values_list("pk", flat=True))
    return user.pk in ids and not ids.difference(leaving, [user.pk])


def last_superuser() -> Obstacle:
    text = _(
        "This account is the last superuser, and nobody else could manage the service."
        " First make another: in the admin, open their user and tick “May use the admin” and “Superuser status”."
    )
    return Obstacle(text, reverse("admin:accounts_user_changelist"))


def require_free_to_go(user: User) -> None:
    """Call it in the transaction that deletes the account, before any other lock is taken."""
    _take_turns(user)
    if texts := [each.text for each in obstacles(user)]:
        if untold := len(texts[_MAX_IN_AN_ERROR:]):
            texts[_MAX_IN_AN_ERROR:] = [_("Others like these: %(count)d.") % {"count": untold}]
        raise Refusal(Code.CONFLICT, " ".join(texts))


def require_another_superuser(user: User) -> None:
    """Call it in the transaction that suspends or demotes the account, before that is stored."""
    _take_turns(user)
    if is_last_superuser(user):
        raise Refusal(Code.CONFLICT, last_superuser().text)


def _take_turns(user: User) -> None:
    """Locks the staff if this user has any rights. Otherwise two could go at once, each counting on the other."""
    is_staff = Q(is_staff=True) | Q(is_superuser=True)
    has_rights = is_staff | Q(groups__isnull=False) | Q(user_permissions__isnull=False)
    if User.objects.filter(has_rights, pk=user.pk).exists():
        list(User.objects.select_for_update(no_key=True).filter(is_staff).order_by("pk").values_list("pk"))
