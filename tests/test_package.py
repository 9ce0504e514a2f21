"""The package, installed away from the checkout."""

import re
import subprocess
import sys
import tomllib
import venv

import pytest

from tests.support.games import against_bots, play_my_turns
from tests.support.service import ROOT, Service


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def wheel(directory):
    run(sys.executable, "-m", "build", "--outdir", directory, ROOT)  # By way of the source distribution.
    return next(directory.glob("*.whl"))


def git_url(directory):
    return f"git+{ROOT.as_uri()}"


def test_the_docker_image_is_given_all_that_the_wheel_is_built_from():
    target = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    allowed = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert {*target["packages"], *target["force-include"]} <= set(allowed)


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_service_plays_a_game_and_serves_its_pages(source, tmp_path, postgresql):
    if postgresql:
        pytest.skip("The package is the same on either database.")
    venv.create(tmp_path / "venv", with_pip=True)
    run(tmp_path / "venv/bin/pip", "install", "--quiet", source(tmp_path / "dist"))
    with Service(whist=[str(tmp_path / "venv/bin/whist")]) as service:
        me = service.api().guest()
        assert play_my_turns(me, against_bots(me, "norwegian"))["status"] == "finished"
        for page in ("/", "/play", "/graphql", "/api/v1/docs", "/admin/login/"):
            answer = me.http.get(page)
            assert answer.status_code == 200, page
            for asset in re.findall(r'"(/static/[^"]+\.\w+)"', answer.text):
                assert me.http.get(asset).status_code == 200, asset
        for module in (ROOT / "clients/typescript/src").glob("*.js"):
            assert me.http.get(f"/static/whist-client/{module.name}").text == module.read_text()
