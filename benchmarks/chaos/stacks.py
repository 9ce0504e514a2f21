"""The services that a chaos run strikes, each with all its parts on loopback."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tests.support.cluster import Cluster, Pooler
from tests.support.metrics import metric
from tests.support.service import Service, free_port
from tests.support.silence import Proxy


@dataclass
class Stack:
    service: Service
    disk: Path | None
    """A small disk that holds the database, if this user may mount one."""

    def metric(self, name: str) -> float:
        return float(metric(int(self.service.commands["web0"][-1]), name))


@dataclass
class FullStack(Stack):
    cluster: Cluster
    pooler: Pooler | None
    to_database: Proxy
    to_redis: Proxy


@contextmanager
def _embedded() -> Iterator[Stack]:
    with _small_disk() as disk, _watched(Service(env={"WHIST_DATA_DIR": str(disk)} if disk else {})) as service:
        yield Stack(service, disk)


@contextmanager
def _on_postgresql(*, pooled: bool) -> Iterator[Stack]:
    with ExitStack() as parts:
        disk = None if pooled else parts.enter_context(_small_disk())
        cluster = parts.enter_context(Cluster("-c", "max_connections=300", disk=disk))
        pooler = parts.enter_context(Pooler(cluster)) if pooled else None
        service = Service(cluster.url, webs=2)
        service.commands["worker1"] = service.commands["worker"]
        to_database, to_redis = (parts.enter_context(Proxy(service.env[name])) for name in _URLS)
        to_database.target_port = (pooler or cluster).port
        service.env.update(zip(_URLS, (to_database.url, to_redis.url), strict=True))
        yield FullStack(parts.enter_context(_watched(service)), disk, cluster, pooler, to_database, to_redis)


def _watched(service: Service) -> Service:
    service.commands["web0"] += ["--metrics-port", str(free_port())]
    return service


@contextmanager
def _small_disk() -> Iterator[Path | None]:
    with tempfile.TemporaryDirectory(prefix="whist-disk-") as directory:
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", directory]).returncode:
            print("  The full disk is left out: it needs the right to mount a tmpfs.")
            yield None
            return
        try:
            yield Path(directory)
        finally:
            subprocess.run(["umount", "--lazy", directory], check=True)


_URLS = ("DATABASE_URL", "REDIS_URL")
TARGETS = {
    "embedded": _embedded,
    "postgresql": partial(_on_postgresql, pooled=False),
    "pgbouncer": partial(_on_postgresql, pooled=True),
}
