"""The secrets of webhooks, devices and apps, stored as encrypted JSON. A field added later needs a default."""

import base64
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

import msgspec
from django.conf import settings
from django.utils.crypto import salted_hmac
from msgspec import Struct

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

Secret = TypeVar("Secret")
_KEY_CHANGED = "The service's secret key has changed since this secret was stored. Set it again."


class SigningSecrets(Struct, frozen=True):
    current: str
    previous: str | None = None
    previous_until: datetime | None = None


class DeviceAddress(Struct, frozen=True):
    address: str
    """A device token, or a Web Push endpoint."""
    sandbox: bool = False
    p256dh: bytes = b""
    auth: bytes = b""


class FcmKey(Struct, frozen=True):
    project_id: str
    client_email: str
    private_key: str


class ApnsKey(Struct, frozen=True):
    team_id: str
    key_id: str
    bundle_id: str
    private_key: str


class VapidKey(Struct, frozen=True):
    subject: str
    private_key: str


class DecryptionError(Exception):
    """The secret was encrypted under another SECRET_KEY."""


def encrypt(secret: Struct) -> str:
    return _fernet().encrypt(msgspec.json.encode(secret)).decode()


def decrypt(ciphertext: str, struct: type[Secret]) -> Secret:
    from cryptography.fernet import InvalidToken

    try:
        return msgspec.json.decode(_fernet().decrypt(ciphertext), type=struct)
    except InvalidToken:
        raise DecryptionError(_KEY_CHANGED) from None


def _fernet() -> "Fernet":
    from cryptography.fernet import Fernet

    # Another salt or value would make every stored secret unreadable.
    key = salted_hmac("notifications", "sealing", settings.SECRET_KEY, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))


def from_base64url(text: str) -> bytes:
    """Decodes Base64 in either alphabet, with or without padding. Raises ValueError."""
    bare = text.strip().rstrip("=")
    return base64.b64decode(bare + "=" * (-len(bare) % 4), altchars=b"-_", validate=True)


def to_base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")
