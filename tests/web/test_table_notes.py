"""What the table explains: the cut, a failed grand, a bot that stood in, and why a game was called off."""

import re
from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.support.api import eventually
from tests.support.games import Game, against_bots
from tests.support.pages import press

pytestmark = pytest.mark.slow
# Whoever leads takes every trick. After East's grand that is an opponent.
SUITS = {seat: [suit + rank for rank in "AKQJT98765432"] for seat, suit in zip("NESW", "SHDC", strict=True)}


def test_the_sheet_says_who_bid_a_grand_that_failed_and_the_lobby_says_when(visit, service):
    game = Game(service.api(), "norwegian", rules={}, deals=[{"dealer": "N", "cards": SUITS}])
    game.mover.post(f"{game.path}/bid", {"bid": "grand"})
    assert game.play()["score"] == {"ns": 14, "ew": 0}
    page = visit(f"/play?table={game.id}", game.players["N"], timezone_id="UTC")
    expect(page.get_by_role("table")).to_contain_text("Player 2 bid grand and failed, so the points are doubled.")
    page.get_by_role("link", name="Back to the lobby").last.click()
    made = datetime.fromisoformat(game.view()["created_at"])
    today = f"{made.day} {made:%b}"
    expect(page.get_by_role("region", name="Your games")).to_contain_text(re.compile(f"{today}.* · Norwegian whist"))


def test_the_cut_is_shown_at_each_new_seat(visit, service):
    game = Game(service.api())
    (cut,) = (each for each in game.players["N"].events(game.id) if each["type"] == "partners_cut")
    page = visit(f"/play?table={game.id}", game.players["N"])
    for draw in cut["draws"]:
        seat = page.locator(f'.seat[aria-label^="{draw["moves_to"]}"] .cut')
        expect(seat).to_have_text(f"cut {draw['card'][1].replace('T', '10')}")
        expect(seat.locator(".suit")).to_have_attribute("data-suit", draw["card"][0])


def test_a_bots_turns_for_me_are_still_told_after_a_reload(visit, service):
    me = service.api().guest()
    table_id = against_bots(me, rules={"partners": "seats", "hands": 1}, turn_seconds=1)
    eventually(lambda: me.view(table_id)["seats"][0]["away"])
    page, held = visit("/", me), []
    page.route("**/events?*", lambda route: held.append(route), times=1)
    page.goto(f"/play?table={table_id}")
    press(page, "Score sheet")
    eventually(lambda: page.wait_for_timeout(20) or held)
    held[0].continue_()  # The log comes after the sheet has opened.
    expect(page.get_by_role("dialog")).to_contain_text("A bot took 2 turns for you.")


def test_a_game_that_was_called_off_says_why(visit, service):
    me, other = service.api().guest(), service.api().guest()
    for player in (me, other):
        player.post("/matchmaking", {"variant": "classic", "pace": "slow", "bots_after_seconds": 3}, 201)
    page = visit(f"/play?table={eventually(lambda: me.get('/matchmaking')['table_id'])}", me)
    other.call("DELETE", "/me", status=204)
    expect(page.get_by_text("A player left before making a move. No rating changes.")).to_be_visible()


def test_changing_the_pace_changes_the_bots_delay(visit, service):
    me = service.api().guest()
    table_id = against_bots(me)
    page = visit(f"/play?table={table_id}", me)
    press(page, "Menu")
    page.get_by_label("Pace").select_option("Calm")
    eventually(lambda: me.view(table_id)["bot_delay_ms"] == 700)
