"""Encrypts the secrets that must be read back later, under a key derived from SECRET_KEY."""

import base64
from typing import TYPE_CHECKING, TypeVar

import msgspec
from django.conf import settings
from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

Secret = TypeVar("Secret")
_KEY_CHANGED = "The service's secret key has changed since this secret was stored. Set it again."


class DecryptionError(Exception):
    """The secret was encrypted under another SECRET_KEY."""


def encrypt(secret: msgspec.Struct) -> str:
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
