"""The chat that a game shares with its rematch, and asking for a rematch long afterwards."""

import pytest

from accounts.models import Report
from games.live.admin import chat_for
from games.rules.seats import Team
from games.tables.services import directing
from tests.support.games import Game


def finish(table_id):
    directing.forfeit(table_id=table_id, loser=Team.EW)


def say(player, table_id, text):
    player.post(f"/tables/{table_id}/chat", {"text": text}, 201)


def heard(player, table_id):
    return [line["text"] for line in reversed(player.get(f"/tables/{table_id}/chat")["items"])]


def rematch(table_id, *players):
    (new_id,) = {player.post(f"/tables/{table_id}/rematch")["id"] for player in players}
    return new_id


@pytest.fixture
def game(api):
    finish((game := Game(api, rules={"partners": "seats"})).id)
    return game


def test_the_old_players_share_one_chat_until_the_rematch_starts(api, game):
    north, east, south, west = (game.players[seat] for seat in "NESW")
    say(east, game.id, "well played")
    again = rematch(game.id, north, south)
    say(north, again, "one more?")
    say(east, game.id, "coming")
    assert heard(north, again) == heard(west, game.id) == ["well played", "one more?", "coming"]

    stranger = api.guest()
    stranger.post(f"/tables/{again}/join", {"invite_code": north.view(again)["invite_code"], "seat": "W"})
    assert heard(stranger, again) == ["one more?"]

    say(stranger, again, "hello")
    assert heard(west, game.id)[-1] == "coming"

    rematch(game.id, east)
    say(south, game.id, "lead spades")
    assert heard(north, again) == ["well played", "one more?", "coming", "hello"]
    finish(again)
    say(north, again, "good game")
    assert heard(west, game.id) == ["well played", "one more?", "coming", "lead spades"]


def test_a_player_who_is_removed_from_the_rematch_shares_its_chat_no_more(game):
    north, east = game.players["N"], game.players["E"]
    north.post(f"/tables/{(again := rematch(game.id, north, east))}/remove", {"seat": "E"})
    say(north, again, "good riddance")
    say(east, game.id, "let me in")
    assert (heard(north, again), heard(east, game.id)) == (["good riddance"], ["let me in"])


def test_a_report_shows_the_lines_that_came_from_the_rematch(game):
    north, east = game.players["N"], game.players["E"]
    say(east, game.id, "well played")
    say(east, rematch(game.id, east), "you cad")
    north.post("/reports", {"user_id": east.id, "reason": "abuse", "table_id": game.id}, 201)
    assert [line.text for each in chat_for(Report.objects.get()) for line in each.before] == ["well played", "you cad"]


def test_a_rematch_of_an_older_game_is_a_new_table_where_all_four_meet(game):
    north, *others = players = list(game.players.values())
    directing.abandon(table_id=(second := rematch(game.id, *players)))
    finish(third := rematch(second, *players))
    fourth = rematch(game.id, north)
    assert fourth not in (second, third)
    assert rematch(third, *others) == fourth
    assert north.view(fourth)["status"] == "playing"


def test_one_who_missed_the_rematch_is_told_and_can_ask_for_another_after_it(game):
    north, late = game.players["N"], game.players["W"]
    second = rematch(game.id, north)
    for step in ("bots", "start"):
        north.post(f"/tables/{second}/{step}")
    assert late.refused("POST", f"{game.path}/rematch")["detail"] == "The rematch has started without you."
    finish(second)
    third = late.post(f"{game.path}/rematch")
    assert (third["status"], third["my_seat"]) == ("waiting", "W")
    assert [each["table"]["id"] for each in north.get("/invitations")["items"]] == [third["id"]]
