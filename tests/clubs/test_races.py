"""Changes that meet at a club's lock, on PostgreSQL."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, connections

from accounts.services import delete_account
from games.clubs.services import erasure
from games.tournaments.services import adjustments, entries
from tests.support.clubs import ExampleClub
from tests.support.tournaments import example_user

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]


def together(*acts):
    def run(act):
        try:
            act()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(acts)) as pool:
        list(pool.map(run, acts))


@pytest.mark.parametrize("delay", [0, 0.03, 0.06, 0.1])
def test_erasing_and_renaming_meet_corrections_without_a_deadlock(delay):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has one writer at a time.")
    club, guest = ExampleClub(), example_user("Stranger")
    online = [club.evening([], venue="online", open_registration=True) for _ in range(3)]
    for evening in online:
        entries.add_own_entry(tournament_id=evening.id, user=guest)
        evening.play(1)
        evening.play_to_the_end()
    hall, ada = club.played(), club.member("Ada").pk

    def penalise(evening):
        return lambda: (time.sleep(delay), evening.do(adjustments.penalise, entry_number=2, amount=1, reason="Revoke"))

    together(lambda: delete_account(user=guest), *map(penalise, [*online, hall]))
    together(
        lambda: erasure.erase_member(member_id=ada, by=club.user),
        lambda: club.change("Cleo", name="Clea"),
        *map(penalise, [*online, hall]),
    )
    assert set(club.table()) == {"Deleted player", "Bjørn", "Clea", "Dag"}
    assert club.table()["Bjørn"][1] == 50  # 8 tricks less 2, where the average is 6.
