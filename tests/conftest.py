import os
import signal
from datetime import date
from random import Random
from types import SimpleNamespace

import httpx
import pytest
from django.db import connections
from django.utils import translation
from hypothesis import HealthCheck, settings

from tests.support.api import Api
from tests.support.in_process import in_process_api
from tests.support.programs import require
from tests.support.service import Service, copy_migrated_sqlite
from whist_service.server import gc_tuning

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the programs that tests stop that way would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

_deals = Random()


def pytest_addoption(parser):
    parser.addoption("--deal-seed", default="0", help="Deal other cards at the tables made in the tests' own process.")


def pytest_collection_finish():
    gc_tuning.collect_less_often()
    gc_tuning.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup(fixturedef, request):
    if fixturedef.scope != "function":  # Any test may be the first to need it.
        _deals.seed(f"{request.config.option.deal_seed}:{fixturedef.argname}")


@pytest.fixture(scope="session", autouse=True)
def seeded_secrets():
    from games.daily.services import boards
    from games.tables.services import seating
    from games.tournaments.services import online, roster

    with pytest.MonkeyPatch.context() as patch:
        for dealer in (seating, online, roster, boards):
            patch.setattr(dealer, "secrets", SimpleNamespace(token_bytes=_deals.randbytes))
        yield


@pytest.fixture(scope="session", autouse=True)
def one_day():
    """The daily deal has one date in this process, so no test meets a midnight. A `service` has the real date."""
    from games.daily import days

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(days, "today", lambda: date(2026, 3, 30))
        yield


@pytest.fixture(autouse=True)
def seeded_deals(request):
    """A test gets the same cards in every run. A `service` still deals at random."""
    _deals.seed(f"{request.config.option.deal_seed}:{request.node.nodeid}")


@pytest.fixture(autouse=True)
def english_again():
    """A page leaves its language active in the thread, which the next test shares."""
    yield
    translation.deactivate()


@pytest.fixture(scope="session")
def django_db_keepdb(postgresql):
    return not postgresql


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings, postgresql):
    """SQLite starts from the file that services start from, so that a worker migrates once."""
    if not postgresql:
        copy_migrated_sqlite(connections["default"].settings_dict["TEST"]["NAME"])


@pytest.fixture
def api(db):
    """A caller who has not signed in, served inside this process and the test's transaction. No worker runs."""
    with httpx.Client(transport=httpx.WSGITransport(app=in_process_api), base_url="http://testserver") as http:
        yield Api(http)


@pytest.fixture(scope="session")
def postgresql():
    """The server's URL when the suite runs on PostgreSQL, and None when it runs embedded."""
    return os.environ.get("DATABASE_URL")


@pytest.fixture(scope="session")
def service(postgresql):
    """One real service for all tests that neither stop nor configure it."""
    with Service(postgresql) as running:
        yield running


@pytest.fixture(scope="session")
def calling_service(postgresql):
    """Like `service`, but it may call receivers and providers on loopback."""
    with Service(postgresql, env={"WHIST_DELIVER_TO": "127.0.0.1"}) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    advice = "Install Chromium, or name it in CHROMIUM."
    chromium = os.environ.get("CHROMIUM") or require("chromium", "google-chrome", advice=advice)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])
        yield launched
        launched.close()


@pytest.fixture
def small_pools(transactional_db, settings, monkeypatch):
    """Lets a test serve the ASGI application in this process: a new hub, and one thread in each pool."""
    from games.live.fanout.hub import get_hub
    from whist_service.kernel import pools, stopping

    settings.REDIS_URL = ""
    monkeypatch.setattr(stopping, "closers", [])
    names = ("moves", "api", "slow", "costly", "external", "live", "pages")
    for name in names:
        monkeypatch.setattr(pools, name, pools.ThreadPool(name, 1, queue_timeout=60, run_timeout=60))
    yield pools
    get_hub.cache_clear()
    for name in names:
        getattr(pools, name)._executor.submit(connections.close_all).result()
