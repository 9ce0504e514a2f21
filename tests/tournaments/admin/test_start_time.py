from datetime import UTC, datetime

import pytest

from games.tournaments.models import Tournament
from games.tournaments.services import automatic, entries
from tests.support.tournaments import example_user

ADD = "/admin/tournaments/tournament/add/"
LONG_AGO = datetime(2020, 1, 1, 19, 0, 42, tzinfo=UTC)


def test_times_are_typed_and_shown_in_the_tournaments_zone(olga):
    pages = olga.sets_up(venue="online")
    run = pages.open("settings").send(starts_at="2099-07-02T19:30", time_zone="Asia/Tokyo")
    assert pages.tournament.starts_at == datetime(2099, 7, 2, 10, 30, tzinfo=UTC)
    assert "19:30:00 JST" in run.text and "19:30 JST" in olga.open(f"/room/{pages.id}/").text
    pages.tournament.audit_log.update(at=LONG_AGO)
    assert "2 Jan, 04:00:42" in pages.open("log").text
    pages.open("settings").send(time_zone="Europe/Oslo")
    assert pages.tournament.starts_at == datetime(2099, 7, 2, 17, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2020-01-01T19:00", "choose “Start round 1 now” on the Run page"),
        ("0001-01-01T00:00", "That time has passed"),
        ("9999-12-31T23:59", "The year must be"),
        ("2099-03-29T02:30", "skip 02:30"),
        ("soon", "Give a date and a time"),
    ],
)
def test_a_start_time_that_cannot_be_kept_is_refused(olga, typed, cause):
    assert cause in olga.open(ADD).send(name="Cup", venue="online", starts_at=typed, time_zone="Europe/Oslo").text
    assert not Tournament.objects.exists()


def test_a_time_that_comes_twice_is_the_first(olga):
    olga.open(ADD).send(name="Cup", venue="online", starts_at="2099-10-25T02:30", time_zone="Europe/Oslo")
    assert Tournament.objects.get().starts_at == datetime(2099, 10, 25, 0, 30, tzinfo=UTC)


def test_a_missed_start_stays_in_sight_and_neither_blocks_saving_nor_starts_play(olga):
    pages = olga.sets_up(venue="online", starts_at=LONG_AGO)
    automatic.advance(tournament_id=pages.id)
    pages.open("add-bots").send(count="2")
    run = pages.open("settings").send(name="Renamed", time_zone="Europe/Oslo")
    assert "The settings are saved" in run.text and "round 1 will not start by itself" in run.text
    assert pages.tournament.starts_at == LONG_AGO and not automatic.due()


def test_going_online_with_an_old_start_time_asks_first(olga):
    pages = olga.sets_up(format="swiss", open_registration=True, starts_at=LONG_AGO)
    for name in ("ann", "bo", "cy", "di"):
        entries.add_own_entry(tournament_id=pages.id, user=example_user(name))
    assert "Round 1 of 1 will start at once" in pages.open("settings").send(venue="online").text
    assert not automatic.due()
