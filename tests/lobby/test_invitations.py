import pytest

from accounts import signals
from accounts.models import Block, User
from games.lobby.models import Invitation
from games.tables import store
from games.tables.services import directing
from tests.support.games import Game, against_bots
from tests.support.social import befriend


@pytest.fixture
def host(api):
    return api.account("host")


@pytest.fixture
def friend(api):
    return api.account("friend")


@pytest.fixture
def path(host):
    return f"/tables/{host.post('/tables', {'variant': 'classic'}, 201)['id']}"


def invite(host, path):
    return host.post(f"{path}/invitations", {"username": " Friend"}, 201)


def invitations_told(player):
    return [each["invitation_id"] for each in player.get("/me/notices")["notices"] if each["kind"] == "invited"]


def test_a_code_seats_a_guest_however_it_is_typed(api, host, path):
    link, guest = host.get(f"{path}/invite-link"), api.guest()
    assert link["url"] == f"/play?invite={link['code']}"
    assert guest.refused("GET", f"{path}/invite-link")["code"] == "not_found"
    typed = f"{link['code'][:4]}-{link['code'][4:]}".lower()
    assert guest.get(f"/invite-codes/{typed}")["seats"][0]["name"] == "host"
    assert guest.post(f"/invite-codes/{typed}/join", {"seat": "S"})["my_seat"] == "S"


def test_after_the_start_a_code_leads_only_those_seated(api):
    game = Game(api, visibility="private")
    route = f"/invite-codes/{game.view()['invite_code']}/join"
    assert game.players["E"].post(route)["my_seat"] == "E"
    assert api.guest().refused("POST", route)["code"] == "not_found"


def test_guessing_codes_is_limited(api, host, path, settings, monkeypatch):
    monkeypatch.setattr("games.lobby.codes.MAX_WRONG_CODES_PER_MINUTE", 2)
    code, settings.RATE_LIMITS = host.get(path)["invite_code"], True
    statuses = [host.send("GET", f"/invite-codes/{each}").status_code for each in [code] * 3 + ["WRONG"] * 3]
    assert statuses == [200, 200, 200, 404, 404, 429]


def test_an_invitation_by_username_is_told_and_accepted_once(host, friend, path):
    invitation = invite(host, path)
    assert invite(host, path) == invitation
    assert friend.get("/invitations")["items"] == host.get(f"{path}/invitations")["items"] == [invitation]
    assert invitations_told(friend) == [invitation["id"]]
    accept = f"/invitations/{invitation['id']}/accept"
    assert host.refused("POST", accept)["code"] == "not_found"
    assert friend.post(accept) == friend.post(accept) == friend.get(path)
    assert friend.get("/invitations")["items"] == invitations_told(friend) == []
    friend.post(f"{path}/leave", status=204)
    assert invitations_told(friend) == []
    assert [invite(host, path)["id"]] == invitations_told(friend)


def test_only_its_two_players_can_dismiss_an_invitation(api, host, friend, path):
    for player, left in ((api.guest(), 1), (friend, 0), (host, 0)):
        player.call("DELETE", f"/invitations/{invite(host, path)['id']}", status=204)
        assert len(invitations_told(friend)) == left


def test_the_start_closes_invitations(host, friend, path):
    invitation = invite(host, path)
    host.post(f"{path}/bots")
    host.post(f"{path}/start")
    assert invitations_told(friend) == []
    assert friend.refused("POST", f"/invitations/{invitation['id']}/accept")["code"] == "table_full"
    assert host.refused("POST", f"{path}/invitations", {"username": "friend"})["code"] == "wrong_phase"


def test_who_cannot_be_invited(host, friend, path):
    Block.objects.create(blocker_id=friend.id, blocked_id=host.id)
    codes = [
        host.refused("POST", f"{path}/invitations", {"username": each})["code"] for each in ("friend", "x", "host")
    ]
    assert codes == ["forbidden", "not_found", "already_seated"]
    assert friend.refused("POST", f"{path}/invitations", {"username": "host"})["code"] == "not_found"


def test_invitations_are_exported_and_deleted_with_the_account(host, friend, path):
    invitation = invite(host, path)
    for player in (host, friend):
        sections = signals.export_requested.send(User, user=User.objects.get(id=player.id))
        assert [each.id for _, section in sections for each in section.get("invitations", ())] == [invitation["id"]]
    host.call("DELETE", "/me", status=204)
    assert not Invitation.objects.exists()


