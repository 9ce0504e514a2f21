"""The real service in processes of its own, on loopback."""

import atexit
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg

from tests.support.api import Api, eventually

ROOT = Path(__file__).parents[2]
WHIST = (sys.executable, str(ROOT / "manage.py"))
_SQLITE_FILE = "whist.sqlite3"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Service:
    """Embedded; or, given a PostgreSQL server, a new database there with a Redis, a worker and a scheduler.

    Its processes are named `web0`, `web1`, ..., `worker`, `scheduler` and `redis`.
    """

    def __init__(self, postgresql=None, *, webs=1, env=None, whist=WHIST):
        self.postgresql, self.whist = postgresql, whist
        self.directory = Path(tempfile.mkdtemp(prefix="whist-service-"))
        self.ports = [free_port() for _ in range(webs)]
        self.urls = [f"http://127.0.0.1:{port}" for port in self.ports]
        self.url = self.urls[0]
        self.processes = {}
        self.commands = {f"web{n}": [*whist, "serve", "--port", str(port)] for n, port in enumerate(self.ports)}
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("WHIST_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "PYTHONDONTWRITEBYTECODE"))
        } | {"WHIST_DATA_DIR": str(self.directory), "WHIST_RATE_LIMITS": "off", "WHIST_DELIVER_TO": "nowhere"}
        if postgresql:
            self._database, self.redis_port = f"whist_{secrets.token_hex(6)}", free_port()
            self.env["DATABASE_URL"] = urlsplit(postgresql)._replace(path=f"/{self._database}").geturl()
            self.env["REDIS_URL"] = f"redis://127.0.0.1:{self.redis_port}"
            redis = ["redis-server", "--port", str(self.redis_port), "--bind", "127.0.0.1", "--save", ""]
            others = {"worker": [*whist, "worker"], "scheduler": [*whist, "scheduler"]}
            self.commands = {"redis": redis} | self.commands | others
        self.env |= env or {}
        self._clients = []

    def __enter__(self):
        self._create_database()
        try:
            self.start(*self.commands)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self.stop(*self.processes, how=signal.SIGKILL)
        self._remove_data()

    def start(self, *names):
        for name in names:
            with (self.directory / f"{name}.log").open("w") as log:
                self.processes[name] = subprocess.Popen(
                    self.commands[name], env=self.env, cwd=self.directory, stdout=log, stderr=log, process_group=0
                )
        for name in names:
            eventually(lambda name=name: self._is_ready(name), seconds=120, what=name)

    def stop(self, *names, how=signal.SIGINT):
        """Returns the exit statuses."""
        for name in names:
            if self.processes[name].poll() is None:
                os.killpg(self.processes[name].pid, how)
        statuses = [self.processes[name].wait(timeout=60) for name in names]
        for name in names:  # Only now, so that `__exit__` kills one that would not stop.
            del self.processes[name]
        return statuses

    def api(self, web=0):
        """A caller who has not signed in. `.guest()` and `.account()` give ones who have."""
        self._clients.append(httpx.Client(base_url=self.urls[web], timeout=60, trust_env=False, verify=False))
        return Api(self._clients[-1])

    def run(self, *arguments, env=None, check=True):
        """Run a `whist` command against this service."""
        command = [*self.whist, *map(str, arguments)]
        done = subprocess.run(command, env=self.env | (env or {}), cwd=self.directory, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def log(self, name="*"):
        return "".join(path.read_text() for path in sorted(self.directory.glob(f"{name}.log")))

    def _create_database(self):
        """Copy a migrated one, which saves ten seconds. Not for another program or server, or with nothing to run."""
        is_usual = self.commands and self.whist == WHIST and self.postgresql in (None, os.environ.get("DATABASE_URL"))
        if self.postgresql:
            template = _migrated(self.postgresql)._database if is_usual else "DEFAULT"
            self._administer(f"CREATE DATABASE {self._database} TEMPLATE {template}")
        elif is_usual and not (self.directory / _SQLITE_FILE).exists():
            copy_migrated_sqlite(self.directory)

    def _remove_data(self):
        if self.postgresql:
            self._administer(f"DROP DATABASE {self._database} WITH (FORCE)")
        shutil.rmtree(self.directory, ignore_errors=True)

    def _is_ready(self, name):
        assert self.processes[name].poll() is None, f"{name} ended:\n{self.log(name)}"
        if name == "redis":
            return is_listening(self.redis_port)
        if name.startswith("web"):
            return is_listening(self.ports[int(name.removeprefix("web"))])
        return any(greeting in self.log(name) for greeting in ("Working on", "Scheduling"))

    def _administer(self, statement):
        with psycopg.connect(self.postgresql, autocommit=True) as connection:
            connection.execute(statement)


def copy_migrated_sqlite(destination):
    shutil.copy(_migrated(None).directory / _SQLITE_FILE, destination)


@cache
def _migrated(postgresql):
    """A service that is never started, with an empty database of today's schema."""
    blank = Service(postgresql)
    if postgresql:
        blank._administer(f"CREATE DATABASE {blank._database}")
    atexit.register(blank._remove_data)
    blank.run("migrate")
    return blank
