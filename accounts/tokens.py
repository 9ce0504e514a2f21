"""Creates and hashes bearer tokens of every kind."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import datetime

from accounts.models import CredentialKind, Token, User
from whist_service.kernel.callers import Scope

PREFIX = "whist_"
MAX_SESSION_TOKENS = 1000


def issue(user: User, device: str = "") -> str:
    """Creates a session token, which has every scope. At the limit, it replaces the least recently used one."""
    held = Token.objects.filter(user=user, kind=Token.Kind.SIGN_IN).order_by("-last_used_at")
    if surplus := list(held.values_list("pk", flat=True)[MAX_SESSION_TOKENS - 1 :]):
        Token.objects.filter(pk__in=surplus).delete()
    return mint(user, Token.Kind.SIGN_IN, Scope, label=device)[1]


def mint(
    user: User, kind: CredentialKind, scopes: Iterable[str], *, label: str, expires_at: datetime | None = None
) -> tuple[Token, str]:
    secret = new_secret()
    row = Token.objects.create(
        user=user, kind=kind, scopes=format_scopes(scopes), label=label, digest=digest_of(secret), expires_at=expires_at
    )
    return row, secret


def format_scopes(scopes: Iterable[str]) -> str:
    chosen = set(scopes)
    return " ".join(scope for scope in Scope if scope in chosen)


def new_secret() -> str:
    """Returns a random secret. All have the same prefix, so that a secret scanner can find a leaked one."""
    return PREFIX + secrets.token_urlsafe(32)


def digest_of(token: str) -> str:
    # A token is 256 random bits, so a fast hash is enough.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
