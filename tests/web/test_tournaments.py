"""Entering a tournament by its link, and playing in it."""

import secrets

import pytest
from playwright.sync_api import expect

from tests.support.api import PASSWORD, Api
from tests.support.games import play_my_turns
from tests.support.pages import PHONE, expect_to_fit, play_a_card, press

MARKUP = "<img src=x onerror=alert(1)>"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def organiser(service):
    username, api = f"organiser-{secrets.token_hex(3)}", service.api()
    service.run("createsuperuser", "--noinput", "--username", username, env={"DJANGO_SUPERUSER_PASSWORD": PASSWORD})
    return Api(api.http, **api.post("/auth/login", {"username": username, "password": PASSWORD}))


def swiss(organiser, **settings):
    quick = {"hands_per_round": 1, "round_count": 1, "break_seconds": 0, "bot_delay_ms": 0, "bot_level": "beginner"}
    made = {"name": "Example", "variant": "classic", "format": "swiss", "turn_seconds": 600} | quick | settings
    return organiser.post("/tournaments", made, 201)["id"]


def enter(page, name, button="Enter"):
    page.get_by_label("Your name").fill(name)
    press(page, button)


def test_a_player_enters_from_the_lobby_is_taken_to_the_table_and_sees_the_result(visit, service, organiser):
    name, player = f"{MARKUP} {secrets.token_hex(3)}", service.api().guest("Guest")
    path = f"/tournaments/{swiss(organiser, name=name, description=MARKUP)}"
    page = visit("/play", player, **PHONE)
    page.get_by_role("listitem").filter(has_text=name).get_by_role("link").click()
    expect(page.get_by_label("Your name")).to_be_empty()
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Your name").evaluate("input => input.dataset.markedBy = 'a password manager'")
    organiser.post(f"{path}/entrants", {"bots": 1}, 201)
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_text("1 entry so far")).to_be_visible()
    press(page, "Enter")
    expect(page.get_by_text("You are entered: Ada")).to_be_visible()
    assert page.locator("img").count() == 0
    expect_to_fit(page)

    organiser.post(f"{path}/rounds/1/start")
    play_a_card(page)
    page.go_back()
    page.get_by_role("link", name="Go to the table").click()
    play_my_turns(player, player.get(path)["my_entry"]["table_id"])
    page.get_by_role("link", name="Back to the tournament").click()
    expect(page.get_by_role("region", name="Final standings").locator("[aria-current]")).to_contain_text("Ada")


def test_a_partner_joins_by_link_and_a_place_goes_to_whoever_waits(visit, organiser):
    link = f"/play?tournament={swiss(organiser, capacity=2, listed=False)}"
    ada = visit(link)
    ada.get_by_label("Hold a place for my partner").check()
    enter(ada, "Ada")
    for_partner = ada.get_by_label("Link for your partner").input_value()
    bo = visit(for_partner)
    enter(bo, "Bo", "Enter as their partner")
    expect(bo.get_by_text("You are entered: Ada & Bo")).to_be_visible()

    cy = visit(for_partner)
    enter(cy, "Cy", "Enter as their partner")
    expect(cy.get_by_text("no longer needs a partner")).to_be_visible()
    cy.get_by_role("link", name="Enter without them").click()
    enter(cy, "Cy")
    expect(cy.get_by_text("number 1 on the waiting list")).to_be_visible()
    press(bo, "Leave the tournament")
    press(bo, "Leave")
    expect(bo.get_by_label("Your name")).to_be_visible()
    cy.reload()
    expect(cy.get_by_text("You are entered: Cy")).to_be_visible()


def test_a_closed_or_unknown_tournament_says_so(visit, organiser):
    page = visit(f"/play?tournament={swiss(organiser, open_registration=False, listed=False)}")
    expect(page.get_by_text("Ask the organiser")).to_be_visible()
    page.goto(f"/play?tournament={'a' * 24}")
    expect(page.get_by_text("Check the link")).to_be_visible()
