from datetime import datetime, timedelta

import pytest

from games.tournaments.services import automatic, rounds, timetable
from tests.support.tournaments import Evening

pytestmark = pytest.mark.django_db
DAY, WEEK = 24 * 60, 7 * 24 * 60


def utc(text):
    return datetime.fromisoformat(f"2025-{text}Z")


def played(starts, lasting=timedelta(seconds=5), **settings):
    """An online drive whose rounds were played at these times."""
    evening = Evening("drive", 2, venue="online", round_count=9, break_seconds=30, **settings)
    for number, start in enumerate(map(utc, starts), 1):
        evening.do(rounds.pair_round, number=number)
        times = {"status": "finished", "started_at": start, "finished_at": start + lasting}
        evening.tournament.rounds.filter(number=number).update(**times)
        evening.tournament.rounds.get(number=number).matches.all().delete()
    timetable.reschedule(evening.tournament)
    return evening


@pytest.mark.parametrize(
    ("minutes", "planned", "starts", "expected"),
    [
        pytest.param(DAY, "01-01T19:00", ["01-05T20:17"], "01-06T20:17", id="a late start"),
        pytest.param(DAY, None, ["01-05T20:17"], "01-06T20:17", id="no start time"),
        pytest.param(60, "01-05T19:00", ["01-05T19:00:40", "01-05T20:00:50"], "01-05T21:00", id="lags do not add up"),
        pytest.param(1, "01-05T19:00", ["01-05T19:00:50"], "01-05T19:01:50", id="late for a short interval"),
        pytest.param(60, "01-05T19:00", ["01-05T19:00", "01-05T19:20"], "01-05T20:20", id="started early by hand"),
        pytest.param(60, "01-05T19:00", ["01-05T19:00", "01-05T22:10"], "01-05T23:10", id="held by a pause"),
        # Oslo's clocks went from 02:00 to 03:00 on 30 March, and from 03:00 to 02:00 on 26 October.
        pytest.param(WEEK, "03-25T18:00", ["03-25T18:00:02"], "04-01T17:00", id="spring"),
        pytest.param(WEEK, "10-21T17:00", ["10-21T17:00:02"], "10-28T18:00", id="autumn"),
        pytest.param(DAY, "03-29T01:30", ["03-29T01:30"], "03-30T01:30", id="02:30 is skipped, so 03:30"),
        pytest.param(DAY, "03-29T01:30", ["03-29T01:30", "03-30T01:30:02"], "03-31T00:30", id="and 02:30 again"),
        pytest.param(DAY, "10-25T00:30", ["10-25T00:30"], "10-26T00:30", id="the first 02:30 of two"),
        pytest.param(DAY, "10-25T00:30", ["10-25T00:30", "10-26T00:30:02"], "10-27T01:30", id="and not the second"),
        pytest.param(120, "10-26T00:00", ["10-26T00:00"], "10-26T02:00", id="hours are real hours"),
    ],
)
def test_a_round_comes_one_interval_after_the_real_start_of_the_last(minutes, planned, starts, expected):
    settings = {"starts_at": planned and utc(planned), "round_interval_minutes": minutes, "time_zone": "Europe/Oslo"}
    assert played(starts, **settings).tournament.next_round_at == utc(expected)


def test_a_round_that_overruns_is_still_followed_by_its_break():
    evening = played(["01-05T19:00"], timedelta(minutes=70), round_interval_minutes=60)
    assert evening.tournament.next_round_at == utc("01-05T20:10:30")


def test_the_timetable_follows_the_services_zone_until_it_has_its_own(settings):
    settings.TIME_ZONE = "America/New_York"
    evening = played(["03-05T00:00"], round_interval_minutes=WEEK)
    assert evening.tournament.next_round_at == utc("03-11T23:00")
    evening.change(time_zone="Europe/Oslo")
    assert evening.tournament.next_round_at == utc("03-12T00:00")


def test_a_start_time_that_was_missed_counts_again_when_it_is_set_again():
    evening = Evening(venue="online", starts_at=utc("01-05T19:00"))
    automatic.advance(tournament_id=evening.id)
    evening.enter(2)
    assert evening.tournament.start_missed and not automatic.due()
    evening.change(starts_at=None)
    evening.change(starts_at=utc("01-05T19:00"))
    automatic.advance(tournament_id=evening.id)
    assert evening.tournament.has_begun and not evening.tournament.start_missed
