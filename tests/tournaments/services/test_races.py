"""Real threads, each with a connection of its own."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from games.tables.models import TableRow
from games.tournaments.models import Action, Result
from games.tournaments.services import automatic, entries, rounds
from games.tournaments.services.common import locked
from tests.support.tournaments import Evening, example_user

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(*steps):
    barrier = Barrier(len(steps))

    def run(step):
        barrier.wait()
        try:
            step()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(steps)) as pool:
        list(pool.map(run, steps))


def test_a_double_click_and_two_workers_pair_each_round_once():
    evening = Evening("swiss", 6, venue="online", starts_at=timezone.now(), break_seconds=0)
    worker = partial(automatic.advance, tournament_id=evening.id)
    for number in (1, 2):
        click = partial(evening.do, rounds.start_round, number=number)
        at_once(click, click, worker, worker)
        assert len(evening.logged(Action.PAIRED)) == len(evening.logged(Action.ROUND_STARTED)) == number
        assert TableRow.objects.count() == Result.objects.count() + 3 == 3 * number
        # The last results come in together, and each of them twice.
        at_once(*[partial(evening.play_table, match.table_id) for match in evening.round(number).matches] * 2)
        assert evening.round(number).status == "finished"


def test_a_worker_leaves_a_locked_tournament_to_the_next_sweep():
    if not connection.features.has_select_for_update_skip_locked:
        pytest.skip("SQLite has one lock for the whole database.")
    evening = Evening("swiss", 2, venue="online", starts_at=timezone.now())

    def advance_without_waiting():
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = 1")  # Any wait is an error.
        automatic.advance(tournament_id=evening.id)

    with locked(evening.id):
        at_once(advance_without_waiting)
    assert not evening.tournament.has_begun
    automatic.advance(tournament_id=evening.id)
    assert evening.tournament.has_begun


def test_the_last_places_go_to_no_more_than_they_hold():
    evening = Evening("drive", individuals=True, venue="online", open_registration=True, capacity=2)
    users = [example_user() for _ in range(4)]
    at_once(*[partial(entries.add_own_entry, tournament_id=evening.id, user=user) for user in users] * 2)
    assert [entry.status for entry in evening.tournament.entries.all()] == ["active"] * 2 + ["waiting"] * 2
