"""The daily deal in Chromium."""

from datetime import UTC, datetime, time

import pytest
from playwright.sync_api import expect

from tests.support.api import eventually
from tests.support.games import play_my_turns
from tests.support.pages import PHONE, cards_in, expect_to_fit, play_a_card, press

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def not_at_midnight():
    if datetime.now(UTC).time() > time(23, 50):
        pytest.skip("The boards change at midnight.")


def net_of(tricks):
    """Classic whist's points for north-south, less east-west's."""
    return tricks["ns"] - 6 if tricks["ns"] > 6 else 6 - tricks["ew"]


def test_two_players_compare_their_daily_deals(visit, service):
    ada, bob = service.api().account(), service.api().account()
    for player, friend, name in ((ada, bob, "Ada"), (bob, ada, "Bob")):
        player.call("PATCH", "/me", {"name": name})
        player.call("PUT", f"/me/friends/{friend.id}")
    adas_table = ada.post("/daily/classic/boards/1/start", {"bot_delay_ms": 0})["id"]
    # The experts' first move can wait for their compiler.
    eventually(lambda: ada.view(adas_table)["turn"]["seat"] == "S", seconds=240)
    adas = play_my_turns(ada, adas_table)["results"][0]["tricks"]
    eventually(lambda: ada.get("/daily/classic")["standing"], seconds=120)

    page = visit("/play", bob, **PHONE)
    page.get_by_role("link", name="Play: Daily deal, Classic whist").click()
    page.get_by_role("link", name="Compare with Ada").click()
    board = page.get_by_role("region", name="Board 1")
    expect(board).to_contain_text("This board stays hidden until you have finished it.")
    expect(page.get_by_role("table")).to_have_count(0)
    press(page, "Play board 1")
    expect(page.locator(".hand button")).to_have_count(13)
    adas_hand = ada.get(f"/tables/{adas_table}/hands/1")
    assert sorted(cards_in(page, ".hand")) == sorted(adas_hand["cards"]["S"])
    play_a_card(page)
    bobs = play_my_turns(bob, page.url.rpartition("=")[2])["results"][0]["tricks"]

    experts = eventually(lambda: bob.get("/daily/classic")["boards"][0]["expert"], seconds=120)["tricks"]
    lead = net_of(bobs) - net_of(experts)
    verdict = "You beat the expert" if lead > 0 else "The expert did" if lead < 0 else "You did as well as the expert"
    expect(page.locator(".verdict")).to_contain_text(verdict)
    finished_board = page.url
    expect(page.locator(".figures")).to_contain_text("1 day")
    expect(page.get_by_role("button", name="Play board 2")).to_be_visible()
    expect_to_fit(page)
    eventually(lambda: bob.get("/daily/classic")["month_standing"], seconds=120)
    page.get_by_role("link", name="Standings").click()
    standings = page.get_by_role("region", name="Standings")
    standings.get_by_label("Period").select_option("Month")
    standings.get_by_label("Among").select_option("Friends")
    expect(standings.get_by_role("link")).to_have_count(2)

    adas_page = visit("/play?show=daily", ada)
    for reader, friend, tallies in ((page, "Ada", (bobs, adas, experts)), (adas_page, "Bob", (adas, bobs, experts))):
        reader.get_by_role("link", name=f"Compare with {friend}").click()
        rows = reader.get_by_role("region", name="Board 1").locator("tbody tr")
        lines = zip(("You", friend, "The expert"), tallies, strict=True)
        expect(rows).to_contain_text([f"{name}Tricks {tally['ns']}–{tally['ew']}" for name, tally in lines])
        expect(reader.get_by_role("region", name="Board 2")).to_contain_text("stays hidden")
    expect_to_fit(page)

    page.get_by_role("link", name="Replay: Ada").click()
    expect(page.get_by_role("heading", name="South · Ada")).to_be_visible()
    press(page, "Next trick")
    assert cards_in(page, ".trick") == [play["card"] for play in adas_hand["plays"][:4]]

    # The real expert finishes too soon for its table to be abandoned.
    deal = bob.get("/daily/classic")
    deal["boards"][0]["expert"] |= {"played_out": False, "net": None, "tricks": None, "points": None}
    page.route("**/api/v1/daily/classic?*", lambda route: route.fulfill(json=deal))
    page.goto(finished_board)
    expect(page.locator(".verdict")).to_contain_text("The expert has no result on this board.")


def test_a_guest_is_told_that_only_accounts_are_ranked_and_what_conceding_costs(visit):
    page = visit("/play?show=daily&variant=norwegian")
    expect(page.get_by_text("Only accounts are ranked.")).to_be_visible()
    press(page, "Play board 3")
    for name in ("Menu", "Concede"):
        press(page, name)
    asking = page.get_by_role("dialog", name="Concede the board?")
    expect(asking).to_contain_text("can't play it again")
    asking.get_by_role("button", name="Concede").click()
    expect(page.locator(".verdict")).to_contain_text("Not played to the end")
    expect(page.get_by_role("button", name="Play board 1")).to_be_visible()
