import pytest

from games.live import presence
from tests.support.games import Game
from whist_service.kernel import outbox


@pytest.mark.parametrize(
    "path", ["/players/{}/statistics", "/leaderboards/classic", "/lobby/players?limit=100", "/invitations"]
)
def test_a_new_name_reaches_the_others_in_a_game_only_after_it(api, path):
    players, outsider = [api.account() for _ in range(4)], api.account()
    earlier = Game(api, players=players)
    earlier.play(turns=28)  # Enough for a place on the leaderboard.
    for seat in "NS":
        earlier.players[seat].post(f"{earlier.path}/concede")
    outbox.drain()
    game = Game(api, players=players)
    north, south = game.players["N"], game.players["S"]
    north.call("PATCH", "/me", {"name": "Lead spades"})
    elsewhere = north.post("/tables", {"variant": "classic"}, 201)["id"]
    for reader in (south, outsider):
        north.post(f"/tables/{elsewhere}/invitations", {"username": reader.user["username"]}, 201)
    presence.store_leases()

    def is_told(reader):
        return "Lead spades" in str(reader.get(path.format(north.id)))

    assert (is_told(south), is_told(outsider)) == (False, True)
    for player in (north, south):
        player.post(f"{game.path}/concede")
    assert is_told(south)
