from datetime import timedelta

import pytest
from django.utils import timezone

from games.lobby.matchmaking import matcher
from games.tables import store
from games.tables.changes import change
from tests.support.games import Game, against_bots


def test_the_next_bot_waits_as_long_as_the_host_now_says(api):
    me = api.guest()
    table_id = against_bots(me, seat="E", rules={"partners": "seats"})
    assert me.post(f"/tables/{table_id}/bot-delay", {"bot_delay_ms": 5000})["bot_delay_ms"] == 5000
    before = timezone.now()
    me.move(me.view(table_id))
    assert store.load(table_id).due_at >= before + timedelta(seconds=5)


@pytest.mark.parametrize("is_rated", [True, False])
def test_a_rated_or_a_tournament_game_keeps_its_pace(api, is_rated):
    game = Game(api, players=[api.account() for _ in range(4)], rules={"partners": "seats"}, rated=is_rated)
    change(game.id, lambda table: table.with_setup(organised=not is_rated))
    assert game.players["N"].refused("POST", f"{game.path}/bot-delay", {"bot_delay_ms": 0})["code"] == "forbidden"


def test_a_matched_player_may_change_it_when_alone(api):
    (me := api.guest()).post("/matchmaking", {"variant": "classic", "bots_after_seconds": 0}, 201)
    matcher.match()
    path = f"/tables/{me.get('/matchmaking')['table_id']}/bot-delay"
    assert me.post(path, {"bot_delay_ms": 150})["bot_delay_ms"] == 150
