"""House rules in Chromium: choosing them, and playing by them."""

import pytest
from playwright.sync_api import expect

from tests.support.api import eventually
from tests.support.games import Game
from tests.support.pages import PHONE, expect_to_fit, play_a_card, press, record

pytestmark = pytest.mark.slow
# Whoever leads takes every trick. After a grand, that is an opponent.
SUITS = {seat: [suit + rank for rank in "AKQJT98765432"] for seat, suit in zip("NESW", "SHDC", strict=True)}
PRESS_A_CARD_AT_THE_PANEL = """() => new MutationObserver((_, observer) => {
  observer.disconnect();
  const card = document.querySelector(".hand button");
  window.pressed = { disabled: card.ariaDisabled };
  card.click();
}).observe(document.querySelector(".outcome:empty"), { childList: true })"""


def table_on(page, player):
    page.wait_for_url("**/play?table=*")
    return player.view(page.url.rpartition("=")[2])


def rubber_that_opens_with_honours(api):
    """A rubber can't have preset deals. Gives one at its last trick of hand 1, and what its honours must score."""
    players = [api.guest(f"Player {seat}") for seat in "NESW"]
    while True:
        game = Game(api, players=players, rules_preset="short_whist", rules={"target": 4, "partners": "seats"})
        north, south = (game.view(seat)["hand"] for seat in "NS")
        held = sum(north["trump"] + rank in north["my_cards"] + south["my_cards"] for rank in "AKQJ")
        # Ten tricks would end the game before honours are counted.
        if held != 2 and max(game.play(48)["hand"]["tricks"].values()) < 9:
            team, points = {0: ("They", 4), 1: ("They", 2), 3: ("We", 2), 4: ("We", 4)}[held]
            return game, f"{team} held the honours, which gave {points} of the points."
        for seat in "NS":
            game.players[seat].post(f"{game.path}/concede")


def test_the_form_starts_from_a_preset_and_sends_only_options_that_go_together(visit, service):
    player = service.api().guest("Ada")
    page = visit("/play", player, **PHONE)
    press(page, "New table")
    form = page.get_by_role("dialog")
    form.get_by_role("combobox", name="Game").select_option("Short whist")
    expect(form.locator("summary")).to_contain_text("Honours · Rubber")
    form.locator("summary").click()
    form.get_by_label("Number of hands").fill("3")
    expect(form.get_by_label("Rubber")).not_to_be_checked()
    form.get_by_label("Choice of trumps").select_option("In a fixed order")
    form.get_by_label("Order of trumps: 5").select_option("No trumps")
    form.get_by_label("Order of trumps: 2").select_option("–")
    press(page, "Make the table")
    order = {"trump": "rotation", "trump_order": ["S", "C", "H", "NT"]}
    switches = {"honours": True, "rubber": False, "open_tricks": False}
    assert table_on(page, player)["rules"] == {"partners": "seats", "hands": 3} | order | switches
    expect(page.get_by_text("Classic whist · 3 hands")).to_contain_text("Spades, Clubs, Hearts, No trumps · Honours")

    page.get_by_role("link", name="Back to the lobby").click()
    page.get_by_role("combobox", name="Game").select_option("Minnesota whist")
    page.reload()
    press(page, "Play against bots")
    assert table_on(page, player)["rules"].items() >= {"bidding": "secret", "pass_book": 7, "target": 13}.items()


