"""The database and the broker. Without their URLs the service runs embedded."""

import sqlite3
import ssl
from contextlib import closing
from importlib.util import find_spec
from typing import Any

import dj_database_url

from whist_service.settings import environment

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"


def _require_capable_sqlite() -> None:
    remedy = "Install a newer Python, such as the one from python.org."
    if sqlite3.sqlite_version_info < (3, 35):  # A move is stored with UPDATE ... RETURNING.
        raise SystemExit(f"Whist needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}. {remedy}")
    try:
        with closing(sqlite3.connect(":memory:")) as probe:
            probe.execute("SELECT * FROM json_each('[]')")
    except sqlite3.OperationalError:
        raise SystemExit(f"Whist needs SQLite's JSON functions, which are built in from 3.38. {remedy}") from None


_database: dict[str, Any]
_form = "postgresql://USER:PASSWORD@HOST:PORT/NAME, or be left out for the embedded SQLite database"
if _url := environment.url("DATABASE_URL", ("postgresql", "postgres"), _form, path="/[^@]+", needs_host=False):
    if find_spec("psycopg") is None:
        raise SystemExit(
            "DATABASE_URL needs psycopg, PostgreSQL's driver, which is not installed. Windows on ARM lacks it. "
            "Leave DATABASE_URL out to use the embedded SQLite database."
        )
    _database = dict(dj_database_url.parse(_url))
    _options = {"connect_timeout": 2, "application_name": "whist"}
    # A server that vanishes without a word, as in a failover, would otherwise hold a thread for a quarter of an hour.
    _options |= {"tcp_user_timeout": 10_000, "keepalives_idle": 5, "keepalives_interval": 2, "keepalives_count": 3}
    _database["OPTIONS"] = _options | _database.get("OPTIONS", {})
else:
    _require_capable_sqlite()
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": environment.data_dir() / "whist.sqlite3",
        "OPTIONS": {
            # FULL syncs the log at each commit, so an answered move survives a power cut. macOS also needs
            # `fullfsync`, or its sync stops at the drive's cache.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }
# Connections last: every thread that has one belongs to a pool of fixed size.
DATABASES = {"default": _database | {"CONN_MAX_AGE": None}}

_form = "redis://:PASSWORD@HOST:PORT/NUMBER (rediss:// for TLS), or be left out to run embedded"
REDIS_URL = environment.url("REDIS_URL", ("redis", "rediss"), _form, path=r"/?\d*")

CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
# Left to itself, Celery would take any certificate.
CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED} if REDIS_URL.startswith("rediss://") else False
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {"polling_interval": 0.01}
if REDIS_URL:
    CELERY_BROKER_TRANSPORT = "whist_service.server.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        **{"socket_timeout": 2, "socket_connect_timeout": 1, "socket_keepalive": True, "max_retries": 0},
        "health_check_interval": 2,  # Finds a connection that has gone silent.
        "ack_emulation": False,  # Sweeps redo a lost job. So taking one writes nothing, and works in a full Redis.
    }
CELERY_BROKER_CHANNEL_ERROR_RETRY = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
# No limit: one queue's backlog must not keep another queue's jobs from being fetched.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_TIMER_PRECISION = 0.05
CELERY_WORKER_POOL = "whist_service.server.workers:QueuePool"
CELERY_WORKER_CONSUMER = "whist_service.server.workers:FastRetryConsumer"
CELERY_BEAT_SCHEDULER = "whist_service.server.scheduling:Scheduler"
CELERY_BEAT_MAX_LOOP_INTERVAL = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = bool(REDIS_URL)
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# It cancels only jobs that are acknowledged late, and none is. Unset, it is warned of whenever Redis goes.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
