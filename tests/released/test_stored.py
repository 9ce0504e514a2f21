import json
import signal
import sqlite3
from contextlib import closing
from typing import get_args

import pytest

from games.rules.events import Event
from tests.released import logs
from tests.released.compatibility import losses
from tests.released.files import RELEASES, SETTINGS, read
from tests.support.api import Api
from tests.support.games import play_my_turns
from tests.support.service import Service

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
MIGRATE_AS_RECORDED = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

executor, history = MigrationExecutor(connection), {history}
executor.migrate([each for each in history if each in executor.loader.graph.nodes])
for app, name in set(history) - set(executor.recorder.applied_migrations()):
    executor.recorder.record_applied(app, name)
"""


def games_of(release):
    return [json.loads(line) for line in (release / "logs.jsonl").read_text().splitlines()]


def test_every_type_of_event_is_on_record():
    recorded = {event["type"] for release in RELEASES for game in games_of(release) for event in game["log"]}
    assert recorded >= {kind.__struct_config__.tag for kind in get_args(Event)}


@each_release
def test_old_logs_replay_to_the_same_views(release):
    for game in games_of(release):
        for view in game["views"]:
            shown = logs.shown(game["log"], game["format"], view["seq"], view["seat"])
            assert list(losses(view["shown"], shown, exact_lists=True)) == []


def assert_it_opens_whole_and_plays_on(service, release):
    kept = json.loads(read(release, "answers.json"))
    me = Api(service.api().http, kept["token"])
    for path, answer in kept["answers"].items():
        assert list(losses(answer, me.get(path), path)) == []
    user = kept["answers"]["/me"]
    assert service.api().post("/auth/login", kept["login"])["user"]["id"] == user["id"]
    assert Api(me.http, kept["key"]).get("/me")["id"] == user["id"]

    assert play_my_turns(me, kept["unfinished"]["table"])["status"] == "finished"
    assert len(me.post(kept["unfinished"]["drive"] + "/rounds/2/start")["matches"]) == 2
    service.run("verify_tables")


@each_release
@pytest.mark.slow
def test_an_old_backup_restores_whole_and_plays_on(release, postgresql):
    with Service(postgresql, env=SETTINGS) as service:
        service.stop(*(stopped := [name for name in service.processes if name != "redis"]), how=signal.SIGKILL)
        (backup := service.directory / "old.backup").write_bytes(read(release, "database.backup"))
        assert service.run("restore", backup, "--replace").stderr == ""
        service.start(*stopped)
        assert_it_opens_whole_and_plays_on(service, release)


@each_release
def test_an_old_database_upgrades_in_place_and_plays_on(release):
    """A backup of SQLite is a copy of the database, with `django_migrations` as the release left it."""
    service = Service(env=SETTINGS)
    (service.directory / "whist.sqlite3").write_bytes(read(release, "database.backup"))
    with service:
        assert_it_opens_whole_and_plays_on(service, release)


@each_release
def test_postgresql_with_an_old_history_of_migrations_upgrades_and_is_backed_up(release, postgresql, tmp_path):
    if not postgresql:
        pytest.skip("It needs PostgreSQL.")
    (record := tmp_path / "record").write_bytes(read(release, "database.backup"))
    with closing(sqlite3.connect(record)) as database:
        history = database.execute("SELECT app, name FROM django_migrations ORDER BY id").fetchall()
    service = Service(postgresql, env=SETTINGS)
    service.commands = {}
    with service:
        service.run("shell", "--command", MIGRATE_AS_RECORDED.format(history=history))
        service.run("migrate")
        service.run("backup", tmp_path / "new.backup")
