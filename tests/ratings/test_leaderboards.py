"""Every rank is checked against a plain count of the players' own rating histories."""

import random
from datetime import UTC, datetime
from functools import cache
from importlib import import_module

import pytest
from django.apps import apps

from accounts import app_players
from accounts.models import RegisteredApp, User
from games.ratings import ledger, rebuild
from games.ratings.models import Band, Entry, MonthRecord, Record
from games.rules import play
from games.social.models import Friendship, FriendshipStatus
from games.tables.changes import change
from tests.ratings.playing import conceded
from tests.support.accounts import App
from tests.support.games import against_bots
from whist_service.kernel import outbox

BOARD = "/leaderboards/classic"
ENDS = {"2025-12": datetime(2025, 12, 31, 23, 59, 59, tzinfo=UTC), "2026-01": datetime(2026, 1, 1, tzinfo=UTC)}


def play_in(month, players):
    ledger.count_games({conceded([User.objects.get(id=each.id) for each in players]): ENDS[month]})


class World:
    """Accounts and the players of two apps, who have all played each other over two months."""

    def __init__(self, api):
        self.developer = api.account()
        self.studio, self.other = (App(self.developer, client_type="confidential") for _ in range(2))
        self.own = [self.studio.player(f"own{n}") for n in range(5)]
        self.rest = [api.account() for _ in range(3)] + [self.other.player(f"other{n}") for n in range(4)]
        self.everyone, shuffler = self.own + self.rest, random.Random(3)
        for month in ENDS:
            for _ in range(2):
                order = shuffler.sample(self.everyone, 12)
                for start in (0, 4, 8) if month == "2025-12" else (0,):
                    play_in(month, order[start : start + 4])

    def keep_apart(self, apart=True):
        self.developer.call("PATCH", f"/apps/{self.studio.id}", {"keeps_to_itself": apart})


@pytest.fixture
def world(api):
    return World(api)


@cache
def history_of(player):
    return player.get(f"/players/{player.id}/ratings/classic")["items"]


def counted(players, month=None):
    """Each player's rank, score, games and wins."""
    totals = {}
    for player in players:
        if games := [each for each in history_of(player) if each["at"].startswith(month or "")]:
            score = games[0]["after"] - (games[-1]["before"] if month else 0)
            totals[player.id] = score, len(games), sum(each["outcome"] == "won" for each in games)
    return {id: (1 + sum(other[0] > mine[0] for other in totals.values()), *mine) for id, mine in totals.items()}


def lines_of(reader, query="", limit=4):
    lines, cursor = [], ""
    while cursor is not None:
        page = reader.get(f"{BOARD}?limit={limit}{query}{cursor}")
        lines += page["items"]
        cursor = page["next_cursor"] and f"&cursor={page['next_cursor']}"
    return lines


def check(reader, players, month=None, query=""):
    lines, expected = lines_of(reader, query + (f"&month={month}" if month else "")), counted(players, month)
    shown = {}
    for line in lines:
        score, part = (line["month"]["gain"], line["month"]) if month else (line["rating"]["rating"], line["rating"])
        shown[line["user_id"]] = line["rank"], score, part["games"]["played"], part["games"]["won"]
    assert shown == expected
    assert [line["rank"] for line in lines] == sorted(each[0] for each in expected.values())
    return lines


def stored():
    return (
        set(MonthRecord.objects.values_list("record", "month", "variant", "app_id", "gain", "games", "wins", "draws")),
        set(Band.objects.exclude(players=0).values_list("variant", "month", "app_id", "rating", "players")),
        set(Record.objects.values_list("id", "app_id")),
    )


def test_ranks_follow_the_switch_in_every_month(world):
    server, other_server = world.studio.server(), world.other.server()
    for apart in (True, False):
        world.keep_apart(apart)
        for reader, its_server, community in (
            (world.own[0], server, world.own),
            (world.rest[0], other_server, world.rest),
        ):
            players = community if apart else world.everyone
            ranks = {id: each[0] for id, each in counted(players).items()}
            for month in (None, "2025-12", "2026-01"):
                lines = check(reader, players, month)
                assert all(line["rating"]["rank"] == ranks[line["user_id"]] for line in lines)
            assert lines_of(its_server, "&month=2026-01", 100) == lines
            assert (
                its_server.get(f"/players/{reader.id}/statistics")["variants"][0]["rating"]["rank"] == ranks[reader.id]
            )
    assert lines_of(server, "&month=1999-01") == []


def test_around_me_is_a_full_page_with_me_as_near_its_middle_as_can_be(world):
    for query in ("", "&month=2025-12"):
        whole = lines_of(world.own[0], query, 100)
        assert len({line["rank"] for line in whole}) < len(whole) == 12
        for me in world.everyone:
            start = min(max(0, [line["user_id"] for line in whole].index(me.id) - 2), 7)
            assert me.get(f"{BOARD}?around_me=true&limit=5{query}")["items"] == whole[start : start + 5]
        assert lines_of(me, f"{query}&around_me=true", 5) == whole[start:]
    assert [line["user_id"] for line in me.get(f"{BOARD}?around_me=true&limit=1")["items"]] == [me.id]
    unranked = me.refused("GET", f"{BOARD}?around_me=true&month=2025-11")
    assert (unranked["code"], "no rated classic game in 2025-11" in unranked["detail"]) == ("not_found", True)


