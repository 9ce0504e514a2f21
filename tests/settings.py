"""The product's settings, in a data directory of their own. DATABASE_URL and REDIS_URL are honoured."""

import atexit
import os
import shutil
import tempfile

os.environ["WHIST_DATA_DIR"] = tempfile.mkdtemp(prefix="whist-tests-")
os.environ["WHIST_RATE_LIMITS"] = "off"
# No webhook or push of any test leaves this machine.
os.environ["WHIST_DELIVER_TO"] = "nowhere"
# Playwright keeps an event loop running on the tests' thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
atexit.register(shutil.rmtree, os.environ["WHIST_DATA_DIR"], ignore_errors=True)

from whist_service.settings import *  # noqa: E402, F403
from whist_service.settings import DATA_DIR, DATABASES  # noqa: E402

# Otherwise every test's client lists all static files. A `service` runs with the product's settings.
WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory, so that threads race as they do in the product.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "tests.sqlite3")}
else:
    # So that two runs can share a server.
    DATABASES["default"]["TEST"] = {"NAME": f"whist_tests_{os.getpid()}"}
