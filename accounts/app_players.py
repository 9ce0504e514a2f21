"""The players whom an app makes, and who sign in through it with no password."""

from collections.abc import Iterable

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from accounts import fields, signals, tokens
from accounts.authentication import suspended
from accounts.models import Identity, RegisteredApp, Token, User, guest_filter
from accounts.registered_apps import authorised_apps
from accounts.services import GUEST_NAME, lock_users
from whist_service.kernel.callers import Scope
from whist_service.kernel.errors import Code, Refusal

DEFAULT_NAME = "Player"
SERVER_ISSUER = ""
"""The issuer of the ids that an app's own server gives its players."""


def find(app_id: str, issuer: str, subject: str) -> User | None:
    return User.objects.filter(identities__app=app_id, identities__issuer=issuer, identities__subject=subject).first()


def sign_in(
    *, app: RegisteredApp, issuer: str, subject: str, name: str | None, guest: User | None = None, device: str = ""
) -> tuple[User, str]:
    """Returns an identity's user, and a token. For a new identity that is `guest`, or a new player called `name`."""
    if (user := find(app.id, issuer, subject)) is None:
        try:
            user = _create(app, issuer, subject, name, guest)
        except IntegrityError:
            if (user := find(app.id, issuer, subject)) is None:  # Otherwise another first sign-in won the race.
                raise
    if not user.is_active:
        raise suspended()
    return user, tokens.issue_for_app(user, app, device)


def external_ids(app_id: str, user_ids: Iterable[str]) -> dict[str, str]:
    """Returns, by user id, the ids that an app's server has given these users."""
    identities = Identity.objects.filter(user__in=list(user_ids), app=app_id, issuer=SERVER_ISSUER)
    return dict(identities.values_list("user_id", "subject"))


@transaction.atomic
def link(*, user: User, app: RegisteredApp, issuer: str, subject: str, name: str | None) -> None:
    """Gives a user a new identity. A guest becomes the app's player, as if they had signed in with it."""
    if user.is_guest:
        _create(app, issuer, subject, name, user)
    else:
        Identity.objects.create(user=user, app=app, issuer=issuer, subject=subject)


@transaction.atomic
def sign_out(*, user: User, unlink_identities: bool) -> None:
    """Revokes an app's player's tokens. Whoever held one may have linked an identity, with which they could return."""
    if unlink_identities:
        if not user.identities.filter(issuer=SERVER_ISSUER).exists():
            raise Refusal(Code.CONFLICT, "This player has no `external_id`, and would be left with no way to sign in.")
        lock_users([user.id])  # As a sign-in with an ID token does.
        user.identities.exclude(issuer=SERVER_ISSUER).delete()
    user.tokens.all().delete()


def seatable(app_id: str, user_ids: Iterable[str]) -> set[str]:
    """Returns those of these users whom an app may seat: its own players, and those who have granted it `play`."""
    return {user_id for user_id, app in authorised_apps(user_ids, Scope.PLAY) if app == app_id}


@transaction.atomic
def _create(app: RegisteredApp, issuer: str, subject: str, name: str | None, guest: User | None) -> User:
    user = guest or User(name=GUEST_NAME, app=app)
    if user.name == GUEST_NAME:
        user.name = DEFAULT_NAME if name is None else fields.name(name)
    if guest is None:
        user.set_unusable_password()
        user.save(force_insert=True)
    Identity.objects.create(user=user, app=app, issuer=issuer, subject=subject)
    if guest:
        _adopt(guest, app)
    return user


def _adopt(guest: User, app: RegisteredApp) -> None:
    """Makes a guest one of the app's players. Their session token keeps working, as a token of the app."""
    if not User.objects.filter(guest_filter(), pk=guest.pk).update(app=app, name=guest.name):
        raise Refusal(Code.CONFLICT, _("This guest has just become an account, or was deleted."))
    guest.app, scopes = app, tokens.format_scopes(tokens.APP_SCOPES)
    sessions = guest.tokens.filter(kind=Token.Kind.SIGN_IN)
    sessions.update(kind=Token.Kind.APP, app=app, scopes=scopes, granted_scopes=scopes)
    guest.tokens.filter(kind=Token.Kind.KEY).delete()  # They could no longer be listed or revoked.
    signals.account_changed.send(User, user=guest)
    signals.guest_signed_in.send(User, guest=guest, user=guest, app_id=app.id)
