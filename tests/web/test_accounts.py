"""Making an account at /play, and getting back into it."""

import re
import secrets

import pytest
from playwright.sync_api import expect

from tests.support.api import PASSWORD, eventually
from tests.support.pages import PHONE, cards_in, expect_to_fit, play_a_card, press

pytestmark = pytest.mark.slow


def open_account(page, then=None):
    page.get_by_role("button", name="Your account").click()
    if then:
        press(page, then)


def sign_in(page, username, password=PASSWORD):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")


def expect_to_be(page, name):
    expect(page.get_by_role("button", name=f"Your account: {name}")).to_be_visible()


def test_one_who_signed_up_here_recovers_a_forgotten_password_by_links_alone(visit, service):
    username = f"player-{secrets.token_hex(4)}"
    page = visit("/play", **PHONE)
    open_account(page)
    page.get_by_label("Your name").fill("Ada")
    press(page, "Make an account")
    page.get_by_label("Email").fill(f"{username}@example.org")
    expect_to_fit(page)
    sign_in(page, username)
    expect_to_be(page, "Ada")
    open_account(page, "Sign out")
    expect_to_be(page, "Guest")

    open_account(page, "Sign in")
    sign_in(page, username, "not the password")
    expect(page.get_by_text("The username or password is wrong.")).to_be_visible()
    page.get_by_role("link", name="Forgot your password?").click()
    page.get_by_label("Email").fill(f"{username}@example.org")
    press(page, "Send the link")

    def mailed_link():
        mails = service.log().replace("=\n", "").replace("=3D", "=").partition(f"{username}@example.org")[2]
        return re.search(r"/account/reset-password\S+", mails)

    page.goto(link := eventually(mailed_link)[0])
    page.get_by_label("password").fill("a better password")
    press(page, "Save")
    page.goto(link)
    expect(page.get_by_role("link", name="Send a new link")).to_be_visible()
    page.get_by_role("link", name="Go to the game").click()
    open_account(page, "Sign in")
    sign_in(page, username, "a better password")
    expect_to_be(page, "Ada")


def test_a_guests_game_survives_signing_in(visit, service):
    account = service.api().account()
    page = visit("/play")
    press(page, "Play against bots")
    play_a_card(page)
    held = cards_in(page, ".hand")
    page.get_by_role("link", name="Back to the lobby").click()
    open_account(page, "Sign in")
    sign_in(page, account.user["username"])
    expect_to_be(page, account.user["name"])

    page.get_by_role("link", name="Open").click()
    expect(page.locator(".hand button")).to_have_count(12)
    assert cards_in(page, ".hand") == held
    play_a_card(page)
    assert len(account.get("/tables")["items"][0]["hand"]["my_cards"]) == 11


def test_a_player_who_is_signed_out_or_suspended_is_told_and_has_a_way_on(visit, service):
    account = service.api().account()
    page = visit("/play", account)
    expect_to_be(page, account.user["name"])
    account.post("/auth/logout", status=204)
    expect(page.get_by_role("heading", name="You are signed out")).to_be_visible()
    expect(page.get_by_label("Username")).to_have_value(account.user["username"])
    sign_in(page, account.user["username"])
    expect_to_be(page, account.user["name"])

    suspend = f"from accounts.services import *; set_suspended(user=player({account.id!r}), suspended=True)"
    service.run("shell", "--command", suspend)
    expect(page.get_by_role("heading", name="This account is suspended")).to_be_visible()
    press(page, "Sign out")
    expect_to_be(page, "Guest")
