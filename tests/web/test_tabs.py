"""Many tabs of /play, in one browser, on a server that speaks HTTP/1.1."""

import pytest
from playwright.sync_api import expect

from tests.support.games import Game, against_bots
from tests.support.pages import play_a_card

pytestmark = pytest.mark.slow


def test_a_card_is_played_with_twenty_tabs_open_and_the_others_follow(visit, service):
    me = service.api().guest()
    over, table_id = against_bots(me), against_bots(me, rules={"partners": "seats", "hands": 1})
    me.post(f"/tables/{over}/concede")
    first = visit(f"/play?table={table_id}", me)
    shown = {"/play": ".doors .listing", f"/play?table={over}": ".verdict", f"/play?table={table_id}": ".hand"}
    for path in [*shown] * 6 + [first.url.removeprefix(service.url)]:
        (last := first.context.new_page()).goto(path)
        expect(last.locator(shown[path]).first).to_be_visible()
    assert len(first.context.pages) == 20

    for page in (last, first):
        play_a_card(page)
        expect(first.locator(".hand button")).to_have_count(12 if page is last else 11)
    expect(last.locator(".hand button")).to_have_count(11)


def test_a_game_is_played_where_no_websocket_gets_through(visit, service):
    game = Game(service.api(), rules={"partners": "seats"})
    page = visit("/", game.players["S"])
    page.route_web_socket("**", lambda socket: socket.close())
    with page.expect_request("**/tables/*/stream?*"):
        page.goto(f"/play?table={game.id}")
    game.play(1)
    assert play_a_card(page) == game.view()["hand"]["trick"][1]["card"]