def test_friends_are_ranked_among_themselves(api, world):
    me, friends = world.own[0], [*world.own[1:3], *world.rest[1:5], api.account()]
    for friend in friends:
        for one, other in ((me, friend), (friend, me)):
            Friendship.objects.create(
                user_id=one.id, other_id=other.id, status=FriendshipStatus.FRIENDS, since=ENDS["2026-01"]
            )
    for month in ("2026-01", "2025-12", None):
        lines = check(me, [me, *friends], month, "&friends=true")
    everyone = counted(world.everyone)
    assert [line["rating"]["rank"] for line in lines] == [everyone[line["user_id"]][0] for line in lines]
    start = min(max(0, [line["user_id"] for line in lines].index(me.id) - 1), 4)
    assert lines_of(me, "&friends=true&around_me=true", 3) == lines[start:]
    asked = '{ leaderboard(variant: CLASSIC, month: "2025-12", friends: true) { items { rank month { gain } } } }'
    assert len(me.graphql(asked)["leaderboard"]["items"]) == 7
    world.keep_apart()
    check(me, world.own[:3], query="&friends=true")


def test_deleted_players_and_apps_leave_every_leaderboard(world):
    world.keep_apart()
    world.own[0].call("DELETE", "/me", status=204)
    for month in (None, "2025-12"):
        check(world.own[1], world.own[1:], month)
    assert rebuild.rebuild() == (8, 0, 0)
    RegisteredApp.objects.filter(id=world.studio.id).delete()
    check(world.rest[0], world.rest, "2025-12")
    assert world.developer.refused("GET", f"/players/{world.own[1].id}/statistics")["code"] == "not_found"


def test_a_rebuild_and_the_migration_give_the_running_totals(world):
    world.rest[0].call("DELETE", "/me", status=204)
    before = stored()
    MonthRecord.objects.filter(month="2025-12", wins=0).delete()
    MonthRecord.objects.filter(wins=1).update(gain=5, app_id="wrong")
    MonthRecord.objects.create(record=Entry.objects.first().record, month="2020-01", variant="classic")
    Record.objects.update(app_id="")
    rebuild.rebuild()
    assert stored() == before
    MonthRecord.objects.all().delete()
    Record.objects.update(app_id="")
    import_module("games.ratings.migrations.0002_apps_and_months").fill(apps, None)
    assert stored() == before


def test_a_guest_who_becomes_an_apps_player_is_ranked_in_that_app(api):
    developer, guest = api.account(), api.guest()
    app = App(developer)
    developer.call("PATCH", f"/apps/{app.id}", {"keeps_to_itself": True})
    change(against_bots(guest), lambda table: table.with_events(play.concede(table.state, table.seat_of(guest.id))))
    outbox.drain()
    row, user = RegisteredApp.objects.get(id=app.id), User.objects.get(id=guest.id)
    app_players.sign_in(app=row, issuer="", subject="once a guest", name=None, guest=user)
    players = [guest, *(app.player(name) for name in "abc")]
    play_in("2026-01", players)
    for month in (None, "2026-01"):
        assert len(check(guest, players, month)) == 4
        check(developer, [], month)


def test_statistics_stay_in_the_community_and_with_those_who_have_met(api, world):
    world.keep_apart()
    server, stranger, granted = world.studio.server(), api.account(), api.account()
    world.studio.pair(granted, scope="read play")
    play_in("2026-01", [granted, *world.own[:3]])
    expected = {
        (server, world.own[0]): 200,
        (server, granted): 200,
        (granted, world.own[0]): 200,
        (server, stranger): 404,
        (granted, world.own[4]): 404,
        (world.own[0], stranger): 404,
        (world.other.server(), world.own[0]): 404,
    }
    for path in ("statistics", "ratings/classic"):
        assert {pair: pair[0].send("GET", f"/players/{pair[1].id}/{path}").status_code for pair in expected} == expected
    assert server.refused("GET", f"{BOARD}?around_me=true")["code"] == "forbidden"


def test_bad_input_is_named(api):
    me = api.account()
    play_in("2026-01", [me, *(api.account() for _ in range(3))])
    for query in ("month=2026-13", "month=2026-1", "month=2026-01%0A", "month=", "friends=perhaps", "cursor=x"):
        assert me.refused("GET", f"{BOARD}?{query}")["field"] == query.partition("=")[0]
    beyond_any_integer = "WyI5OTk5OTk5OTk5OTk5OTk5OTk5OTk5OSIsIjk5OTk5OTk5OTk5OTk5OTk5OTk5OTk5Il0"
    assert len(me.get(f"{BOARD}?cursor={beyond_any_integer}")["items"]) == 4
