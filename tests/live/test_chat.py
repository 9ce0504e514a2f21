import pytest

from accounts import signals
from accounts.models import BannedWord, Block, User
from games.live.models import ChatLine
from games.tables.changes import change
from games.tables.services import directing
from tests.support.games import Game


def heard(player, path):
    return [line["text"] for line in player.get(f"{path}/chat")["items"]]


def say(player, path, text):
    return player.post(f"{path}/chat", {"text": text}, 201)


def waiting_table(maker, *others, visibility="public"):
    path = f"/tables/{maker.post('/tables', {'variant': 'classic', 'visibility': visibility}, 201)['id']}"
    for player in others:
        player.post(f"{path}/join")
    return path


def test_chat_is_open_before_and_after_the_game(api):
    me, spectator = api.guest("<b>Me</b>"), api.guest()
    path = waiting_table(me)
    assert say(me, path, " good\nluck ")["name"] == "<b>Me</b>"
    me.post(f"{path}/bots")
    me.post(f"{path}/start")
    assert me.refused("POST", f"{path}/chat", {"text": "lead spades"})["code"] == "no_table_talk"
    me.post(f"{path}/concede")
    say(me, path, "😀" * 500)
    assert heard(me, path) == heard(spectator, path) == ["😀" * 500, "good luck"]
    assert spectator.refused("POST", f"{path}/chat", {"text": "hello"})["code"] == "not_seated"


@pytest.mark.parametrize("text", ["x" * 501, "", " \n", "a\x1b[2J", "a\x00", "\u200b", "\u202eevil", 7, "such a cad"])
def test_a_bad_line_is_refused(api, text):
    BannedWord.objects.create(word="cad")
    me = api.guest()
    problem = me.refused("POST", f"{waiting_table(me)}/chat", {"text": text})
    assert (problem["code"], problem["field"]) == ("invalid", "text")


def test_a_private_tables_chat_does_not_exist_to_an_outsider(api):
    path, outsider = waiting_table(api.guest(), visibility="private"), api.guest()
    assert outsider.refused("GET", f"{path}/chat")["code"] == "not_found"
    assert outsider.refused("POST", f"{path}/chat", {"text": "x"})["code"] == "not_found"


@pytest.mark.parametrize("kind", ["rated", "tournament"])
def test_partners_cannot_talk_by_way_of_another_table_and_the_sender_is_told(api, kind):
    game = Game(api, players=[api.account() if kind == "rated" else api.guest() for _ in range(4)])
    change(game.id, lambda table: table.with_setup(organised=kind == "tournament"))
    north, south, third = game.players["N"], game.players["S"], api.guest()
    path = waiting_table(north, south)
    problem = north.refused("POST", f"{path}/chat", {"text": "lead hearts"})
    assert (problem["code"], "rated or tournament game" in problem["detail"]) == ("no_table_talk", True)
    third.post(f"{path}/join")
    assert say(north, path, "lead spades")["hidden_from"] == [south.id]
    assert (heard(south, path), heard(third, path)) == ([], ["lead spades"])
    assert third.get(f"{path}/chat")["items"][0]["hidden_from"] == []
    for step in ("bots", "start"):
        north.post(f"{path}/{step}")
    assert heard(south, path) == []


def test_what_was_said_before_a_rated_game_can_still_be_read(api):
    north, south, *others = (api.account() for _ in range(4))
    say(north, path := waiting_table(north, south), "good luck")
    Game(api, players=[north, south, *others])
    assert heard(south, path) == ["good luck"]


def test_friends_in_an_unrated_game_talk_at_other_tables(api):
    game = Game(api, turn_seconds=86_400)
    north, south = game.players["N"], game.players["S"]
    path = waiting_table(north, south)
    assert say(north, path, "another?")["hidden_from"] == []
    assert (heard(south, path), heard(south, game.path)) == (["another?"], [])


def test_a_blocked_player_is_not_heard(api):
    me, other = api.guest(), api.guest()
    path = waiting_table(me, other)
    say(other, path, "hello")
    Block.objects.create(blocker_id=me.id, blocked_id=other.id)
    assert (heard(me, path), heard(other, path)) == ([], ["hello"])


def test_spectators_hear_nothing_of_a_board_that_others_have_yet_to_play(api):
    game, spectator = Game(api), api.guest()
    change(game.id, lambda table: table.with_setup(sealed=True))
    directing.abandon(table_id=game.id)
    say(game.players["N"], game.path, "I had four aces")
    assert heard(spectator, game.path) == []
    directing.unseal(table_id=game.id)
    assert heard(spectator, game.path) == ["I had four aces"]


def test_lines_are_exported_and_deleted_with_their_author(api):
    me, other = api.guest(), api.guest()
    path = waiting_table(me, other)
    say(me, path, "mine")
    say(other, path, "theirs")
    sections = signals.export_requested.send(User, user=User.objects.get(id=me.id))
    assert [line.text for _, section in sections for line in section.get("chat", ())] == ["mine"]
    me.call("DELETE", "/me", status=204)
    assert [line.text for line in ChatLine.objects.all()] == ["theirs"]