def test_a_rubber_with_honours(visit, service):
    game, honours = rubber_that_opens_with_honours(service.api())
    page = visit(f"/play?table={game.id}", game.players["S"], **PHONE)
    games, score = (page.locator(".facts > div", has_text=name).locator(".unseen") for name in ("Games", "Score to 4"))
    expect(games).to_have_text("We 0, They 0")
    expect_to_fit(page)
    panels = record(page, ".outcome")

    def watch_the_last_trick():
        # The table lingers only on moves that it hears one by one, so it must have caught up.
        for _ in range(3):
            card = game.play(1)["hand"]["trick"][-1]["card"]
            expect(page.locator(f'.trick [data-card="{card}"]')).to_be_visible()
        view = game.play(1)
        expect(page.locator(".hand button")).to_have_count(13)
        return view

    view = watch_the_last_trick()
    assert honours in panels()[0]
    while view["games"] == {"ns": 0, "ew": 0}:
        game.play(48)
        view = watch_the_last_trick()
    first, tally = ("We", "We 1, They 0") if view["games"]["ns"] else ("They", "We 0, They 1")
    assert panels()[-1] == f"{first} win game 1 Games: {tally} The score starts again from 0."
    expect(games).to_have_text(tally)
    expect(score).to_have_text("We 0, They 0")

    page.goto("/")  # Watching the rest would only take time.
    view = game.play()
    page.goto("/play")
    won, tally = view["winner"] == "NS", "Games: We {ns}, They {ew}".format(**view["games"])
    mine = page.get_by_role("region", name="Your games").get_by_role("listitem").first
    expect(mine).to_contain_text(f"{'Won' if won else 'Lost'} · {tally}")
    mine.get_by_role("link").click()
    expect(page.get_by_role("heading", name="You won the rubber!" if won else "They won the rubber")).to_be_visible()
    expect(page.locator(".remarks").first).to_have_text(honours)
    ends = page.locator(".game-end th").all_inner_texts()
    assert ends[0] == f"{first} won game 1"
    assert [end.split()[0] for end in ends].count("We" if won else "They") == 2 and len(ends) <= 3
    expect_to_fit(page)


def test_a_minnesota_game(visit, service):
    deal = {"dealer": "N", "cards": SUITS}
    game = Game(service.api(), "norwegian", rules_preset="minnesota", rules={"failed_grand": 1}, deals=[deal])
    page = visit(f"/play?table={game.id}", game.players["S"], **PHONE)
    expect(page.get_by_text("Waiting for Player 2")).to_be_visible()
    panels, heard = record(page, ".outcome"), record(page, "#spoken p")

    def bid(seat, call):
        game.players[seat].post(f"{game.path}/bid", {"bid": call})

    def expect_bids(**shown):
        for seat, texts in shown.items():
            expect(page.get_by_role("region", name=seat).locator(".tag.bid, .tag.secret")).to_have_text(texts)

    bid("E", "pass")
    expect(page.locator(".prompt")).to_contain_text("Your secret bid.")
    expect_bids(East=["has bid"], South=[], West=[], North=[])
    press(page, "Grand")
    expect_bids(South=["Grand, in secret"])
    bid("W", "grand")
    expect_bids(East=["has bid"], West=["has bid"], North=[])
    bid("N", "pass")
    turned_up = "The bids are turned up Player 2 Pass You Grand Player 4 stays face down Player 1 stays face down"
    assert eventually(panels) == [turned_up]
    expect_bids(East=["Pass"], South=["Grand"], West=[], North=[])
    assert [line for line in heard() if "Player 4" in line] == ["Player 4 has bid."]

    assert game.play()["score"] == {"ns": 0, "ew": 7}
    expect(page.get_by_role("heading", name="They won")).to_be_visible()
    expect(page.locator(".remarks")).to_have_text("You bid grand and failed.")
    page.get_by_role("link", name="Replay hand 1").click()
    expect(page.locator(".caption")).to_contain_text("Not turned up: Player 4 bids Grand. Player 1 bids Pass.")


def test_the_leaders_cards_wait_while_the_bids_are_turned_up(visit, service):
    game = Game(service.api(), "norwegian", rules_preset="minnesota", deals=[{"dealer": "N", "cards": SUITS}])
    page = visit(f"/play?table={game.id}", game.players["E"])
    press(page, "Pass")
    for seat, name in (("S", "South"), ("W", "West"), ("N", "North")):
        expect(page.locator(".seat.to-move")).to_have_attribute("aria-label", name)
        if seat == "N":
            page.evaluate(PRESS_A_CARD_AT_THE_PANEL)
        game.players[seat].post(f"{game.path}/bid", {"bid": "grand"})
    assert eventually(lambda: page.evaluate("window.pressed")) == {"disabled": "true"}
    assert play_a_card(page) in SUITS["E"]
