"""The secrets of webhooks, devices and apps. They are stored encrypted, so a field added later needs a default."""

import base64
from datetime import datetime

from msgspec import Struct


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


def from_base64url(text: str) -> bytes:
    """Decodes Base64 in either alphabet, with or without padding. Raises ValueError."""
    bare = text.strip().rstrip("=")
    return base64.b64decode(bare + "=" * (-len(bare) % 4), altchars=b"-_", validate=True)


def to_base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")
