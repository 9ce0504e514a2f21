"""docker-compose.yml as Compose reads it, with its commands run natively. Only hosts, ports and paths are changed."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import psutil
import psycopg
import pytest

from tests.support.api import Api, eventually
from tests.support.cluster import Cluster
from tests.support.games import against_bots, play_my_turns
from tests.support.metrics import metric
from tests.support.postgresql_programs import find_program
from tests.support.programs import require
from tests.support.service import ROOT, WHIST, free_port

pytestmark = pytest.mark.slow
PASSWORD = "p@ss/w:rd%20"


def compose_config(directory, dot_env):
    compose = require("docker-compose", advice="Install docker-compose. It needs no Docker engine.")
    shutil.copy(ROOT / "docker-compose.yml", directory)
    (directory / ".env").write_text(dot_env)
    command = [compose, "config", "--format", "json"]
    return subprocess.run(command, cwd=directory, env={"HOME": str(directory)}, capture_output=True, text=True)


class Stack(ExitStack):
    def __init__(self, services, directory):
        super().__init__()
        self.services, self.directory, self.processes = services, directory, {}
        self.ports = {port: free_port() for port in (6379, 8000, 9100, 9101, 9102)}

    def up(self):
        self._start_postgresql(**self.services["postgres"])
        self._start("redis", "--bind", "127.0.0.1")
        for name in ("web", "worker", "scheduler"):
            self._start(name)
        for name in self.services:
            eventually(lambda name=name: self.is_healthy(name), seconds=120, what=name)

    def is_healthy(self, name):
        ended = [each for each, process in self.processes.items() if process.poll() is not None]
        assert name not in ended, (self.directory / name).read_text()
        _, *check = self.services[name]["healthcheck"]["test"]
        check[0] = shutil.which(check[0]) or find_program(check[0])
        return subprocess.run(map(self._native, check), env={}, capture_output=True).returncode == 0

    def _start_postgresql(self, command, environment, **_):
        """As the image does: a role and a database of the given name, and a password over TCP."""
        cluster = self.enter_context(Cluster(*command[1:]))
        self.ports[5432], user = cluster.port, environment["POSTGRES_USER"]
        rules = cluster.directory / "data" / "pg_hba.conf"
        rules.write_text(f"host all {user} all scram-sha-256\n" + rules.read_text())
        with psycopg.connect(cluster.url, autocommit=True) as connection:
            connection.execute(f"CREATE ROLE {user} LOGIN PASSWORD '{environment['POSTGRES_PASSWORD']}'")
            connection.execute(f"CREATE DATABASE {user} OWNER {user}")
            connection.execute("SELECT pg_reload_conf()")

    def _start(self, name, *more):
        program, *arguments = map(self._native, self.services[name]["command"])
        env = {key: self._native(value) for key, value in self.services[name].get("environment", {}).items()}
        env |= {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "TMPDIR": str(self.directory)}
        command = [*(WHIST if program == "whist" else [program]), *arguments, *more]
        with (self.directory / name).open("w") as log:
            process = subprocess.Popen(command, env=env, cwd=self.directory, stdout=log, stderr=log, process_group=0)
        self.processes[name] = process
        self.callback(process.wait)
        self.callback(lambda: process.poll() is None and os.killpg(process.pid, signal.SIGKILL))

    def _native(self, word):
        word = re.sub(r"0\.0\.0\.0|(?<=[@/])(postgres|redis)(?=:\d)", "127.0.0.1", word)
        word = re.sub(r"\b\d{4}\b", lambda port: str(self.ports.get(int(port[0]), port[0])), word)
        return str(self.directory / "data") if word == "/data" else word


def test_there_is_no_default_password(tmp_path):
    refused = compose_config(tmp_path, "")
    assert refused.returncode != 0
    assert "POSTGRES_PASSWORD" in refused.stderr


def test_its_commands_play_a_game_add_up_their_metrics_and_stop_cleanly(tmp_path):
    config = compose_config(tmp_path, f"POSTGRES_PASSWORD={PASSWORD}\nWHIST_PUBLIC_URL=https://whist.example\n")
    assert (config.returncode, config.stderr) == (0, "")
    services = json.loads(config.stdout)["services"]
    published = [
        (name, port["host_ip"], port["target"]) for name in services for port in services[name].get("ports", [])
    ]
    assert published == [("web", "127.0.0.1", 8000)]

    with Stack(services, tmp_path) as stack:
        stack.up()
        web, behind_a_proxy = stack.processes["web"], {"Host": "whist.example", "X-Forwarded-Proto": "https"}
        http = httpx.Client(
            base_url=f"http://127.0.0.1:{stack.ports[8000]}",
            headers=behind_a_proxy,
            limits=httpx.Limits(max_keepalive_connections=0),  # So that both web processes get requests.
            timeout=60,
            trust_env=False,
        )
        player = Api(stack.enter_context(http)).guest()
        assert play_my_turns(player, against_bots(player))["status"] == "finished"
        assert http.get("/admin/login/").status_code == http.get("/static/admin/js/core.js").status_code == 200
        assert metric(stack.ports[9100], "whist_moves_total") == 13
        eventually(lambda: metric(stack.ports[9101], "whist_moves_total") == 39)

        with http.stream("GET", "/api/v1/me/stream", headers=player.headers):
            assert metric(stack.ports[9100], "whist_streams") == 1
            for child in psutil.Process(web.pid).children():
                if "--multiprocessing-fork" in child.cmdline():
                    child.kill()
            eventually(lambda: metric(stack.ports[9100], "whist_streams") == 0, seconds=120)
        assert player.get("/me")["id"] == player.id, "new web processes took over"
        assert metric(stack.ports[9100], "whist_moves_total") == 13

        with http.stream("GET", "/api/v1/me/stream", headers=player.headers) as stream:
            for name in ("web", "worker", "scheduler"):
                stack.processes[name].terminate()
            assert b"event: closed" in stream.read()
        assert [stack.processes[name].wait(60) for name in ("web", "worker", "scheduler")] == [0, 0, 0]
