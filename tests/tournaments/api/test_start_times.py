import pytest

from games.tournaments.services import automatic
from tests.support.tournaments import Evening, signed_in


@pytest.mark.parametrize(
    ("given", "stored"),
    [("2027-01-05T19:30:00+16:00", "2027-01-05T03:30:00Z"), ("2027-01-05T19:30:00-23:59", "2027-01-06T19:29:00Z")],
)
def test_a_start_time_may_have_any_offset(api, given, stored):
    evening = Evening()
    organiser, new = signed_in(api, evening.organiser), {"name": "Friday", "variant": "classic", "format": "swiss"}
    assert organiser.post("/tournaments", new | {"starts_at": given}, 201)["starts_at"] == stored
    assert organiser.call("PATCH", evening.path, {"starts_at": given})["starts_at"] == stored


@pytest.mark.parametrize(
    "given", ["0001-01-01T00:00:00+16:00", "2000-01-01T00:00:00+16:00", "9999-12-31T23:00:00-16:00"]
)
def test_a_start_time_out_of_range_in_utc_is_refused(api, given):
    evening = Evening()
    assert signed_in(api, evening.organiser).refused("PATCH", evening.path, {"starts_at": given})["code"] == "invalid"


def test_a_start_time_in_the_past_is_tried_once_and_a_miss_is_shown(api):
    evening = Evening(venue="online")
    organiser = signed_in(api, evening.organiser)
    assert not organiser.call("PATCH", evening.path, {"starts_at": "2020-01-01T19:00:00Z"})["start_missed"]
    automatic.advance(tournament_id=evening.id)
    evening.enter(2)
    assert organiser.get(evening.path)["start_missed"]
    organiser.call("PATCH", evening.path, {"starts_at": "2020-01-01T19:01:00Z"})
    automatic.advance(tournament_id=evening.id)
    assert organiser.get(evening.path)["current_round"] == 1


def test_a_time_zone_is_checked_and_its_change_is_logged_with_the_reason(api):
    evening = Evening()
    organiser = signed_in(api, evening.organiser)
    assert organiser.get(evening.path)["time_zone"] == "UTC"
    for wrong in ("Oslo", "Europe", "europe/oslo", "../zoneinfo/UTC", "localtime"):
        assert organiser.refused("PATCH", evening.path, {"time_zone": wrong})["field"] == "time_zone"
    change = {"time_zone": "Europe/Oslo", "starts_at": "2099-07-01T17:00:00Z", "listed": False, "reason": "We moved"}
    assert organiser.call("PATCH", evening.path, change)["time_zone"] == "Europe/Oslo"
    (line,) = evening.logged("settings_changed")
    assert (line.detail, line.reason) == (
        "Listed: yes became no. Starts at: empty became 2099-07-01 19:00:00 CEST. "
        "Time zone: empty became “Europe/Oslo”.",
        "We moved",
    )


def test_only_a_mitchell_takes_an_arrow_switch(api):
    organiser, new = signed_in(api, Evening().organiser), {"name": "Cup", "variant": "classic", "arrow_switch": True}
    assert organiser.refused("POST", "/tournaments", new | {"format": "howell"})["field"] == "arrow_switch"
    assert organiser.post("/tournaments", new | {"format": "mitchell"}, 201)["arrow_switch"]
