"""A guest who logs in to an account that exists already."""

import pytest

from games.lobby.matchmaking import matcher
from tests.support.api import PASSWORD, Api
from tests.support.games import Game


@pytest.fixture
def account(api):
    return api.account()


def log_in(caller, account, password=PASSWORD, status=200):
    return caller.post("/auth/login", {"username": account.user["username"], "password": password}, status)


def table_ids(player):
    return [each["id"] for each in player.get("/tables")["items"]]


def test_the_account_gets_the_guests_game_and_invitations_and_the_guest_leaves_the_queue(api, account):
    game, host = Game(api, rules={"partners": "seats"}), api.guest()
    guest = game.players["E"]
    table_id = host.post("/tables", {"variant": "classic"}, 201)["id"]
    host.post(f"/tables/{table_id}/invitations", {"user_id": guest.id}, 201)
    guest.post("/matchmaking", {"variant": "classic", "pace": "correspondence", "bots_after_seconds": 0}, 201)
    cards = game.view("E")["hand"]["my_cards"]

    me = Api(api.http, log_in(guest, account)["token"])
    log_in(guest, account)  # A retry.
    matcher.match()
    assert (table_ids(me), table_ids(guest)) == ([game.id], [])
    assert me.view(game.id)["hand"]["my_cards"] == cards
    assert len(me.move(me.view(game.id))["hand"]["my_cards"]) == 12
    assert [each["table"]["id"] for each in me.get("/invitations")["items"]] == [table_id]


def test_nothing_moves_for_a_wrong_password_a_key_or_another_account(api, account):
    game = Game(api, players=[api.guest(), other := api.account(), api.guest(), api.guest()])
    guest = next(each for each in game.players.values() if each.user["is_guest"])
    log_in(guest, account, "not the password", 401)
    key = guest.post("/me/keys", {"name": "Script", "scopes": ["read", "play"]}, 201)["token"]
    log_in(Api(api.http, key), account)
    log_in(other, account)
    assert (table_ids(account), table_ids(guest), table_ids(other)) == ([], [game.id], [game.id])
