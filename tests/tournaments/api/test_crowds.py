"""What a whole hall does at the same moment."""

import time
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.tables import store
from games.tournaments.selectors.shared import shared
from tests.support.tournaments import Evening, signed_in
from whist_service.kernel import work


def statements(call, *arguments):
    with CaptureQueriesContext(connection) as queries:
        call(*arguments)
    return len(queries)


@pytest.mark.parametrize("path", ["/standings", "/standings?top=2", "/prizes", "/rounds/1"])
def test_what_has_not_changed_is_not_worked_out_again(api, path):
    (evening := Evening(entrants=4, venue="hall")).play(1)
    first, second = api.guest(), api.guest()
    seen = first.get(evening.path + path)
    assert statements(second.get, evening.path + path) == 2, "the token and the revision"
    assert second.get(evening.path + path) == seen


def test_each_change_shows_at_once(api):
    evening = Evening(entrants=4, venue="hall")
    evening.start(1)
    reader = signed_in(api, evening.organiser)

    def scores():
        return {row["entry"]["number"]: row["score"] for row in reader.get(f"{evening.path}/standings")["rows"]}

    seen = [scores()]
    for change in (
        lambda: evening.score(1, {1: evening.sheet(9)}),
        lambda: evening.score(1, {1: evening.sheet(2)}, "The sheet was misread"),
        lambda: evening.enter(1, "Came late"),
    ):
        change()
        assert scores() == evening.scores() != seen[-1]
        seen.append(scores())


def test_those_who_waited_for_a_view_share_it_though_results_keep_coming(db):
    evening, builds = Evening(entrants=2, venue="hall"), []

    def build(_progress):
        builds.append(time.monotonic())
        evening.tournament.mark_changed()

    def read(**attempt):
        token = work.attempt.set(work.Attempt(is_repeatable=True, **attempt))
        shared(evening.id, build)
        work.attempt.reset(token)
        return len(builds)

    crowd = time.monotonic()
    assert [read(arrived=crowd), read(arrived=crowd), read(arrived=crowd, has_written=True), read()] == [1, 1, 2, 3]


def test_a_round_is_dealt_in_as_many_statements_whatever_its_size(db):
    small, large = (Evening(entrants=count, venue="online") for count in (4, 16))
    assert statements(large.start, 1) == statements(small.start, 1)


def test_with_a_distant_database_every_first_clock_is_whole_at_the_commit(db):
    def far_away(execute, *statement):
        time.sleep(0.02)
        return execute(*statement)

    evening = Evening(entrants=8, venue="online", turn_seconds=5)
    with connection.execute_wrapper(far_away):
        matches = evening.start(1).matches
    whole = timezone.now() + timedelta(seconds=5)
    assert [store.load(match.table_id).due_at >= whole for match in matches] == [True] * 4


def test_asking_for_rounds_that_do_not_exist_pushes_out_no_view(api):
    (evening := Evening(entrants=4, venue="hall")).play(1)
    (reader := api.guest()).get(f"{evening.path}/standings")
    assert {reader.send("GET", f"{evening.path}/rounds/{number}").status_code for number in range(2, 140)} == {404}
    assert statements(reader.get, f"{evening.path}/standings") == 2