def test_a_rematch_starts_when_all_are_back_in_their_seats(api):
    game = Game(api, "norwegian", rules={"hands": 1, "pass_book": 7}, turn_seconds=77)
    north, east, south, west = (game.players[seat] for seat in "NESW")
    assert west.refused("POST", f"{game.path}/rematch")["code"] == "wrong_phase"
    before = game.play()
    assert api.guest().refused("POST", f"{game.path}/rematch")["code"] == "not_seated"
    made = west.post(f"{game.path}/rematch")
    assert (made["status"], made["rules"], made["turn_seconds"]) == ("waiting", before["rules"], 77)
    assert api.guest().get("/lobby/tables")["items"] == []
    assert west.post(f"{game.path}/rematch")["id"] == south.post(f"{game.path}/rematch")["id"] == made["id"]
    assert invitations_told(south) == []
    for player in (east, north):
        (invitation,) = player.get("/invitations")["items"]
        assert invitation["rematch_of"] == game.id
        view = player.post(f"/invitations/{invitation['id']}/accept")
    assert view["status"] == "playing"
    assert [each["user_id"] for each in view["seats"]] == [each["user_id"] for each in before["seats"]]
    assert view["fairness"]["commitment"] != before["fairness"]["commitment"]


def test_a_rematch_against_bots_starts_at_once(api):
    me = api.guest()
    table_id = against_bots(me, level="beginner")
    me.post(f"/tables/{table_id}/concede")
    view = me.post(f"/tables/{table_id}/rematch")
    assert (view["status"], [each["level"] for each in view["seats"]].count("beginner")) == ("playing", 3)
    assert me.post(f"/tables/{table_id}/rematch")["id"] == view["id"] != table_id


def test_a_rematch_that_its_maker_left_is_made_anew(api):
    game = Game(api)
    directing.abandon(table_id=game.id)
    first = game.players["N"].post(f"{game.path}/rematch")["id"]
    game.players["N"].post(f"/tables/{first}/leave", status=204)
    second = game.players["E"].post(f"{game.path}/rematch")["id"]
    assert second != first
    assert store.load(second).user_ids == [game.players["E"].id]


def test_a_notice_leads_to_its_invitation_until_that_is_answered_by_any_route(host, friend, path):
    sent = invite(host, path)
    assert friend.get(f"/invitations/{invitations_told(friend)[0]}") == sent
    friend.post(f"/invite-codes/{host.get(path)['invite_code']}/join")
    friend.post(f"{path}/leave", status=204)
    assert invitations_told(friend) == []
    assert friend.refused("GET", f"/invitations/{sent['id']}")["code"] == "not_found"


def test_an_invitation_goes_when_the_inviter_blocks_the_invitee(host, friend, path):
    invite(host, path)
    host.call("PUT", f"/me/blocks/{friend.id}")
    assert invitations_told(friend) == friend.get("/invitations")["items"] == []


def test_a_player_is_invited_by_id_once_the_rated_game_with_them_is_over(api, host, path):
    guests = [api.account() for _ in range(3)]
    befriend(host, guests[1])
    game, body = Game(api, players=[host, *guests]), {"user_id": guests[0].id}
    host.post(f"{path}/invitations", {"user_id": guests[1].id}, 201)
    assert host.refused("POST", f"{path}/invitations", body)["code"] == "no_table_talk"
    directing.abandon(table_id=game.id)
    sent = host.post(f"{path}/invitations", body, 201)
    again = "mutation($table: ID!, $id: ID) { invitePlayer(tableId: $table, userId: $id) { id } }"
    assert host.graphql(again, table=sent["table"]["id"], id=guests[0].id)["invitePlayer"]["id"] == sent["id"]
    assert invitations_told(guests[0]) == [sent["id"]]
    assert guests[0].post(f"/invitations/{sent['id']}/accept")["my_seat"] == "E"


def test_an_invitation_names_one_player_who_may_come(host, friend, path):
    Block.objects.create(blocker_id=friend.id, blocked_id=host.id)
    expected = [
        ({}, "invalid"),
        ({"username": "friend", "user_id": friend.id}, "invalid"),
        ({"user_id": "nobody"}, "not_found"),
        ({"user_id": "\0"}, "invalid"),
        ({"user_id": host.id}, "already_seated"),
        ({"user_id": friend.id}, "forbidden"),
    ]
    assert [(body, host.refused("POST", f"{path}/invitations", body)["code"]) for body, _ in expected] == expected
