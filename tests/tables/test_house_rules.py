"""House rules as an app meets them."""

import json
from ipaddress import ip_network

import msgspec
import pytest

from games.tables import formats, store
from games.tables.models import TableRow
from games.tables.verification import fault_of
from tests.support.games import Game
from tests.support.notifications import work
from tests.support.readers import stream
from tests.support.receivers import Receiver
from tests.support.recount.game import recount
from tests.support.rules import random_deal
from tests.support.tournaments import play_out

MINNESOTA = {"rules_preset": "minnesota", "deals": [msgspec.to_builtins(random_deal(1))], "hints": True}
_DIFFER_BY_TABLE = {"id", "table_id", "at", "timestamp", "now", "created_at", "invite_code", "commitment"}


@pytest.fixture
def receiver(settings):
    settings.DELIVER_TO_NETWORKS = [ip_network("127.0.0.1")]
    with Receiver() as running:
        yield running


@pytest.mark.slow
def test_every_value_and_preset_that_is_described_makes_a_table(api):
    player, described = api.guest(), api.get("/variants")["items"]
    assert {each["name"]: [preset["name"] for preset in each["presets"]] for each in described} == {
        "classic": ["short_whist"],
        "norwegian": ["minnesota"],
    }

    def played(variant, **body):
        made = player.post("/tables", {"variant": variant["name"]} | body, 201)
        player.post(f"/tables/{made['id']}/leave", status=204)
        return made["rules"]

    for variant in described:
        assert played(variant).items() <= variant["defaults"].items()
        for preset in variant["presets"]:
            assert played(variant, rules_preset=preset["name"]) == played(variant) | preset["rules"]
        for option in variant["options"]:
            choices, needs = [each["value"] for each in option["choices"]], option["needs"]
            values = {"boolean": [True], "integer": [option["maximum"]], "choice": choices, "list": [choices]}
            for value in values[option["type"]]:
                rules = {option["name"]: value} | ({needs["option"]: needs["value"]} if needs else {})
                assert played(variant, rules=rules).items() >= rules.items()


def test_graphql_describes_the_variants_without_a_token(api):
    query = "{ variants { items { name defaults { target hands } options { name } presets { rules { rubber } } } } }"
    classic = api.graphql(query)["variants"]["items"][0]
    assert (classic["defaults"], classic["presets"]) == ({"target": 5, "hands": None}, [{"rules": {"rubber": True}}])


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({"rules_preset": "minnesota"}, "Use one of: short_whist"),
        ({"rules_preset": "short_whist", "rules": {"hands": 2}}, 'add "rubber": false'),
        ({"rules": {"rubber": True, "hands": 2}}, "either hands or rubber"),
        ({"rules": {"bidding": "secret"}}, "has no option bidding"),
        ({"variant": "norwegian", "rules": {"failed_grand": 3}}, "failed_grand"),
    ],
)
def test_options_that_do_not_go_together_are_explained(api, body, said):
    problem = api.guest().refused("POST", "/tables", {"variant": "classic"} | body)
    assert problem["code"] == "invalid" and said in problem["detail"]


def test_options_override_a_preset(api):
    body = {"variant": "classic", "rules_preset": "short_whist", "rules": {"hands": 2, "rubber": False}}
    rules = api.guest().post("/tables", body, 201)["rules"]
    assert (rules["honours"], rules["rubber"], rules["hands"], rules.get("target")) == (True, False, 2, None)


def test_a_rated_rubber_is_one_game_with_all_its_points_and_has_a_rematch(api, receiver):
    game = Game(api, players=[api.account() for _ in range(4)], rules_preset="short_whist", rules={})
    north = game.players["N"]
    north.post("/webhooks", {"url": receiver.url, "kinds": ["game_over"]}, 201)
    play_out(game.id)
    work()
    view = game.view()
    counted = recount([north.get(f"{game.path}/hands/{each['number']}") for each in view["results"]], view["rules"])
    assert {name: view[name] for name in ("score", "games", "winner")}.items() <= counted.items()
    assert receiver.requests[0].json()["data"]["games"] == counted["games"]
    mine = north.get("/me/statistics")["variants"][0]
    assert (mine["rating"]["games"]["played"], mine["games"]["won"]) == (1, counted["winner"] == "NS")
    assert [mine["points_for"], mine["points_against"]] == [sum(p[t] for p in counted["points"]) for t in ("ns", "ew")]
    assert north.post(f"{game.path}/rematch")["rules"] == view["rules"]
    assert fault_of(TableRow.objects.get(id=game.id)) is None


