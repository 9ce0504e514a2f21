"""Accounts, credentials, mail and limits."""

from ipaddress import ip_network
from urllib.parse import unquote, urlsplit

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from whist_service.settings import environment
from whist_service.settings.base import PUBLIC_URL

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.backends.LimitedBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 3600
SESSION_ENGINE = "accounts.sessions"
LOGIN_URL = "accounts:login"
BANNED_WORDS = environment.text("WHIST_BANNED_WORDS").split(",")


def _link(name: str) -> str | None:
    if (url := environment.text(name)) and not url.startswith(("https://", "http://", "mailto:")):
        raise SystemExit(f"{name} must begin with https://, http:// or mailto:, not {url!r}.")
    return url or None


SERVICE_NAME = environment.text("WHIST_SERVICE_NAME", "Whist")
SUPPORT_URL = _link("WHIST_SUPPORT_URL")
TERMS_URL = _link("WHIST_TERMS_URL")
PRIVACY_URL = _link("WHIST_PRIVACY_URL")

DEFAULT_FROM_EMAIL = environment.text("WHIST_MAIL_FROM", f"no-reply@{urlsplit(PUBLIC_URL).hostname or 'localhost'}")
if "@" not in DEFAULT_FROM_EMAIL:
    raise SystemExit(f"WHIST_MAIL_FROM must be an email address, not {DEFAULT_FROM_EMAIL!r}.")
EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
if _smtp_url := environment.text("WHIST_SMTP_URL"):
    try:
        _smtp = urlsplit(_smtp_url)
        _usual_port = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}[_smtp.scheme]
        EMAIL_HOST, EMAIL_PORT = _smtp.hostname, _smtp.port or _usual_port
    except (KeyError, ValueError):
        EMAIL_HOST = None
    if not EMAIL_HOST:
        raise SystemExit(
            "WHIST_SMTP_URL must read smtps://, smtp+starttls:// or smtp://, then USER:PASSWORD@HOST:PORT."
        )
    if not PUBLIC_URL:
        raise SystemExit("WHIST_SMTP_URL needs WHIST_PUBLIC_URL, for the links in the mail.")
    EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(_smtp.username or ""), unquote(_smtp.password or "")
    EMAIL_USE_SSL, EMAIL_USE_TLS = _smtp.scheme == "smtps", _smtp.scheme == "smtp+starttls"
    EMAIL_TIMEOUT = 10

OAUTH2_PROVIDER_APPLICATION_MODEL = "accounts.RegisteredApp"
OAUTH2_PROVIDER_ACCESS_TOKEN_MODEL = "oauth2_provider.AccessToken"
OAUTH2_PROVIDER_REFRESH_TOKEN_MODEL = "oauth2_provider.RefreshToken"
OAUTH2_PROVIDER_ID_TOKEN_MODEL = "oauth2_provider.IDToken"
OAUTH2_PROVIDER = {
    "OAUTH2_SERVER_CLASS": "accounts.oauth.server.Server",
    "OAUTH2_VALIDATOR_CLASS": "accounts.oauth.validator.Validator",
    "OIDC_ISS_ENDPOINT": PUBLIC_URL,
    "SCOPES": {
        "read": _("See your name, your games and your cards"),
        "play": format_lazy(
            _(
                "Play, chat, and block or report players as you."
                " If {service} trusts this app, its server may also seat you at its tables"
            ),
            service=SERVICE_NAME,
        ),
        "organise": _("Make and run tournaments as you"),
    },
    "DEFAULT_SCOPES": ["read", "play"],
    "ACCESS_TOKEN_EXPIRE_SECONDS": 3600,
    "AUTHORIZATION_CODE_EXPIRE_SECONDS": 300,
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    # An app may also name loopback, or a scheme of its own: see accounts/registered_apps.py.
    "ALLOWED_REDIRECT_URI_SCHEMES": ["https"],
    "ALLOW_LOCALHOST_LOOPBACK": True,
    "OAUTH2_RESPONSE_TYPES_SUPPORTED": ["code"],
    "OAUTH2_GRANT_TYPES_SUPPORTED": ["authorization_code", "refresh_token", "client_credentials"],
    "OAUTH2_TOKEN_ENDPOINT_AUTH_METHODS_SUPPORTED": ["none", "client_secret_basic", "client_secret_post"],
    "COMPLIANT_BCP_RFC9700_IMPLICIT_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PASSWORD_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PKCE_METHOD": True,
    "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
    "COMPLIANT_BCP_RFC9700_AUTHZ_RESPONSE_ISS": True,
    "COMPLIANT_BCP_RFC9700_TOKEN_STORAGE": True,
}

RATE_LIMITS = environment.switch("WHIST_RATE_LIMITS", True)
USER_RATE = environment.number("WHIST_USER_RATE", 1_800, minimum=1)
APP_RATE = environment.number("WHIST_APP_RATE", 120_000, minimum=1)
ADDRESS_RATE = environment.number("WHIST_ADDRESS_RATE", 60_000, minimum=1)
WORK_SECONDS = environment.number("WHIST_WORK_SECONDS", 6, minimum=1)
SIGN_UP_RATE = environment.number("WHIST_SIGN_UP_RATE", 5_000, minimum=1)
try:
    TRUSTED_PROXIES = [ip_network(word, strict=False) for word in environment.words("WHIST_TRUSTED_PROXIES")]
except ValueError as error:
    raise SystemExit(f"WHIST_TRUSTED_PROXIES must list addresses or networks, such as 10.0.0.0/8: {error}.") from None
