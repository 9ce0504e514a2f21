"""The code of docs/writing-a-bot.md, run with the built package in a new environment, over a bad network."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
import venv

import pytest

from tests.clients.python_support import FIRST_BOT, FOLLOWING, GUIDE, PLAYING_PEOPLE, BadNetwork, moves_by
from tests.support.api import eventually
from tests.support.games import against_bots
from tests.support.service import ROOT, WHIST, Service

pytestmark = pytest.mark.slow
TABLES = 54  # More than a user may have streams.
ENV = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, cwd=None, **variables):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=ENV | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """An author's directory: the guide's programs, and an environment with nothing but the client."""
    project = tmp_path_factory.mktemp("bot")
    source = shutil.copytree(ROOT / "clients/python", project / "source")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", project, source)
    venv.create(project / "venv")
    pip = [sys.executable, "-m", "pip", "--python", project / "venv/bin/python"]
    run(*pip, "install", "--quiet", "--no-compile", *project.glob("whist_client-*.whl"))
    for name, code in {"bot.py": FIRST_BOT, "people.py": PLAYING_PEOPLE, "follow.py": FOLLOWING}.items():
        (project / name).write_text(code)
    assert list(project.glob("venv/lib/*/site-packages/whist_client/py.typed"))
    return project


def test_the_first_bot_plays_both_variants(project, service):
    with BadNetwork(service) as network:
        done = run("venv/bin/python", "bot.py", network.url, cwd=project)
    assert [line.split()[1] for line in done.stdout.splitlines()] == ["norwegian", "classic"]
    assert done.stderr == ""
    # Thirteen cards at each table, and a bid unless an earlier grand ended the bidding. A score may be 0-0.
    assert network.seen["POST /tables/ID/actions"] in (26, 27)
    assert network.statuses.keys() <= {200, 201}


def test_the_arena_measures_the_first_bot(project):
    arguments = re.search(r"```sh\nwhist (arena .*)", GUIDE)[1].split()
    row = run(*WHIST, *arguments, "--games=classic", "--processes=1", cwd=project).stdout.splitlines()[1]
    assert float(re.fullmatch(r"classic +bot.py:choose v random +200 +(\S+) .*", row)[1]) > 1


def test_a_table_is_followed_across_dropped_connections(project, service):
    me = service.api().guest()
    table_id = against_bots(me, "norwegian", turn_seconds=120)

    def lose(line, count):
        if line.endswith("/actions") and count == 8:
            network.drop_all()
        return count == 3

    with BadNetwork(service, lose) as network:
        variables = {"WHIST_URL": network.url, "WHIST_TOKEN": me.token, "WHIST_TABLE": table_id}
        *turns, end = run("venv/bin/python", "follow.py", cwd=project, **variables).stdout.splitlines()
    assert end == f"Final score: {me.view(table_id)['score']}"
    assert all(0 < float(line.split()[-1]) < 180 for line in turns)
    assert moves_by(me, table_id).keys() == {"player"}
    assert network.lost["POST /tables/ID/actions"] == 1 and network.seen["GET /tables/ID/stream"] > 1


def test_a_bot_plays_many_tables_with_rate_limits_on_and_misses_no_turn(project, tmp_path):
    def lose(line, count):
        if line.endswith("/actions") and count % 200 == 0:
            network.drop_all()
        return line.endswith("/actions") and count % 25 == 1

    def start(number):
        return against_bots(me, ("classic", "norwegian")[number % 2], turn_seconds=120)

    with Service(env={"WHIST_RATE_LIMITS": "on"}) as service, BadNetwork(service, lose) as network:
        me, host = service.api().account(), service.api().guest()
        key = me.post("/me/keys", {"name": "Bot", "scopes": ["read", "play"]}, 201)["token"]
        table_ids = [start(number) for number in range(TABLES // 2)]
        env, log = ENV | {"WHIST_URL": network.url, "WHIST_TOKEN": key}, tmp_path / "bot.log"
        with log.open("w") as file:
            bot = subprocess.Popen(["venv/bin/python", "people.py"], cwd=project, env=env, stderr=file)
        try:
            eventually(lambda: network.seen["GET /me/stream"])
            table_ids += [start(number) for number in range(TABLES // 2)]
            invited_to = host.post("/tables", {"variant": "classic"}, 201)["id"]
            host.post(f"/tables/{invited_to}/invitations", {"user_id": me.id}, 201)
            # Slowly, since these requests count against the bot's limit.
            eventually(lambda: time.sleep(1) or not me.get("/tables?status=playing&limit=1")["items"], 300)
            bot.send_signal(signal.SIGINT)
            assert bot.wait(30) == 0
        finally:
            bot.kill()
        assert {by for table_id in table_ids for by in moves_by(me, table_id)} == {"player"}
        assert me.view(invited_to)["my_seat"] == "E"
    assert not re.search("ERROR|Traceback|too late", log.read_text()), log.read_text()
    assert network.lost["POST /tables/ID/actions"] > 20 and network.seen["GET /me/stream"] > 1
    assert not network.statuses[429]
