"""A user's session tokens, authorised apps and API keys. `receivers` closes the streams of a deleted token."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from oauth2_provider.models import Grant

from accounts import fields, tokens
from accounts.models import BrowserSession, Identity, Token, User
from whist_service.kernel.errors import Code, Refusal

MAX_KEYS = 100
KEPT_AFTER_EXPIRY = timedelta(days=180)
"""How long after expiry an app can still refresh its token, and an API key is still listed."""


def devices_of(user_id: str) -> QuerySet[Token]:
    return Token.objects.filter(user_id=user_id, kind__in=[Token.Kind.SIGN_IN, Token.Kind.APP]).select_related("app")


def held_by(user_id: str, *, with_keys: bool) -> QuerySet[Token]:
    """The tokens that act as this user. A server's token is stored under its developer, but is not one of them."""
    return devices_of(user_id) | keys_of(user_id) if with_keys else devices_of(user_id)


def keys_of(user_id: str) -> QuerySet[Token]:
    return Token.objects.filter(user_id=user_id, kind=Token.Kind.KEY)


@transaction.atomic
def create_key(*, user: User, name: str, scopes: Iterable[str], days: int | None) -> tuple[Token, str]:
    if keys_of(user.id).count() >= MAX_KEYS:
        raise Refusal(Code.CONFLICT, f"You have {MAX_KEYS} API keys, the most allowed. Revoke one first.")
    expires_at = timezone.now() + timedelta(days=days) if days else None
    return tokens.mint(user, Token.Kind.KEY, scopes, label=fields.visible_text(name, "name"), expires_at=expires_at)


def revoke(*, among: QuerySet[Token], token_id: str) -> None:
    if not among.filter(pk=token_id).delete()[0]:
        raise Refusal(Code.NOT_FOUND, _("You have nothing with this id to revoke."))


@transaction.atomic
def revoke_device(*, user_id: str, device_id: str, with_keys: bool = False) -> None:
    """Revokes a token. The id of any of an app's tokens or identities signs the whole app out."""
    held, identities = held_by(user_id, with_keys=with_keys), _identities_to_unlink(user_id)
    row = held.filter(pk=device_id).first() or identities.filter(pk=device_id).first()
    if row is None or row.app_id is None:
        revoke(among=held, token_id=device_id)
        return
    identities.filter(app=row.app_id).delete()
    # Codes go before tokens: deleting one waits for its exchange, whose token is then there to be deleted.
    Grant.objects.filter(user_id=user_id, application=row.app_id).delete()
    held.filter(app=row.app_id).delete()


@transaction.atomic
def sign_out_others(*, user: User, keep_token_id: str) -> None:
    user.tokens.filter(kind=Token.Kind.SIGN_IN).exclude(pk=keep_token_id).delete()
    user.browser_sessions.all().delete()


@transaction.atomic
def revoke_all(*, user: User) -> None:
    _identities_to_unlink(user.id).delete()
    user.browser_sessions.all().delete()
    Grant.objects.filter(user=user).delete()
    user.tokens.all().delete()


def delete_expired() -> None:
    now = timezone.now()
    Token.objects.filter(expires_at__lt=now - KEPT_AFTER_EXPIRY).delete()
    Token.objects.filter(expires_at__lt=now, kind=Token.Kind.SERVER).delete()
    Grant.objects.filter(expires__lt=now).delete()
    BrowserSession.objects.filter(expire_date__lt=now).delete()


def _identities_to_unlink(user_id: str) -> QuerySet[Identity]:
    """An identity would let its app sign in again at once. But a player with no username has no other way in."""
    return Identity.objects.filter(user_id=user_id, user__username__isnull=False)
