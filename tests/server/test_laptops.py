"""What Windows and macOS need, as far as Linux can show it. tests/under_wine.py runs the rest."""

import ast
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest
from django.db import connection
from packaging.requirements import Requirement

from tests.support.games import play_my_turns
from tests.support.service import ROOT, Service

INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64"}
WINDOWS_ON_ARM = {"sys_platform": "win32", "platform_machine": "ARM64"}
HEAVY = {"numba", "llvmlite", "psycopg", "rustworkx"}
UNIX_MODULES = {"fcntl", "grp", "pwd", "resource", "termios"}


def python(code, **env):
    env = {"PATH": os.environ["PATH"]} | {name: str(value) for name, value in env.items()}
    return subprocess.run([sys.executable, "-c", code], env=env, cwd=ROOT, capture_output=True, text=True)


@pytest.fixture
def bare_python(tmp_path):
    """A Python whose packages are this one's, less the heavy ones."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    (packages,) = (tmp_path / "bare").glob("lib/*/site-packages")
    for each in Path(sysconfig.get_path("purelib")).iterdir():
        if not each.name.startswith(tuple(HEAVY)):
            (packages / each.name).symlink_to(each)
    return str(tmp_path / "bare/bin/python")


@pytest.mark.parametrize(
    ("machine", "lacks"),
    [
        ({"sys_platform": "linux", "platform_machine": "x86_64"}, set()),
        ({"sys_platform": "linux", "platform_machine": "aarch64"}, set()),
        ({"sys_platform": "darwin", "platform_machine": "arm64"}, set()),
        ({"sys_platform": "win32", "platform_machine": "AMD64"}, set()),
        (INTEL_MAC, {"numba", "llvmlite"}),
        (WINDOWS_ON_ARM, {"psycopg", "rustworkx"}),
        (WINDOWS_ON_ARM | {"python_version": "3.11"}, HEAVY),
    ],
)
def test_a_package_is_left_out_only_where_it_has_no_wheel(machine, lacks):
    listed = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    machine = {"python_version": "3.13"} | machine
    installed = {each.name for each in listed if not each.marker or each.marker.evaluate(machine)}
    assert HEAVY - installed == lacks
    assert installed & {"rustworkx", "networkx"}


@pytest.mark.parametrize(("name", "machine"), [("cryptography", INTEL_MAC), ("numpy", {"python_version": "3.15"})])
def test_a_locked_version_does_not_bind_where_it_has_no_wheel(name, machine):
    locked = Requirement(re.search(rf"^{name}==.*", (ROOT / "constraints.txt").read_text(), re.MULTILINE)[0])
    assert locked.marker and not locked.marker.evaluate(machine)


@pytest.mark.slow
def test_without_numba_the_club_bot_plays_for_the_expert_and_a_review_is_refused(bare_python):
    with Service(whist=[bare_python, str(ROOT / "manage.py")]) as service:
        me = service.api().guest()
        table = me.post("/tables", {"variant": "classic", "rules": {"hands": 1}, "bot_delay_ms": 0}, 201)["id"]
        me.post(f"/tables/{table}/bots", {"level": "expert"})
        me.post(f"/tables/{table}/start")
        assert play_my_turns(me, table)["status"] == "finished"
        assert "lacks numba" in me.refused("GET", f"/tables/{table}/hands/1/review")["detail"]
        assert "the club bot plays for the expert" in service.log() and "Traceback" not in service.log()
        assert "needs numba" in service.run("compile_bots", check=False).stderr


def test_without_psycopg_a_database_url_is_refused_in_one_line(bare_python, tmp_path):
    env = {"WHIST_DATA_DIR": str(tmp_path), "DATABASE_URL": "postgresql://whist@127.0.0.1/whist"}
    done = subprocess.run([bare_python, "manage.py", "serve"], env=env, cwd=ROOT, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert line.startswith("DATABASE_URL needs psycopg")


def test_without_rustworkx_the_cheapest_matching_is_still_found(bare_python):
    code = """from games.tournaments.formats.matching import cheapest_matching
costs = {(0, 1): 0, (1, 2): 2, (0, 3): 2, (2, 3): 9, (3, 4): 0, (4, 5): 50}
print(cheapest_matching(7, costs), cheapest_matching(2, {}))"""
    done = subprocess.run([bare_python, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "[(0, 3), (1, 2), (4, 5)] []\n", done.stderr


def test_too_old_a_sqlite_is_refused_in_one_line(tmp_path):
    old = "import sqlite3; sqlite3.sqlite_version_info, sqlite3.sqlite_version = (3, 34, 1), '3.34.1'"
    (line,) = python(f"{old}; import whist_service.settings", WHIST_DATA_DIR=tmp_path).stderr.splitlines()
    assert "needs SQLite 3.35 or later, and this Python has 3.34.1" in line


def test_sqlite_syncs_fully(db):
    if connection.vendor != "sqlite":
        pytest.skip("It is a setting of SQLite.")
    with connection.cursor() as cursor:
        assert [cursor.execute(f"PRAGMA {name}").fetchone() for name in ("synchronous", "fullfsync")] == [(2,), (1,)]


def test_processes_that_start_together_share_one_private_key(tmp_path):
    code = """from concurrent.futures import ThreadPoolExecutor
import os, tempfile
from whist_service.settings.environment import generated_secret_key
os.environ["WHIST_DATA_DIR"] += "/new"
print(len(set(ThreadPoolExecutor(8).map(lambda _: generated_secret_key(), range(8)))))"""
    assert python(code, WHIST_DATA_DIR=tmp_path).stdout == "1\n"
    assert (tmp_path / "new/secret-key").stat().st_mode & 0o077 == 0


def test_the_source_has_nothing_that_only_unix_runs():
    found = []
    for path in (each for package in ("whist_service", "games", "accounts") for each in (ROOT / package).rglob("*.py")):
        source = path.read_text()
        found += [(path, each) for each in re.findall(r"^(?:import|from) (\w+)", source, re.M) if each in UNIX_MODULES]
        found += [(path, each) for each in re.findall(r"%-[dmHIjMS]\b", source)]
        if re.search(r"(?<![\w.])open\(|_text\(", source):
            found += [(path, ast.unparse(node)) for node in ast.walk(ast.parse(source)) if lacks_an_encoding(node)]
    assert found == []


def lacks_an_encoding(node):
    """Windows would then use its own code page, and garble æ, ø and å."""
    call = ast.unparse(node) if isinstance(node, ast.Call) else ""
    opens_text = call and re.search(r"^open$|\.(read|write)_text$", ast.unparse(node.func))
    return opens_text and "encoding=" not in call and not re.search(r"'[rwax]\+?b'", call)
