"""Signing in with a verified ID token, and linking and unlinking identities."""

from contextlib import suppress

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts import app_players, fields, services, signals
from accounts.identities.id_tokens import Claims
from accounts.models import MAX_NAME_LENGTH, Identity, RegisteredApp, Token, User
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal

MAX_IDENTITIES = 100
_NO_HEADER = "To make a new player, send no Authorization header."


def identities_of(user: User) -> QuerySet[Identity]:
    return user.identities.select_related("app")


def sign_in(*, caller: Caller, app: RegisteredApp, claims: Claims, name: str | None, device: str) -> tuple[User, str]:
    """Returns the identity's user, and a token. A guest becomes that user or, if there is one, gives them its games."""
    guest = current if caller.user_id and (current := services.user_of(caller)).is_guest else None
    may_adopt = Scope.ACCOUNT in caller.scopes
    if not (identity := _identity(app, claims)).exists():
        # Going on would silently leave a guest's games behind. A returning player's stale header does no harm.
        if caller.token_fault:
            raise Refusal(Code.UNAUTHENTICATED, f"{caller.token_fault} {_NO_HEADER}")
        if guest and not may_adopt:
            raise Refusal(Code.FORBIDDEN, f"Only a guest's session token can make a player of that guest. {_NO_HEADER}")
        if not guest:
            services.count_sign_up(caller.address)
        name = name or _usable_name(claims)
    with transaction.atomic():
        # Locked, so that an unlinking can't miss the token that this issues. The guest is too, as in `link`.
        services.lock_users([*identity.values_list("user", flat=True), guest.id if guest else ""])
        user, token = app_players.sign_in(
            app=app,
            issuer=claims.issuer,
            subject=claims.subject,
            name=name,
            guest=guest if may_adopt else None,
            device=device,
        )
        if guest and may_adopt and guest != user:
            signals.guest_signed_in.send(User, guest=guest, user=user, app_id=app.id)
    return user, token


@transaction.atomic
def link(*, user: User, app: RegisteredApp, claims: Claims) -> Identity:
    """Lets an identity sign in as this user. A guest becomes the app's player."""
    if (user := _locked(user)).app_id not in (None, app.id):
        raise Refusal(Code.FORBIDDEN, "A player whom an app made can link identities only in that app.")
    if not (found := _identity(app, claims)).exists():
        if user.identities.count() >= MAX_IDENTITIES:
            raise Refusal(Code.CONFLICT, f"You have {MAX_IDENTITIES} identities, the most allowed. Unlink one first.")
        with suppress(IntegrityError):  # Another request has just taken it.
            app_players.link(
                user=user, app=app, issuer=claims.issuer, subject=claims.subject, name=_usable_name(claims)
            )
    if (identity := found.filter(user=user).first()) is None:
        raise Refusal(Code.CONFLICT, "This identity is another player's. POST /api/v1/auth/id-token signs in as them.")
    return identity


@transaction.atomic
def unlink(*, user: User, identity_id: str, keep_token_id: str) -> None:
    """A token doesn't say which identity it came from, so all of the app's are revoked, except those of OAuth."""
    if (identity := _locked(user).identities.filter(pk=identity_id).first()) is None:
        raise Refusal(Code.NOT_FOUND, "You have no identity with this id.")
    if identity.issuer == app_players.SERVER_ISSUER:
        raise Refusal(Code.CONFLICT, "This is the id that the app's own server gave you, so it can't be unlinked.")
    if user.app_id and user.identities.count() == 1:
        raise Refusal(Code.CONFLICT, _("This is your only way to sign in. Link another identity first."))
    identity.delete()
    user.tokens.filter(app=identity.app_id, kind=Token.Kind.APP, expires_at=None).exclude(pk=keep_token_id).delete()


def _identity(app: RegisteredApp, claims: Claims) -> QuerySet[Identity]:
    return Identity.objects.filter(app=app, issuer=claims.issuer, subject=claims.subject)


def _locked(user: User) -> User:
    if (current := services.lock_users([user.id]).get(user.id)) is None:
        raise Refusal(Code.UNAUTHENTICATED, _("This account was deleted."))
    return current


def _usable_name(claims: Claims) -> str | None:
    """Other players see a name, and a provider may fill the claim with an email address or a phone number."""
    name = claims.name
    is_contact = "@" in name or not any(each.isalpha() for each in name)
    if is_contact or len(name) > MAX_NAME_LENGTH or name.encode(errors="ignore").decode() != name:
        return None
    try:
        return fields.name(name)
    except Refusal:
        return None
