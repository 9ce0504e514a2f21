"""What is measured. Each system is started afresh for each run, and nothing else runs beside it."""

import os
import shutil
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.moves import floor
from benchmarks.moves.meter import Load
from benchmarks.moves.peer_load import PeerLoad
from benchmarks.moves.whist_load import WhistLoad
from tests.support.api import eventually
from tests.support.cluster import Cluster
from tests.support.service import ROOT, WHIST, Service, free_port, is_listening

_PEER_SOURCE = Path(__file__).parent / "peer"
_PEER_INSTALLED = ROOT / "build" / "peer"
_LIMITS_ON = {"WHIST_RATE_LIMITS": "on"}
Command = tuple[str, ...]


class Running(NamedTuple):
    pids: list[int]
    loads: dict[str, Load]


@contextmanager
def embedded(options: Namespace, whist: Command = WHIST) -> Iterator[Running]:
    with Service(env=_LIMITS_ON, whist=whist) as service:
        yield _whist(service, [], options)


@contextmanager
def postgresql(options: Namespace, whist: Command = WHIST) -> Iterator[Running]:
    with Cluster() as cluster:
        service = Service(cluster.url, webs=options.webs, env=_LIMITS_ON, whist=whist)
        service.commands |= {f"worker{number}": service.commands["worker"] for number in range(1, options.workers)}
        with service:
            yield _whist(service, [cluster.process.pid], options)


@contextmanager
def peer(options: Namespace) -> Iterator[Running]:
    _install_peer()
    with _server("node", str(_PEER_INSTALLED / "server.js")) as (pids, port):
        yield Running(pids, {"": PeerLoad(port, options.hands)})


@contextmanager
def bare_handler(options: Namespace) -> Iterator[Running]:
    with _server(sys.executable, "-m", floor.__name__) as (pids, port):
        yield Running(pids, {"": partial(floor.load, port)})


SYSTEMS = {"embedded": embedded, "postgresql": postgresql, "peer": peer, "floor": bare_handler}


def whist_at(revision: str) -> Command:
    """The `whist` command of another commit, which runs on the packages that are installed now."""
    archive = subprocess.run(["git", "archive", revision], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    shutil.rmtree(checkout := ROOT / "build" / "against", ignore_errors=True)
    checkout.mkdir(parents=True)
    subprocess.run(["tar", "-x"], cwd=checkout, input=archive, check=True)
    return sys.executable, str(checkout / "manage.py")


def _whist(service: Service, other_pids: list[int], options: Namespace) -> Running:
    load = partial(WhistLoad, service.ports, options.hands)
    pids = [process.pid for process in service.processes.values()] + other_pids
    return Running(pids, {"rest": load(), "graphql": load(graphql=True), "bots": load(bots=True)})


@contextmanager
def _server(*command: str) -> Iterator[tuple[list[int], int]]:
    with Cluster() as cluster:
        port, env = free_port(), os.environ | {"NODE_ENV": "production"}
        process = subprocess.Popen([*command, str(port), cluster.url], cwd=ROOT, env=env)
        try:
            eventually(lambda: is_listening(port) or process.poll() is not None, seconds=120, what=command[0])
            yield [process.pid, cluster.process.pid], port
        finally:
            process.kill()
            process.wait()


def _install_peer() -> None:
    if not shutil.which("npm"):
        raise SystemExit("The peer needs Node.js and npm. Install them, or leave it out of --targets.")
    shutil.copytree(_PEER_SOURCE, _PEER_INSTALLED, dirs_exist_ok=True)
    if not (_PEER_INSTALLED / "node_modules" / ".package-lock.json").exists():
        install = ["npm", "install", "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run(install, cwd=_PEER_INSTALLED, stdout=sys.stderr, check=True)
