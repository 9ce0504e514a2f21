"""The apps, the pages and their security."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from whist_service.settings import environment

DATA_DIR = environment.data_dir()
SECRET_KEY = environment.text("WHIST_SECRET_KEY") or environment.generated_secret_key()
DEBUG = False

PUBLIC_URL = environment.url(
    "WHIST_PUBLIC_URL", ("http", "https"), "https://HOST or http://HOST:PORT, with no path", path="/*"
).rstrip("/")
PRODUCTION = PUBLIC_URL.startswith("https://")
ALLOWED_HOSTS = [urlsplit(PUBLIC_URL).hostname, "localhost", "127.0.0.1", "[::1]"] if PRODUCTION else ["*"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CSRF_FAILURE_VIEW = "whist_service.pages.csrf_failure"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = PRODUCTION
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PRODUCTION else None
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if PRODUCTION else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = PRODUCTION

# Add a new app here. The `urls` module of each is included in the URLconf.
OWN_APPS = [
    "whist_service.kernel",
    "accounts",
    "games.tables",
    "games.live",
    "games.social",
    "games.lobby",
    "games.ratings",
    "games.reviews",
    "games.daily",
    "games.notifications",
    "games.hosting",
    "games.tournaments",
    "games.slips",
    "games.clubs",
    "games.web",
    "whist_service",
]
INSTALLED_APPS = [
    "unfold",
    *OWN_APPS,
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "oauth2_provider",
    "drf_spectacular_sidecar",
]

# MIDDLEWARE runs for pages only: the admin, /play, accounts, OAuth and static files.
# Requests under /api/ and /graphql run API_MIDDLEWARE instead. To cover both, add yours to both lists.
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "accounts.pages.popups.KeepOpener",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "whist_service.kernel.language_middleware.for_pages",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "accounts.pages.refusals.RefusalPages",
]
# Short, because the API uses no cookie and never redirects. Streams and WebSocket handshakes pass through it too.
API_MIDDLEWARE = ["whist_service.kernel.language_middleware.for_api"]
ROOT_URLCONF = "whist_service.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
# A round of 1,000 pairs is one form.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
# The preview of a list of entrants carries its file, of up to 5 MB, in Base64.
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 1024 * 1024

# Static files are served straight from the packages, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
# /play imports the TypeScript SDK. A checkout serves it from its source, and the wheel has it in games/web/static.
_SDK_SOURCE = Path(__file__).parents[2] / "clients/typescript/src"
STATICFILES_DIRS = [("whist-client", _SDK_SOURCE)] if _SDK_SOURCE.is_dir() else []

LANGUAGE_CODE = "en-gb"
LANGUAGES = [("en-gb", "English"), ("nb", "Norsk bokmål")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"
LANGUAGE_COOKIE_SECURE = PRODUCTION
LOCALE_PATHS = [Path(__file__).parents[1] / "locale"]
TIME_ZONE = environment.time_zone("WHIST_TIME_ZONE", "UTC")

# The operations use these defaults, and so does any plain DRF view that you add.
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["whist_service.kernel.api.policies.HasScope"],
    "DEFAULT_THROTTLE_CLASSES": ["whist_service.kernel.api.policies.RateLimit"],
    "EXCEPTION_HANDLER": "whist_service.kernel.api.problems.exception_handler",
    "DEFAULT_PARSER_CLASSES": ["whist_service.kernel.api.parsers.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "whist_service.kernel.api.parsers.LenientNegotiation",
}

WEB_THREADS = environment.number("WHIST_WEB_THREADS", 4, minimum=1)
ABANDON_AFTER_SECONDS = environment.number("WHIST_ABANDON_AFTER_SECONDS", 24 * 3600, minimum=1)
STOP_DELAY_SECONDS = environment.number("WHIST_STOP_DELAY_SECONDS", 0)
EXPIRE_WAITING_DAYS = environment.days("WHIST_EXPIRE_WAITING_DAYS", 7)
EXPIRE_UNTIMED_DAYS = environment.days("WHIST_EXPIRE_UNTIMED_DAYS", 90)
EXPIRE_GUESTS_DAYS = environment.days("WHIST_EXPIRE_GUESTS_DAYS", 180)

# A name and not an address, which could point players' phones at their own networks.
AVATAR_HOST_PATTERN = re.compile(r"\.?([a-z0-9-]{1,63}\.)+[a-z][a-z0-9-]{0,62}")
AVATAR_HOSTS = [host.lower() for host in environment.words("WHIST_AVATAR_HOSTS")]
if not all(map(AVATAR_HOST_PATTERN.fullmatch, AVATAR_HOSTS)):
    raise SystemExit("WHIST_AVATAR_HOSTS must list host names, such as cdn.example.com or .example.com.")
