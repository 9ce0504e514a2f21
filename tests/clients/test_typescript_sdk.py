"""The TypeScript SDK, built, installed and used as its guide says."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.programs import require
from tests.support.service import ROOT

pytestmark = pytest.mark.slow
QUIET = {f"npm_config_{name}": "false" for name in ("audit", "fund", "update_notifier")}
TSC = "npx tsc --strict --skipDefaultLibCheck --target ES2022 --module NodeNext"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/typescript.md").read_text(), re.DOTALL)


def run(script, project, **env):
    env = os.environ | QUIET | env
    done = subprocess.run(["bash", "-e", "-c", script], cwd=project, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def new_project(directory, install):
    """Installs from a copy of the checkout, since npm builds the types beside the source."""
    require("npm")
    checkout, project = directory / "checkout", directory / "project"
    leftovers = shutil.ignore_patterns("node_modules", "dist")
    shutil.copytree(ROOT / "clients/typescript", checkout / "clients/typescript", ignore=leftovers)
    (checkout / "docs").mkdir()
    shutil.copy(ROOT / "docs/openapi.json", checkout / "docs")
    shutil.copytree(Path(__file__).parent / "typescript", project)
    (project / "package.json").write_text('{"type": "module"}')
    run(install, project, WHIST=str(checkout))
    return project


def test_it_installs_by_path_with_its_types(tmp_path):
    project = new_project(tmp_path, blocks("sh")[0])
    assert "TableView" in (project / "node_modules/whist-client/dist/types.d.ts").read_text()
    assert run("""node -e 'import("whist-client").then(sdk => console.log(...Object.keys(sdk)))'""", project) == (
        "Whist WhistError\n"
    )


def test_from_its_tarball_the_guide_compiles_and_plays_and_bad_networks_lose_nothing(service, tmp_path):
    """One test, so that the package is built once."""
    project = new_project(tmp_path, blocks("sh")[1])
    assert [each.name for each in (project / "node_modules").glob("[!.]*")] == ["whist-client"]

    run("npm install typescript@~5.9.3", project)
    (project / "guide.ts").write_text("\n".join(blocks("ts")).replace("http://127.0.0.1:8000", service.url))
    run(f"{TSC} guide.ts mistakes.ts", project)
    lines = run("node guide.js", project).splitlines()
    assert {"400 invalid turn_seconds", "Ada"} < set(lines)
    assert len([line for line in lines if re.fullmatch("(NS|EW) won|A draw", line)]) == 1

    assert "# fail 0" in run("node --test-reporter=tap sdk.test.js", project, WHIST_URL=service.url)
