"""Whole games in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.api import eventually
from tests.support.games import Game
from tests.support.pages import PHONE, PLAYABLE, cards_in, expect_to_fit, expect_to_show, play_a_card, press, record


@pytest.mark.slow
def test_a_newcomer_plays_against_bots_by_keyboard_and_hears_the_game(visit):
    page = visit("/")
    page.get_by_role("link", name="Play now").press("Enter")
    page.get_by_label("Length").select_option("One hand")
    heard = record(page, "#spoken p")
    page.get_by_role("button", name="Play against bots").press("Enter")

    hand = page.get_by_role("toolbar", name="Your cards").get_by_role("button")
    expect(page.locator(f"{PLAYABLE}:focus")).to_be_visible()
    expect(hand.first).to_have_accessible_name(re.compile(r"^\w+ of (spades|hearts|diamonds|clubs)$"))
    first_legal = cards_in(page, ".hand").index(cards_in(page, PLAYABLE)[0])
    for key in ["End", "ArrowRight", *["ArrowRight"] * first_legal]:
        page.keyboard.press(key)
    for left in reversed(range(13)):
        expect(page.locator(f"{PLAYABLE}:focus")).to_be_visible()
        page.keyboard.press("Enter")
        expect(hand).to_have_count(left)

    expect(page.get_by_role("heading", name=re.compile("You won|They won"))).to_be_focused()
    spoken = heard()
    assert sum(bool(re.match(r"\w+ plays? \w+ of \w+\.$", line)) for line in spoken) >= 51  # East may lead unheard.
    assert sum(" the trick. Tricks: We " in line for line in spoken) == 13
    assert sum(line in ("Your turn.", "Your lead.") for line in spoken) == 13

    page.get_by_role("button", name="Rematch").press("Enter")
    expect(hand).to_have_count(13)


@pytest.mark.slow
def test_two_play_together_in_two_languages(visit, service):
    ada, kari = service.api().guest("Ada"), service.api().guest()
    host = visit("/play", ada)
    press(host, "New table")
    for label, option in {"Game": "Norwegian whist", "Length": "One hand", "Time for a turn": "No clock"}.items():
        host.get_by_role("dialog").get_by_role("combobox", name=label).select_option(option)
    press(host, "Make the table")

    friend = visit(host.get_by_label("Link").input_value(), kari, locale="nb-NO", **PHONE)
    friend.get_by_label("Navnet ditt").fill("Kari")
    press(friend, "Sett deg")
    press(friend, "Sitt her: Sør")
    expect(host.locator(".chair", has_text="South")).to_contain_text("Kari")
    friend.get_by_label("Melding").fill("Lykke til!")
    press(friend, "Send")
    expect(host.get_by_role("log")).to_have_text("Kari Lykke til!")
    expect_to_fit(friend)
    press(host, "Start with bots")

    table_id = host.url.rpartition("=")[2]
    seats = {"N": (host, ada), "S": (friend, kari)}
    expect(host.locator(".hand button")).to_have_count(13)
    while turn := (view := ada.view(table_id))["turn"]:
        page, player = seats.get(turn["seat"], (None, None))
        if page and turn["kind"] == "bid":
            press(page, "Grand")
        elif page:
            if turn["number"] < 20:
                expect_to_show(page, player.view(table_id))
            play_a_card(page)
        ada.get(f"/tables/{table_id}/events?after={view['seq']}&wait=30")

    won = view["winner"] == "NS"
    expect(host.get_by_role("heading", name="You won!" if won else "They won")).to_be_visible()
    expect(friend.get_by_role("heading", name="Dere vant!" if won else "De vant")).to_be_visible()
    assert friend.locator("html").get_attribute("lang") == "nb"
    assert host.locator("tfoot td").all_inner_texts()[:2] == [str(view["score"][team]) for team in ("ns", "ew")]
    host.get_by_label("Message").fill("Again?")
    press(host, "Send")
    expect(friend.get_by_role("log").locator("p")).to_have_text(["Kari Lykke til!", "Ada Again?"])

    press(host, "Rematch")
    press(friend, "Godta omkampen")
    for page in (host, friend):
        expect(page.locator(".hand button")).to_have_count(13)
    expect_to_fit(friend)


@pytest.mark.slow
def test_a_scored_hand_leads_on_to_the_next_and_stays_on_the_sheet(visit, service):
    game = Game(service.api(), rules={"hands": 2, "partners": "seats", "open_tricks": True})
    game.play(48)
    page = visit(f"/play?table={game.id}", game.players["S"])
    press(page, "Score sheet")
    expect(page.locator(".past .card")).to_have_count(48)
    page.keyboard.press("Escape")

    # The table lingers only on moves that it hears one by one, so its stream must be open.
    game.play(1)
    expect(page.locator(".trick .card")).to_have_count(1)
    outcomes = record(page, ".outcome")
    game.play(3)
    assert re.match(r"(We|They) score \d", eventually(outcomes)[0])
    expect(page.locator(".hand button")).to_have_count(13)
    expect_to_show(page, game.view("S"))
    press(page, "Score sheet")
    page.get_by_role("link", name="Replay hand 1").click()
    expect(page.locator(".notice-bar")).to_contain_text("It is your turn")


@pytest.mark.slow
def test_a_spectator_sees_the_trick_and_no_hand_and_then_a_concession(visit, service):
    api = service.api()
    game = Game(api, players=[api.guest(f"Watched {seat}") for seat in "NESW"], rules={"partners": "seats"})
    page = visit("/play")
    page.get_by_role("listitem").filter(has_text="Watched N").get_by_role("link", name="Watch").click()
    expect(page.get_by_text("Waiting for Watched E")).to_be_visible()
    hand = game.play(2)["hand"]
    expect(page.locator(".trick .card")).to_have_count(2)
    assert cards_in(page, "main") == [*(play["card"] for play in hand["trick"]), hand["turned_card"]]

    north = visit(f"/play?table={game.id}", game.players["N"])
    for name in ("Menu", "Concede"):
        press(north, name)
    north.get_by_role("dialog", name="Concede the game?").get_by_role("button", name="Concede").click()
    expect(page.get_by_role("region", name="North")).to_contain_text("concedes")
    game.players["S"].post(f"{game.path}/concede")
    expect(page.get_by_role("heading", name="East–West won")).to_be_visible()
    expect(north.get_by_role("heading", name="They won")).to_be_visible()


def test_a_phones_two_rows_break_between_suits_where_they_can(visit):
    page = visit("/play")
    hands = ["HHHHHHSSDDCCC", "HHHHHSSSDDCCC", "HHHSSSSSDD", "HHSSD", ""]
    script = "hands => import('/static/web/table/hand.js').then(hand => hands.map(suits => hand.upperRow([...suits])))"
    assert page.evaluate(script, hands) == [6, 7, 3, 5, 7]
