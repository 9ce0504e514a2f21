"""Creating, changing and deleting accounts."""

from collections.abc import Iterable
from functools import partial

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts import departures, emails, fields, signals, tokens
from accounts.authentication import announce_revocation
from accounts.models import User, guest_filter
from whist_service.kernel import limits
from whist_service.kernel.addresses import network_of
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal, invalid

GUEST_NAME = "Guest"


def user_of(caller: Caller) -> User:
    if (user := User.objects.filter(pk=caller.user_id).first()) is None:
        raise Refusal(Code.UNAUTHENTICATED, _("This account was deleted."))
    return user


def account_of(caller: Caller) -> User:
    if (user := user_of(caller)).username is None:
        raise Refusal(Code.FORBIDDEN, _("A guest can't do this. POST /api/v1/auth/register makes an account of one."))
    return user


def player(user_id: str) -> User:
    if (user := User.objects.filter(pk=user_id).first()) is None:
        raise Refusal(Code.NOT_FOUND, _("There is no such player."))
    return user


def lock_users(user_ids: Iterable[str]) -> dict[str, User]:
    """Holds those of these users who exist until the transaction ends, in one order so that no two callers deadlock."""
    users = User.objects.select_for_update(no_key=True).filter(id__in=list(user_ids)).order_by("id")
    return {user.id: user for user in users}


def create_guest(*, name: str | None, address: str = "", device: str = "") -> tuple[User, str]:
    user = User(name=GUEST_NAME if name is None else fields.name(name))
    user.set_unusable_password()
    count_sign_up(address)
    with transaction.atomic():
        user.save(force_insert=True)
        return user, tokens.issue(user, device)


def register(*, guest: User | None, username: str, password: str, email: str | None, address: str = "") -> User:
    """Creates an account. A `guest` becomes that account, and keeps its id and its games."""
    user = guest or User(name=GUEST_NAME)
    user.username, user.email = fields.username(username), fields.email(email) if email else ""
    if user.name == GUEST_NAME:
        user.name = fields.visible_text(username, "username")
    user.set_password(fields.password(password))
    count_sign_up(address)
    try:
        with transaction.atomic():
            if guest is None:
                user.save(force_insert=True)
            else:
                _promote(guest)
            if user.email:
                emails.send_verification(user=user)
    except IntegrityError:
        raise invalid("username", _("it is taken.")) from None
    return user


@transaction.atomic
def update_profile(*, user: User, name: str | None = None, is_bot: bool | None = None) -> None:
    if user.is_bot and is_bot is False:
        raise invalid("is_bot", "only the operator's staff can take the mark off a bot.")
    changes = {"name": name and fields.name(name), "is_bot": is_bot}
    if changes := {field: value for field, value in changes.items() if value}:
        User.objects.filter(pk=user.pk).update(**changes)
        user.refresh_from_db()
        signals.account_changed.send(User, user=user)


@transaction.atomic
def replace_name(*, user: User, name: str) -> None:
    """Renames a player for staff. Unlike a player's own change, it reaches past and running games too."""
    if (stored := lock_users([user.pk]).get(user.pk)) is None:
        return
    old_names = {stored.name, *stored.reports.values_list("reported_name", flat=True)} - {name}
    User.objects.filter(pk=user.pk).update(name=name)
    user.name = name
    LogEntry.objects.filter(object_id=user.pk).update(object_repr=str(user))
    signals.account_changed.send(User, user=user)
    signals.name_replaced.send(User, user=user, old_names=old_names)


@transaction.atomic
def set_suspended(*, user: User, suspended: bool) -> None:
    """Suspends or reinstates an account. Its tokens are kept, so that clients get an error that says why."""
    if suspended:
        departures.require_another_superuser(user)
    user.is_active = not suspended
    user.save(update_fields=["is_active"])
    transaction.on_commit(partial(announce_revocation, user.pk))


@transaction.atomic
def delete_account(*, user: User) -> None:
    """Deletes an account, unless that would orphan something: see `departures`."""
    departures.require_free_to_go(user)
    # Locked, so that nothing new can come to name the account while its traces are removed.
    if not User.objects.select_for_update().filter(pk=user.pk).exists():
        return
    signals.account_erasing.send(User, user=user)
    user.delete()


def _promote(guest: User) -> None:
    account = {field: getattr(guest, field) for field in ("username", "password", "email", "name")}
    if not User.objects.filter(guest_filter(), pk=guest.pk).update(**account):
        raise Refusal(Code.CONFLICT, _("This guest has just become an account, or was deleted."))
    signals.account_changed.send(User, user=guest)


def count_sign_up(address: str) -> None:
    limits.spend(
        gettext_noop("new guests and accounts from this address"), network_of(address), settings.SIGN_UP_RATE, 3600
    )
