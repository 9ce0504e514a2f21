"""Ratings, the leaderboard, profiles and friends."""

import pytest
from playwright.sync_api import expect

from tests.support.games import Game
from tests.support.pages import PHONE, expect_to_fit, press

pytestmark = pytest.mark.slow


def test_a_rated_game_leads_to_a_rating_the_leaderboard_and_a_friend(visit, service):
    api = service.api()
    game = Game(api, players=[api.account() for _ in range(4)], rules={"hands": 1, "partners": "seats"})
    me, other = game.players["N"], game.players["E"]
    game.play()
    page = visit(f"/play?table={game.id}", me, **PHONE)
    expect(page.get_by_text("Your rating:")).to_be_visible()
    (change,) = me.get(f"/players/{me.id}/ratings/classic")["items"]
    expect(page.get_by_text(f"Your rating: {change['after']} (")).to_be_visible()

    page.get_by_role("link", name=other.user["name"]).click()
    expect(page.get_by_role("region", name="Rated games").get_by_role("listitem")).to_have_count(1)
    expect_to_fit(page)
    press(page, "Add friend")
    expect(page.get_by_text("You have asked to be friends.")).to_be_visible()

    theirs = visit("/play", other)
    theirs.get_by_role("link", name="Friends new").click()
    press(theirs, "Accept")
    expect(page.get_by_text("You are friends.")).to_be_visible()
    theirs.get_by_role("region", name="Your friends").get_by_role("button", name="Invite").click()
    press(theirs, "Make the table")
    page.goto("/play")
    expect(page.locator(".notice-bar")).to_contain_text(f"{other.user['name']} invites you")

    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator("[aria-current]")).to_contain_text(f"{change['after']}?")
    page.get_by_label("Among").select_option("Friends")
    expect(page.locator("tbody tr")).to_have_count(2)
    expect_to_fit(page)


def test_a_player_is_reported_and_blocked_from_their_profile(visit, service):
    me, other = service.api().guest("Ada"), service.api().guest("Ben")
    page = visit(f"/play?player={other.id}", me)
    press(page, "Report")
    page.get_by_label("Reason").select_option("Cheating")
    with page.expect_response("**/reports") as report:
        press(page, "Send")
    assert (report.value.json()["user_id"], report.value.json()["reason"]) == (other.id, "cheating")
    press(page, "Block")
    expect(page.get_by_role("button", name="Unblock")).to_be_visible()
    assert [each["user_id"] for each in me.get("/me/blocks")["items"]] == [other.id]
