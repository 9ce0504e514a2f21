"""A PostgreSQL server of one's own, on loopback, for whatever must kill it or count its CPU time."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from tests.support.api import eventually
from tests.support.postgresql_programs import find_program
from tests.support.service import free_port, is_listening


class Cluster:
    """With PostgreSQL's default settings, so every commit is synced.

    With `standby_of` it follows that cluster. With `disk` its tables are in that directory, and its WAL is not.
    """

    def __init__(self, *options, standby_of=None, disk=None):
        self._options, self._primary = options, standby_of
        self.directory = Path(tempfile.mkdtemp(prefix="whist-postgresql-"))
        self.port = free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        self.process = None
        self._data = (disk or self.directory) / "data"
        self._owner = _owner_of(self.directory)

    def __enter__(self):
        try:
            if self._primary:
                making = ["pg_basebackup", "-d", self._primary.url, "--write-recovery-conf", "--checkpoint=fast"]
            else:
                making = ["initdb", "-U", "postgres", "--auth=trust", "--encoding=UTF8", "--locale=C"]
            assert self._launch(*making, "--no-sync", "--waldir", self.directory / "wal").wait() == 0, self.log()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process:
            self.signal(signal.SIGCONT)
            self.process.send_signal(signal.SIGQUIT)  # Unlike a kill, it frees the shared memory.
            self.process.wait()
        shutil.rmtree(self.directory, ignore_errors=True)

    def start(self):
        self.process = self._launch("postgres", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", *self._options)
        eventually(self._is_ready, seconds=120, what="PostgreSQL")

    def kill(self):
        killed = self.signal(signal.SIGKILL)
        self.process.wait()
        self.process = None
        eventually(lambda: not any(map(_is_alive, killed)), what="PostgreSQL to end")

    def signal(self, number):
        """To the server and its backends, which are each in a process group of their own."""
        if self.process.poll() is not None:
            return []
        server = psutil.Process(self.process.pid)
        server.suspend()  # So that it starts no backend meanwhile.
        family = [*server.children(), server]
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        return family

    def log(self):
        return (self.directory / "log").read_text()

    def _launch(self, program, *options):
        command = [find_program(program), "-D", self._data, *options]
        with (self.directory / "log").open("a") as log:
            return subprocess.Popen(command, cwd=self.directory, stdout=log, stderr=log, process_group=0, **self._owner)

    def _is_ready(self):
        assert self.process.poll() is None, f"PostgreSQL ended:\n{self.log()}"
        with suppress(psycopg.OperationalError), psycopg.connect(self.url, connect_timeout=2):
            return True
        return False


class Pooler:
    """PgBouncer in transaction mode, in front of a cluster. It has fewer connections than the service has threads."""

    def __init__(self, cluster):
        self.port, self._directory = free_port(), cluster.directory
        self.url = cluster.url.replace(f":{cluster.port}", f":{self.port}")
        (self._directory / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={cluster.port} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\nmax_client_conn = 500\ndefault_pool_size = 10\nserver_login_retry = 1\n"
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        if not (program := shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")):
            raise RuntimeError("`pgbouncer` is not on the PATH. Install PgBouncer.")
        command = [program, "--quiet", "pgbouncer.ini"]
        self._process = subprocess.Popen(command, cwd=self._directory, **_owner_of(self._directory))
        eventually(lambda: is_listening(self.port), what="PgBouncer")

    def kill(self):
        self._process.kill()
        self._process.wait()


def _owner_of(directory):
    """Options for `Popen`. PostgreSQL and PgBouncer refuse to run as root, so root gives them the directory."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    os.chown(directory, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
