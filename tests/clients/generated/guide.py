"""Runs the commands and the code of docs/generated-clients.md."""

import os
import re
import subprocess
from pathlib import Path

from tests.support.programs import require
from tests.support.service import ROOT

HERE = Path(__file__).parent
GUIDE = (ROOT / "docs/generated-clients.md").read_text()
# These programs run for seconds, so Java's optimising compiler costs more than it saves.
_ENV = {"JAVA_OPTS": "-XX:TieredStopAtLevel=1"}


def code(language):
    return re.search(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)[1]


def program(name):
    return Path(require(name)).resolve()


def run(*command, **env):
    done = subprocess.run(
        list(map(str, command)), cwd=ROOT, env=os.environ | _ENV | env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def generate(language, output):
    """Run the guide's command, with another directory for its output."""
    name, *arguments, _ = re.search(rf"^openapi-\S+ generate .* build/{language}$", GUIDE, re.MULTILINE)[0].split()
    if name == "openapi-generator-cli":
        program("java")
    run(program(name), *arguments, output)
    return output


def assert_played(output):
    """The guide's programs print each trick's winner, and then the score."""
    *tricks, score = output.splitlines()
    assert len(tricks) == 13
    assert all(re.fullmatch("[NESW] won a trick", line) for line in tricks)
    assert re.fullmatch(r"NS -?\d+, EW -?\d+", score)
