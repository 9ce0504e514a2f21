import logging

import pytest
from django.db import connection

from tests.support.games import Game
from whist_service.kernel import errors
from whist_service.kernel.throttled_log import ThrottledLog


@pytest.fixture(autouse=True)
def fresh_log(monkeypatch):
    monkeypatch.setattr(errors, "_database_errors", ThrottledLog(logging.getLogger("test"), logging.ERROR))


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL raises a ProgrammingError, which Django logs.")
@pytest.mark.parametrize("route", ["REST", "GraphQL"])
def test_the_cause_of_a_503_is_logged_but_not_told_to_the_caller(api, caplog, route):
    me = (game := Game(api)).players["N"]
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE tables_table RENAME COLUMN roster TO renamed")
    request = ("GET", game.path) if route == "REST" else ("POST", "/graphql", {"query": '{ table(id: "t") { id } }'})
    for _ in range(3):
        answer = me.send(*request).text
        assert '"unavailable"' in answer and "roster" not in answer
    assert caplog.text.count("no such column: roster") == 1


def test_one_cause_does_not_hide_another_and_a_flood_is_bounded(caplog):
    log = ThrottledLog(logging.getLogger("test"), logging.ERROR)
    for line in ["locked", "locked", "no such column", *map(str, range(100))]:
        log.write(line)
    assert caplog.messages == ["locked", "no such column", *map(str, range(8))]