@pytest.mark.parametrize("format", [1, 2])
def test_an_older_table_shows_the_rules_that_it_played(format):
    old = {"variant": "norwegian", "rules": {"target": 13}, "commitment": "", "preset": False, "break_ties": False}
    state, created = json.dumps(old), json.dumps(old | {"type": "table_created"})
    for read in (formats.read_state(state, format), formats.read_event(created, format)):
        assert msgspec.to_builtins(read.rules) == {"target": 13, "bidding": "open", "failed_grand": 2}


def test_a_secret_bid_can_be_sent_again_but_not_changed(api):
    game = Game(api, "norwegian", **MINNESOTA)
    east, sent = game.mover, {"bid": "grand", "turn": 1}
    assert east.post(f"{game.path}/bid", sent) == east.post(f"{game.path}/bid", sent)
    assert east.refused("POST", f"{game.path}/bid", sent | {"bid": "pass"})["code"] == "stale_turn"


def alike(value):
    if isinstance(value, dict):
        return {name: alike(each) for name, each in value.items() if name not in _DIFFER_BY_TABLE}
    return [alike(each) for each in value] if isinstance(value, list | tuple) else value


def bid(game, bids):
    for turn, (seat, each) in enumerate(zip("ESWN", bids.split(), strict=False), 1):
        game.players[seat].post(f"{game.path}/bid", {"bid": each, "turn": turn})


# North is to move after each run, and may know nothing of where the two differ.
@pytest.mark.parametrize(
    "runs", [("pass pass pass", "grand grand grand"), ("grand pass pass pass", "grand grand grand pass")]
)
def test_no_answer_or_webhook_depends_on_a_hidden_bid(api, receiver, runs):
    players, onlooker = [api.account() for _ in range(4)], api.guest()
    north = players[0]
    north.post("/webhooks", {"url": receiver.url}, 201)
    query = """query($id: ID!) { table(id: $id) { seq hand { myBid bids { bid } } }
        events(tableId: $id) { events { ... on SecretBidMade { myBid } ... on BidsTurnedUp { bids { bid } } } } }"""

    def learned(bids):
        bid(game := Game(api, "norwegian", players, **MINNESOTA), bids)
        receiver.requests.clear()
        work()
        guesses = [{"bid": each, "turn": turn} for turn in (1, 2, 3) for each in ("pass", "grand")]
        return alike(
            [
                [
                    (each.view(game.id), each.events(game.id), each.graphql(query, id=game.id))
                    for each in (north, onlooker)
                ],
                [north.refused("POST", f"{game.path}/bid", guess) for guess in guesses],
                north.get(f"{game.path}/hint"),
                [north.refused("GET", f"{game.path}/hands/1{part}") for part in ("", "/review")],
                sorted(json.dumps(alike(each.json())) for each in receiver.requests),
                store.load(game.id).version,
            ]
        )

    assert learned(runs[0]) == learned(runs[1])
    assert len(receiver.requests) >= 2


def test_no_stream_depends_on_a_hidden_bid(service):
    api = service.api()
    players = [api.guest() for _ in range(4)]

    def heard(bids):
        game, heard = Game(api, "norwegian", players, **MINNESOTA), []
        with stream(players[0], f"{game.path}/stream?views=true") as messages:
            next(messages)
            bid(game, bids)
            for name, data in messages:
                heard += [data] if name in ("event", "snapshot") else []
                if name == "snapshot" and data["hand"]["contract"]:
                    break
        return alike(heard)

    one, other = heard("pass grand pass pass"), heard("pass grand grand pass")
    assert one == other
    assert [each["my_bid"] for each in one if each.get("type") == "secret_bid_made"] == [None, None, None, "pass"]
    assert [each["turn"]["number"] for each in one if "hand" in each and "type" not in each] == [2, 3, 4, 5]
