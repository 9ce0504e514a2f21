"""`Idempotency-Key`: a request that is sent again gets its first answer, and is not carried out again."""

import base64
import secrets
from collections.abc import Callable
from contextlib import nullcontext
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.models import IdempotentRequest

HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255
# Without a token, the key is all that tells one caller from another.
MIN_ANONYMOUS_KEY_LENGTH = 16
KEPT_FOR = timedelta(hours=24)
_MAX_RUN_TIME = timedelta(minutes=2)
_NONCE_BYTES = 12


class Key(NamedTuple):
    text: str
    part: str = ""
    """Tells apart the mutations of one GraphQL request."""


def once(caller: Caller, key: Key, request: bytes, run: Callable[[], bytes], *, atomic: bool) -> tuple[bytes, bool]:
    """Call `run` unless this key was used before. Returns the answer, and whether it is a replay. No error is kept.

    With `atomic`, the key commits together with the work, and a racing retry waits for both. Slow work must not
    hold SQLite's write lock, so there the key is claimed first, and a racing retry is told to come back.
    """
    _check(key.text, 1 if caller.is_authenticated else MIN_ANONYMOUS_KEY_LENGTH)
    identity = "\n".join([caller.user_id, caller.app_id, *key]).encode()
    row = IdempotentRequest.objects.filter(digest=(digest := _derive("digest", identity).hex()))
    cipher = _cipher(_derive("cipher", identity))
    with transaction.atomic() if atomic else nullcontext():
        if not _claim(digest):
            return _decrypt(cipher, row.values_list("sealed", flat=True).first(), request), True
        try:
            answer = run()
        except Exception:
            if not atomic:
                row.delete()
            raise
        nonce = secrets.token_bytes(_NONCE_BYTES)
        row.update(sealed=base64.b64encode(nonce + cipher.encrypt(nonce, answer, request)).decode())
    return answer, False


def forget_old() -> None:
    IdempotentRequest.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _check(text: str, shortest: int) -> None:
    if not (shortest <= len(text) <= MAX_KEY_LENGTH and text.isascii() and text.isprintable()):
        detail = f"{HEADER}: send {shortest} to {MAX_KEY_LENGTH} printable ASCII characters, such as a new UUID."
        raise Refusal(Code.INVALID, detail, HEADER)


def _claim(digest: str) -> bool:
    now = timezone.now()
    try:
        with transaction.atomic():
            IdempotentRequest.objects.create(digest=digest, created_at=now)
    except IntegrityError:
        left_by_a_crash = IdempotentRequest.objects.filter(digest=digest, sealed="", created_at__lt=now - _MAX_RUN_TIME)
        return bool(left_by_a_crash.update(created_at=now))
    return True


def _decrypt(cipher: Any, encrypted: str | None, request: bytes) -> bytes:
    from cryptography.exceptions import InvalidTag

    if not encrypted:
        raise Refusal(Code.CONFLICT, f"The request with this {HEADER} is still running. Send it again.", retry_after=1)
    stored = base64.b64decode(encrypted)
    try:
        return bytes(cipher.decrypt(stored[:_NONCE_BYTES], stored[_NONCE_BYTES:], request))
    except InvalidTag:
        detail = f"This {HEADER} was used for a different request. Make a new key for each."
        raise Refusal(Code.IDEMPOTENCY_KEY_REUSED, detail, HEADER) from None


def _cipher(secret: bytes) -> Any:
    """The cipher for a stored answer, which may hold a token. Only the same caller and key can decrypt it."""
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    return AESGCM(secret)


def _derive(purpose: str, identity: bytes) -> bytes:
    return salted_hmac(f"idempotency {purpose}", identity, algorithm="sha256").digest()
