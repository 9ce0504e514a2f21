"""Lost networks, lost answers and clocks that run out."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.support.api import eventually
from tests.support.games import Game, against_bots
from tests.support.pages import PHONE, PLAYABLE, cards_in, expect_to_show, play_a_card, press

RULES = {"hands": 1, "partners": "seats"}


@pytest.fixture
def game(service):
    """East is to lead."""
    return Game(service.api(), rules=RULES)


def test_a_phone_that_goes_offline_in_mid_trick_catches_up(visit, game):
    page = visit(f"/play?table={game.id}", game.players["S"], **PHONE)
    game.play(1)
    play_a_card(page)
    before = cards_in(page, ".trick")

    page.context.set_offline(True)
    expect(page.get_by_role("status")).to_contain_text("Connection lost")
    game.play(2)
    while game.view()["turn"]["seat"] != "S":
        game.play(1)
    assert cards_in(page, ".trick") == before

    page.context.set_offline(False)
    expect_to_show(page, game.view("S"))
    expect(page.get_by_role("status")).to_be_empty()
    card = play_a_card(page)
    assert card not in game.view("S")["hand"]["my_cards"]


def test_a_move_is_sent_again_when_it_or_its_answer_is_lost_and_counts_once(visit, game):
    page = visit(f"/play?table={game.id}", game.players["E"])
    sent = []

    def lose_the_request_and_then_the_answer(route):
        sent.append(route.request.post_data_json)
        if len(sent) == 2:
            route.fetch()
        route.abort() if len(sent) < 3 else route.continue_()

    page.route("**/actions", lose_the_request_and_then_the_answer)
    with page.expect_response("**/actions") as answer:
        card = play_a_card(page)

    assert answer.value.status == 200
    assert sent == [{"type": "play", "card": card, "turn": 1}] * 3
    assert game.view()["hand"]["trick"] == [{"seat": "E", "card": card}]
    expect(page.get_by_role("alert")).to_be_empty()


@pytest.mark.slow
def test_a_card_chosen_in_a_long_outage_is_played_when_the_network_returns(visit, game):
    page = visit(f"/play?table={game.id}", game.players["E"])
    card = page.locator(PLAYABLE).first.get_attribute("data-key")
    page.context.set_offline(True)
    page.locator(PLAYABLE).first.click()
    expect(page.get_by_role("alert")).to_contain_text("can't be reached")

    page.context.set_offline(False)
    expect(page.locator(".hand button")).to_have_count(12)
    assert game.view()["hand"]["trick"] == [{"seat": "E", "card": card}]


@pytest.mark.slow
def test_a_retry_that_meets_its_first_attempt_still_running_is_sent_again(visit):
    page = visit("/play")
    busy = {"status": 409, "json": {"status": 409, "code": "conflict"}, "headers": {"Retry-After": "1"}}
    page.route("**/api/v1/tables", lambda route: route.fulfill(**busy), times=1)
    press(page, "Play against bots")
    expect(page.locator(".hand button")).to_have_count(13)


@pytest.mark.slow
def test_the_search_for_players_outlasts_a_reload_and_an_outage(visit, service):
    player = service.api().guest("Ada")
    page = visit("/play", player)
    search = page.get_by_role("dialog", name="Looking for players")
    player.post("/matchmaking", {"variant": "norwegian", "pace": "slow"}, 201)
    page.reload()
    expect(search).to_contain_text("Norwegian whist")

    page.context.set_offline(True)
    expect(search.get_by_role("alert")).to_contain_text("can't be reached")
    page.context.set_offline(False)
    for _ in range(3):
        service.api().guest().post("/matchmaking", {"variant": "norwegian", "pace": "slow"}, 201)
    expect(page.locator(".hand button")).to_have_count(13)

    table = page.url
    page.get_by_role("link", name="Back to the lobby").click()
    press(page, "Find players")
    press(page, "Search")
    expect(page).to_have_url(table)


@pytest.mark.slow
def test_a_table_is_made_once_when_the_answer_is_lost(visit, service):
    player = service.api().guest()
    page = visit("/play", player)
    page.route("**/api/v1/tables", lambda route: (route.fetch(), route.abort()), times=1)
    page.get_by_role("button", name="Play against bots").click()
    expect(page.locator(".hand button")).to_have_count(13)
    assert len(player.get("/tables")["items"]) == 1


@pytest.mark.slow
def test_the_clock_goes_by_the_servers_time(visit, service):
    game = Game(service.api(), rules={"partners": "seats"}, turn_seconds=3 * 3600)
    page = visit("/", game.players["E"])
    page.clock.set_system_time(time.time() + 24 * 3600)
    page.goto(f"/play?table={game.id}")
    expect(page.get_by_role("region", name="East").locator(".clock")).to_have_text(re.compile("^3 ?h"))
    expect(page.locator(PLAYABLE)).to_have_count(13)


@pytest.mark.slow
def test_a_player_whose_time_ran_out_comes_back(visit, service):
    player = service.api().guest()
    table_id = against_bots(player, rules={"partners": "seats"}, turn_seconds=1)
    page = visit(f"/play?table={table_id}", player)
    page.get_by_role("button", name="I'm back").click()
    eventually(lambda: "seat_resumed" in [event["type"] for event in player.events(table_id)])


@pytest.mark.slow
def test_a_removed_player_is_told_and_a_dead_token_becomes_a_new_guest(visit, service):
    maker, guest = service.api().guest(), service.api().guest("Removed")
    table = maker.post("/tables", {"variant": "classic"}, 201)
    guest.post(f"/tables/{table['id']}/join", {"invite_code": table["invite_code"], "seat": "E"})
    page = visit(f"/play?table={table['id']}", guest)
    expect(page.get_by_text("Waiting for the host")).to_be_visible()
    maker.post(f"/tables/{table['id']}/remove", {"seat": "E"})
    expect(page.get_by_text("The host may have removed you")).to_be_visible()

    guest.post("/auth/logout", status=204)
    expect(page.get_by_text("so you are a new guest")).to_be_visible()
    page.get_by_role("link", name="Back to the lobby").click()
    expect(page.get_by_role("button", name="Your account: Guest")).to_be_visible()


@pytest.mark.slow
def test_a_running_clock_calls_louder_than_an_invitation_or_a_game_with_no_clock(visit, service):
    api = service.api()
    me, host = api.account(), api.guest()
    over, timed, _ = (
        Game(api, players=[me, api.guest(), api.guest(), api.guest()], seat=seat, rules=RULES, turn_seconds=seconds)
        for seat, seconds in (("N", None), ("S", 1800), ("E", None))
    )
    for seat in "NS":
        over.players[seat].post(f"{over.path}/concede")
    table_id = host.post("/tables", {"variant": "classic"}, 201)["id"]
    host.post(f"/tables/{table_id}/invitations", {"username": me.user["username"]}, 201)
    page = visit(f"/play?table={over.id}", me)
    expect(page.locator(".notice-bar")).to_contain_text("invites you")

    timed.play(1)
    expect(page.locator(".notice-bar")).to_contain_text("It is your turn")
    press(page, "Go to the table")
    expect(page).to_have_url(f"/play?table={timed.id}")
