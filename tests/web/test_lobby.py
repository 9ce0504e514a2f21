"""The ways to a table, and what players write on the way."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import games.web
from tests.support.games import Game
from tests.support.pages import PHONE, expect_to_fit, press

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_front_page_leads_to_the_client_the_docs_and_the_admin(visit):
    page = visit("/")
    links = [link.get_attribute("href") for link in page.get_by_role("link").all()]
    assert links == ["/play", "/api/v1/docs", "/graphql", "/admin/"]
    assert all(page.request.get(link).ok for link in links)


@pytest.mark.slow
def test_markup_in_a_name_or_a_chat_line_stays_text_on_every_screen(visit, service):
    api = service.api()
    maker, me = api.account(), api.account()
    for player in (maker, me):
        player.call("PATCH", "/me", {"name": MARKUP})
    table = maker.post("/tables", {"variant": "classic", "visibility": "public", "rules": {"partners": "seats"}}, 201)
    path = f"/tables/{table['id']}"
    maker.post(f"{path}/chat", {"text": MARKUP}, 201)
    maker.post(f"{path}/invitations", {"username": me.user["username"]}, 201)
    page = visit("/play", me, **PHONE)

    def expect_text_in(*selectors):
        for selector in selectors:
            expect(page.locator(selector).filter(has_text=MARKUP).first).to_be_visible()
        assert page.locator("img").count() == 0
        expect_to_fit(page)

    expect_text_in("header button", '[aria-label="Your games"] li', '[aria-label="Open tables"] li')
    page.goto(f"/play?invite={table['invite_code']}")
    expect_text_in(".verdict")
    press(page, "Take a seat")
    expect_text_in(".chair", ".chat bdi")
    expect(page.get_by_role("log")).to_have_text(f"{MARKUP} {MARKUP}")

    game = Game(api, players=[maker, me, api.guest(MARKUP), api.guest(MARKUP)], rules={"hands": 1, "partners": "seats"})
    page.goto(f"/play?table={game.id}")
    game.play(1)
    expect_text_in(".seat .name", ".prompt")
    game.play()
    page.reload()
    expect_text_in(".verdict")
    page.get_by_role("link", name="Replay hand 1").click()
    expect_text_in(".holding", ".caption")
    page.goto("/play?show=friends")
    expect_text_in(".listing li")
    page.goto(f"/play?player={maker.id}")
    expect_text_in(".verdict")


@pytest.mark.slow
def test_an_invitation_is_accepted_from_the_lobby_and_the_table_left(visit, service):
    me, host = service.api().account(), service.api().guest("Ada")
    page = visit("/play", me)
    table_id = host.post("/tables", {"variant": "classic"}, 201)["id"]
    host.post(f"/tables/{table_id}/invitations", {"username": me.user["username"]}, 201)
    page.get_by_role("listitem").filter(has_text="Ada invites you").get_by_role("button", name="Join").click()
    expect(page.get_by_text("Waiting for the host")).to_be_visible()
    press(page, "Leave")
    expect(page).to_have_url("/play")
    assert [chair["kind"] for chair in host.view(table_id)["seats"]].count("human") == 1


@pytest.mark.slow
def test_two_newcomers_who_queue_five_seconds_apart_play_together_under_their_names(visit):
    def search(page, name):
        def shorten_the_wait(route):
            body = route.request.post_data_json
            route.continue_(post_data=body and json.dumps(body | {"bots_after_seconds": 16}))

        page.route("**/matchmaking", shorten_the_wait)
        page.get_by_label("Your name").fill(name)
        press(page, "Search")

    ada, ben = pages = visit("/play"), visit("/play", **PHONE)
    for page in pages:
        press(page, "Find players")
    search(ada, "Ada")
    ada.wait_for_timeout(5000)
    expect(ben.get_by_text("1 waiting: Classic whist, 30 seconds")).to_be_visible()
    search(ben, "Ben")
    expect(ada.get_by_text("2 players are waiting")).to_be_visible()
    for page in pages:
        expect(page.locator(".seat .name").filter(has_text=re.compile("Ada|Ben"))).to_have_count(2)
    assert ada.url == ben.url


@pytest.mark.slow
def test_the_queue_can_be_left(visit, service):
    page = visit("/play", player := service.api().guest("Ada"))
    press(page, "Find players")
    press(page, "Search")
    with page.expect_response(lambda response: response.request.method == "DELETE") as left:
        press(page, "Cancel")
    assert left.value.status == 204
    assert player.refused("GET", "/matchmaking")["code"] == "not_found"


@pytest.mark.slow
def test_a_pasted_link_seats_a_player_who_is_called_from_the_lobby_when_the_game_starts(visit, service):
    host = visit("/play", service.api().guest("Ada"), **PHONE)
    press(host, "New table")
    press(host, "Make the table")
    expect(link := host.get_by_label("Link")).to_be_in_viewport(ratio=1)

    friend = visit("/play")
    friend.get_by_label("Invite code").fill(f"Come and play: {link.input_value()}.")
    friend.keyboard.press("Enter")
    friend.get_by_label("Your name").fill("Ben")
    press(friend, "Take a seat")
    expect(friend.get_by_text("Waiting for the host")).to_be_visible()  # The invitation has the same link.
    friend.get_by_role("link", name="Back to the lobby").click()
    expect(friend.get_by_role("listitem").filter(has_text="Not started")).to_be_visible()
    press(host, "Start with bots")
    expect(friend.locator(".hand button")).to_have_count(13)


@pytest.mark.slow
def test_a_rematch_is_offered_by_name_and_keeps_the_chat(visit, service):
    game = Game(service.api(), rules={"partners": "seats"})
    for seat in "NS":
        game.players[seat].post(f"{game.path}/concede")
    north, east = (visit(f"/play?table={game.id}", game.players[seat], **PHONE) for seat in "NE")

    def say(page, text):
        page.get_by_label("Message").fill(text)
        press(page, "Send")

    say(east, "well played")
    press(north, "Rematch")
    expect(east.get_by_text("Player 1 wants a rematch")).to_be_in_viewport()
    expect(north.get_by_text("The rematch starts when these have sat down")).to_contain_text("Player 2")
    say(north, "again?")
    expect(east.get_by_role("log")).to_contain_text("again?")
    say(east, "one moment")
    expect(north.get_by_role("log")).to_have_text("Player 2 well playedPlayer 1 again?Player 2 one moment")
    press(east, "Accept the rematch")
    expect(east).to_have_url(north.url)


@pytest.mark.slow
def test_a_friend_who_comes_after_the_start_is_told_so_in_their_language(visit, service):
    host = service.api().guest()
    table = host.post("/tables", {"variant": "classic"}, 201)
    page = visit(f"/play?invite={table['invite_code']}", locale="nb-NO")
    page.get_by_label("Navnet ditt").fill("Kari")
    for step in ("bots", "start"):
        host.post(f"/tables/{table['id']}/{step}")

    press(page, "Sett deg")
    expect(page.get_by_text("Spillet kan ha startet uten deg")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Spillet kan ha startet uten deg")).to_be_visible()


def test_both_languages_have_every_word_and_the_choice_is_kept(visit):
    page = visit("/play")
    press(page, "Norsk")
    page.reload()
    expect(page.get_by_role("button", name="Spill mot roboter")).to_be_visible()

    words = page.evaluate("import('/static/web/words/index.js').then(module => module.LANGUAGES)")
    english, norwegian = (
        {key: set(re.findall(r"{\w+}", text)) for key, text in words[code].items()} for code in ("en", "nb")
    )
    assert norwegian == english
    source = "".join(path.read_text() for path in Path(games.web.__file__).parent.rglob("*.js"))
    assert set(re.findall(r'\bt\("([\w.]+)"', source)) - set(english) == set()
