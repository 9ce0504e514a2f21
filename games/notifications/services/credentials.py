"""Stores an app's push credentials. Only their format is checked here; a push shows whether they work."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from django.db import transaction
from msgspec import Struct

from accounts.models import RegisteredApp
from games.notifications import keys
from games.notifications.keys import ApnsKey, DecryptionError, FcmKey, VapidKey
from games.notifications.models import PushCredentials, PushProvider
from whist_service.kernel.errors import Code, Refusal, invalid

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey

MAX_KEY_LENGTH = 4000
_P256_BYTES = 32


def set_fcm(*, app: RegisteredApp, service_account: Mapping[str, Any]) -> PushCredentials:
    from cryptography.hazmat.primitives.asymmetric import rsa

    def part(name: str, pattern: str) -> str:
        return _matching(service_account.get(name), pattern, f"service_account.{name}", "as in Firebase's JSON file")

    project_id, email = part("project_id", r"[a-z][a-z0-9.:-]{3,99}"), part("client_email", r"[!-~]{1,99}@[!-~]{1,150}")
    pem = part("private_key", rf"(?s).{{1,{MAX_KEY_LENGTH}}}")
    if not isinstance(key := _from_pem(pem), rsa.RSAPrivateKey) or key.key_size < 2048:
        raise _must_be("service_account.private_key", "an RSA key of 2048 bits or more, in PEM")
    return _store(app, PushProvider.FCM, project_id, FcmKey(project_id, email, pem))


def set_apns(*, app: RegisteredApp, team_id: str, key_id: str, bundle_id: str, private_key: str) -> PushCredentials:
    if _p256_from_pem(private_key) is None:
        raise _must_be("private_key", "the text of Apple's .p8 file")
    key = ApnsKey(
        _matching(team_id, "[A-Z0-9]{10}", "team_id", "ten capitals or digits"),
        _matching(key_id, "[A-Z0-9]{10}", "key_id", "ten capitals or digits"),
        _matching(bundle_id, "[A-Za-z0-9.-]{1,155}", "bundle_id", "like com.example.whist"),
        private_key,
    )
    return _store(app, PushProvider.APNS, key.bundle_id, key)


@transaction.atomic
def set_web_push(*, app: RegisteredApp, subject: str, private_key: str | None) -> PushCredentials:
    """Stores a VAPID key. Without `private_key` the app keeps its key, as a new one would end every subscription."""
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    subject = _matching(subject, r"mailto:[!-~]+@[!-~]+|https://[!-~]+", "subject", "a mailto: or https:// URL")
    RegisteredApp.objects.select_for_update(no_key=True).filter(pk=app.pk).first()
    given = private_key if private_key is not None else _stored_vapid_key(app)
    key = ec.generate_private_key(ec.SECP256R1()) if given is None else _p256_from_pem(given) or _p256_from_raw(given)
    if key is None:
        raise _must_be("private_key", "a P-256 key, in PEM or as 32 bytes in base64url")
    public = keys.to_base64url(key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))
    raw = keys.to_base64url(key.private_numbers().private_value.to_bytes(_P256_BYTES))
    return _store(app, PushProvider.WEB_PUSH, public, VapidKey(subject, raw))


def remove(*, app: RegisteredApp, provider: PushProvider) -> None:
    if not PushCredentials.objects.filter(app=app, provider=provider).delete()[0]:
        raise Refusal(Code.NOT_FOUND, f"This app has no credentials for {provider.label}.")


def _store(app: RegisteredApp, provider: PushProvider, identity: str, key: Struct) -> PushCredentials:
    fields = {"identity": identity, "sealed": keys.encrypt(key), "last_error": ""}
    return PushCredentials.objects.update_or_create(fields, app=app, provider=provider)[0]


def _stored_vapid_key(app: RegisteredApp) -> str | None:
    stored = PushCredentials.objects.filter(app=app, provider=PushProvider.WEB_PUSH).first()
    try:
        return keys.decrypt(stored.sealed, VapidKey).private_key if stored else None
    except DecryptionError:
        return None


def _from_pem(pem: str) -> object:
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    try:
        return load_pem_private_key(pem.encode(), None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        return None


def _p256_from_pem(pem: str) -> "EllipticCurvePrivateKey | None":
    from cryptography.hazmat.primitives.asymmetric import ec

    key = _from_pem(pem)
    return key if isinstance(key, ec.EllipticCurvePrivateKey) and isinstance(key.curve, ec.SECP256R1) else None


def _p256_from_raw(text: str) -> "EllipticCurvePrivateKey | None":
    from cryptography.hazmat.primitives.asymmetric import ec

    with suppress(ValueError):
        if len(raw := keys.from_base64url(text)) == _P256_BYTES:
            return ec.derive_private_key(int.from_bytes(raw), ec.SECP256R1())
    return None


def _matching(value: object, pattern: str, field: str, wanted: str) -> str:
    if not isinstance(value, str) or not re.fullmatch(pattern, value.strip()):
        raise _must_be(field, wanted)
    return value.strip()


def _must_be(field: str, wanted: str) -> Refusal:
    return invalid(field, f"it must be {wanted}.")


# Names from release 1.0.
LONGEST_KEY = MAX_KEY_LENGTH
