"""Entering a tournament by its link, and playing in it."""

import re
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
    played = play_my_turns(player, player.get(path)["my_entry"]["table_id"])
    expect(page.get_by_text("The tournament is over")).to_be_visible()
    assert page.get_by_text("The organiser changed").count() == 0

    tricks = {"ns": 13, "ew": 0} if played["my_seat"] in "NS" else {"ns": 0, "ew": 13}
    organiser.post(f"{path}/rounds/1/results", {"sheets": [{"table_number": 1, "hands": [tricks]}], "reason": "Revoke"})
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_text("The organiser changed the result. It is now: We 7, They 0.")).to_be_visible()
    expect(page.get_by_role("heading", name="You won!")).to_be_visible()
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
    expect(cy.get_by_text("There are places for 2 players")).to_be_visible()
    enter(cy, "Cy")
    expect(cy.get_by_text("number 1 on the waiting list")).to_be_visible()
    press(bo, "Leave the tournament")
    press(bo, "Leave")
    expect(bo.get_by_role("button", name="Join the waiting list")).to_be_visible()
    cy.reload()
    expect(cy.get_by_text("You are entered: Cy")).to_be_visible()


def test_a_partners_link_works_for_someone_who_entered_alone(visit, service, organiser):
    id, ada, bo = swiss(organiser, listed=False), service.api().guest("Ada"), service.api().guest("Bo")
    adas, bos = (player.post(f"/tournaments/{id}/entries", {}, 201)["partner_code"] for player in (ada, bo))
    page = visit(f"/play?tournament={id}&partner={bos}", bo)
    expect(page.get_by_text("You opened your own link")).to_be_visible()
    page.goto(f"/play?tournament={id}&partner={adas}")
    press(page, "Become their partner")
    expect(page.get_by_text("You are entered: Ada & Bo")).to_be_visible()
    page.goto(f"/play?tournament={id}&partner=another")
    expect(page.get_by_text("You have a partner already")).to_be_visible()


def test_a_player_added_by_username_signs_in_and_is_taken_to_every_round(visit, service, organiser):
    id, username = swiss(organiser, round_count=4, auto_advance=False, listed=False), f"ada-{secrets.token_hex(3)}"
    path, api = f"/tournaments/{id}", service.api()
    ada = Api(api.http, **api.post("/auth/register", {"username": username, "password": PASSWORD}, 201))
    organiser.post(f"{path}/entrants", {"entrants": [{"username": username}], "bots": 1}, 201)

    def start(number):
        return organiser.post(f"{path}/rounds/{number}/start")["matches"][0]["table_id"]

    def settle(number):
        organiser.call("PUT", f"{path}/rounds/{number}/tables/1/walkover", {"winner": "NS", "reason": "Agreed"})

    def expect_at(table_id):
        expect(page).to_have_url(re.compile(table_id))
        expect(page.locator(".hand .card").first).to_be_visible()

    page = visit(f"/play?tournament={id}", **PHONE)
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    expect(other_tab.get_by_role("button", name="Sign in")).to_be_visible()
    press(page, "Sign in")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Password").press("Enter")
    expect(page.get_by_text("The first round is not drawn yet")).to_be_visible()
    expect(other_tab.get_by_text("You are entered")).to_be_visible()
    assert other_tab.get_by_text("You entered as a guest").count() == 0
    other_tab.close()
    expect_at(start(1))
    press(page, "Menu")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert page.get_by_role("button", name="Concede").count() == 0

    settle(1)
    expect(page.get_by_text("Your match in round 1 is over")).to_be_visible()
    expect(page.get_by_text("Walkover · ")).to_be_visible()
    assert page.get_by_text("The organiser changed").count() == 0
    expect_at(start(2))

    settle(2)
    page.goto("/play")
    press(page, "Play against bots")
    expect(page.locator(".hand .card").first).to_be_visible()
    expect_at(start(3))

    settle(3)
    page.context.set_offline(True)
    last = start(4)
    page.context.set_offline(False)
    expect_at(last)
    page.goto(f"/play?tournament={id}")
    page.get_by_role("link", name="Go to the table").click()
    assert ada.get(path)["entry_count"] == 2


def test_the_knocked_out_and_those_with_a_bye_are_told_so(visit, service, organiser):
    id = swiss(organiser, format="knockout", round_count=None, auto_advance=False, listed=False)
    path, players = f"/tournaments/{id}", [service.api().guest() for _ in range(6)]
    for player in players:
        player.post(f"{path}/entries", {}, 201)
    organiser.post(f"{path}/rounds/1/start")
    organiser.call("PUT", f"{path}/rounds/1/tables/1/walkover", {"winner": "NS", "reason": "Agreed"})
    expect(visit(f"/play?tournament={id}", players[0]).get_by_text("You have a bye in round 1")).to_be_visible()
    page = visit(f"/play?tournament={id}", players[-1])
    expect(page.get_by_text("You are knocked out")).to_be_visible()
    assert page.get_by_text("Keep this page open").count() == 0
    expect(visit(f"/play?tournament={id}").get_by_text("takes no more entries")).to_be_visible()

    # In the final, the organiser finds that the other pair won round 1.
    organiser.post(f"{path}/rounds/2/start")
    rival, ousted = (visit(f"/play?tournament={id}", player, **PHONE) for player in (players[0], players[2]))
    for each in (rival, ousted):
        expect(each.locator(".hand .card").first).to_be_visible()
    organiser.call("PUT", f"{path}/rounds/1/tables/1/walkover", {"winner": "EW", "reason": "Wrong pair"})
    expect(rival.get_by_text("your table in round 2 starts again")).to_be_visible()
    expect(ousted.get_by_text("called off because the organiser changed a result")).to_be_visible()

    organiser.call("PUT", f"{path}/rounds/2/tables/1/walkover", {"winner": "NS", "reason": "Agreed"})
    organiser.post(f"{path}/finish")
    expect(rival.get_by_text("You won the tournament!")).to_be_visible()
    page = visit(f"/play?tournament={id}", players[0], locale="nb-NO", **PHONE)
    expect(page.get_by_text("Du vant turneringen!")).to_be_visible()
    expect(page.locator('.standings [lang="en"]').first).to_be_visible()


def test_a_closed_or_unknown_tournament_says_so(visit, organiser):
    page = visit(f"/play?tournament={swiss(organiser, open_registration=False, listed=False)}")
    expect(page.get_by_text("Ask the organiser")).to_be_visible()
    page.goto(f"/play?tournament={'a' * 24}")
    expect(page.get_by_text("Check the link")).to_be_visible()
