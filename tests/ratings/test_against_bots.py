from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from games.ratings import rebuild
from games.ratings.models import Record
from games.tables import formats, store
from games.tables.models import TableRow
from tests.support.api import PASSWORD
from tests.support.games import Game
from tests.support.tournaments import play_out
from whist_service.kernel import outbox


def played(player, **levels):
    """North's last view of a game of two hands against bots of these levels."""
    body = {"variant": "classic", "rules": {"hands": 2, "partners": "seats", "honours": True}}
    table_id = player.post("/tables", body, 201)["id"]
    for seat, level in levels.items():
        player.post(f"/tables/{table_id}/bots", {"seat": seat, "level": level})
    player.post(f"/tables/{table_id}/start")
    play_out(table_id)
    outbox.drain()
    return player.view(table_id)


def row(level, *views):
    winners, results = [view["winner"] for view in views], [each for view in views for each in view["results"]]
    games = {
        "played": len(views),
        "won": winners.count("NS"),
        "drawn": winners.count(None),
        "lost": winners.count("EW"),
    }
    return {
        "level": level,
        "games": games,
        "hands": len(results),
        "tricks": sum(each["tricks"]["ns"] for each in results),
        "points_for": sum(view["score"]["ns"] for view in views),
        "points_against": sum(view["score"]["ew"] for view in views),
    }


def against_bots(player):
    return player.get("/me/statistics")["variants"][0]["against_bots"]


def test_a_game_counts_under_the_weaker_opponent_in_the_ledger_a_rebuild_and_the_migration(api):
    me = api.account()
    experts = played(me, E="expert", S="beginner", W="expert")
    clubs = played(me, E="expert", S="expert", W="club"), played(me, E="club", S="club", W="club")
    play_out(Game(api, players=[me, api.guest(), api.guest(), api.guest()]).id)
    outbox.drain()
    expected = [row("beginner"), row("club", *clubs), row("expert", experts)]
    assert against_bots(me) == expected
    assert rebuild.rebuild().corrected == 0

    Record.objects.update(against_bots={})
    old = store.load(experts["id"])  # The first format kept the results inside the state.
    TableRow.objects.filter(id=old.id).update(format=1, state=formats.write(old.state), results=None)
    migration = import_module("games.ratings.migrations.0004_against_bots")
    migration.count_earlier_games(apps, SimpleNamespace(connection=connection))
    assert against_bots(me) == expected


def test_a_guests_games_against_bots_follow_them_to_their_account(api):
    account, guest = api.account("returning"), api.guest()
    views = [played(each, E="club", S="club", W="club") for each in (account, guest)]
    guest.post("/auth/login", {"username": "returning", "password": PASSWORD})
    outbox.drain()
    assert against_bots(account)[1] == row("club", *views)
