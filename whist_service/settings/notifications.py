"""Webhooks and push."""

from ipaddress import ip_network

from whist_service.settings import environment

_places = environment.words("WHIST_DELIVER_TO") or ["public"]
DELIVER_TO_PUBLIC = "public" in _places
try:
    DELIVER_TO_NETWORKS = [ip_network(word, strict=False) for word in _places if word not in ("public", "nowhere")]
except ValueError as fault:
    raise SystemExit(f"WHIST_DELIVER_TO must be nowhere, or a list such as public,10.0.0.0/8: {fault}.") from None
DELIVERY_TIMEOUT_SECONDS = environment.number("WHIST_DELIVERY_TIMEOUT_SECONDS", 15, minimum=1)

FCM_URL = "https://fcm.googleapis.com"
FCM_TOKEN_URL = "https://oauth2.googleapis.com/token"
APNS_URL = "https://api.push.apple.com"
APNS_SANDBOX_URL = "https://api.sandbox.push.apple.com"
