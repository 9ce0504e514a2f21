"""A generated client sends null or an empty list for a field that its user never set. That must change nothing."""

import pytest

from games.tournaments.admin import role
from games.tournaments.api.inputs import TournamentSettings
from games.tournaments.models import Tournament
from games.tournaments.services.setup import SETTINGS
from tests.support.accounts import App
from tests.support.games import Game
from tests.support.hosting import four_players, host
from tests.support.tournaments import example_user, signed_in

SWISS = {"name": "Example Swiss", "variant": "classic", "format": "swiss"}
UNSET_SETTINGS = dict.fromkeys(name for name in TournamentSettings.__struct_fields__ if name != "reason")


@pytest.fixture
def organiser(api):
    role.grant(user := example_user())
    return signed_in(api, user)


@pytest.mark.parametrize(
    ("variant", "rules"), [("classic", {}), ("classic", {"trump": "rotation"}), ("norwegian", {"hands": 2})]
)
def test_empty_deals_and_trump_order_are_as_if_left_out(api, variant, rules):
    me = api.guest()
    plain = me.post("/tables", {"variant": variant, "rules": rules}, 201)
    unset = me.post("/tables", {"variant": variant, "rules": rules | {"trump_order": []}, "deals": []}, 201)
    assert (unset["rules"], unset["preset"], unset["turn_seconds"]) == (plain["rules"], False, 30)


@pytest.mark.parametrize(
    ("options", "seconds"),
    [({"turn_seconds": None}, None), ({"turn_seconds": 30, "no_clock": True}, None), ({"no_clock": False}, 30)],
)
def test_there_are_two_ways_to_ask_for_no_clock(api, options, seconds):
    assert api.guest().post("/tables", {"variant": "classic"} | options, 201)["turn_seconds"] == seconds


def test_a_server_asks_for_no_clock_the_same_way(api):
    server = App(api.account(), client_type="confidential").server()
    view = host(server, four_players(server), turn_seconds=30, no_clock=True, deals=[], metadata={})
    assert (view["turn_seconds"], view["preset"]) == (None, False)


def test_an_action_may_have_the_other_actions_field_only_as_null(api):
    game = Game(api, "norwegian")
    action, path = {"type": "bid", "bid": "pass", "card": None, "turn": None}, f"{game.path}/actions"
    for wrong, field in [({"card": "SA"}, "card"), ({"bid": None}, "bid"), ({"colour": None}, "colour")]:
        assert game.mover.refused("POST", path, action | wrong)["field"] == field
    assert game.mover.post(path, action)["hand"]["bids"][0]["bid"] == "pass"


def test_a_new_tournaments_null_settings_take_their_defaults(organiser):
    made = [organiser.post("/tournaments", body, 201)["id"] for body in (SWISS, UNSET_SETTINGS | SWISS)]
    settings = sorted(SETTINGS - {"open_registration"})
    plain, unset = (Tournament.objects.values("status", *settings).get(pk=each) for each in made)
    assert unset == plain


def test_a_patch_of_nulls_is_refused_and_erases_nothing(organiser):
    path = f"/tournaments/{organiser.post('/tournaments', SWISS | {'capacity': 8}, 201)['id']}"
    assert organiser.refused("PATCH", path, UNSET_SETTINGS | {"listed": False})["field"] == "name"
    assert organiser.get(path)["capacity"] == 8
