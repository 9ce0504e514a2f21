"""docs/apollo.md and examples/apollo, with the real Apollo Client, urql and graphql-ws. The checks are in apollo/."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.programs import require
from tests.support.service import ROOT, Service

EXAMPLE = ROOT / "examples/apollo"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    require("npm")
    leftovers = shutil.ignore_patterns("node_modules", "package-lock.json")
    copy = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("apollo") / "example", ignore=leftovers)
    shutil.copytree(Path(__file__).parent / "apollo", copy / "checks")
    install = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
    done = subprocess.run(install, cwd=copy, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return copy


def node(project, service, check):
    """Apollo warns of lost data only under the condition `development`."""
    command = ["node", "--conditions=development", f"checks/{check}.js"]
    return {"args": command, "cwd": project, "env": os.environ | {"SERVICE_URL": service.url}, "text": True}


def test_the_guide_prints_the_examples_own_files():
    printed = re.findall(r"```js\n// (\S+)\n(.*?)```", guide := (ROOT / "docs/apollo.md").read_text(), re.DOTALL)
    assert len(printed) == guide.count("```js") > 0
    for name, code in printed:
        assert code == (EXAMPLE / name).read_text()


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.parametrize("check", ["http", "cache", "socket", "games"])
def test_the_clients_pass(project, service, check):
    done = subprocess.run(**node(project, service, check), capture_output=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_the_clients_outlast_a_stop_of_the_service(project, postgresql):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with Service(postgresql) as service, subprocess.Popen(**node(project, service, "restart"), **pipes) as clients:
        try:
            for step, do in (("stop", service.stop), ("start", service.start)):
                assert clients.stdout.readline() == f"{step}\n"
                do("web0")
                print("done", file=clients.stdin, flush=True)
            assert clients.wait(timeout=300) == 0
        finally:
            clients.kill()
