"""examples/typescript, built from a running service's schema as its README says."""

import re
import shutil
import subprocess

import pytest

from tests.support.programs import require
from tests.support.service import ROOT


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_a_generated_client_compiles_and_plays_both_variants(service, tmp_path):
    require("npm")
    leftovers = shutil.ignore_patterns("node_modules", "build", "schema.d.ts", "package-lock.json")
    project = shutil.copytree(ROOT / "examples/typescript", tmp_path / "client", ignore=leftovers)

    def npm(*arguments, succeeds=True):
        done = subprocess.run(["npm", *arguments], cwd=project, capture_output=True, text=True)
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        return done.stdout

    npm("install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier")
    npm("run", "generate", "--", f"{service.url}/api/v1/openapi.json")
    npm("run", "build")
    for variant in ("classic", "norwegian"):
        assert re.search(r"(NS|EW) won", npm("run", "play", "--", service.url, variant))

    # The types are tight enough to catch a mistake.
    source = project / "play.ts"
    source.write_text(source.read_text().replace('bid: "pass"', 'bid: "double"'))
    assert '"double"' in npm("run", "build", succeeds=False)
