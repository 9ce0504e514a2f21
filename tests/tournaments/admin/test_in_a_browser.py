import re

import pytest
from playwright.sync_api import expect

from tests.tournaments.files.test_entrants import workbook

FIRST_NAMES = "Ada Bjørn Cleo Dag Eva Finn Gro Hugo Ida Jon Kåre Leo Maud Nils Ola"
NAMES = [f"{name} Example" for name in FIRST_NAMES.split()]
NAMES += [*(f"Guest {letter}" for letter in "ABCDEF"), "<img src=x onerror=alert(1)>"]
PASSWORD = "eleven trumps on Friday"
GRANT = f"""
from accounts.models import User
from games.tournaments.admin import role
user, _ = User.objects.get_or_create(username="olga-the-organiser", name="Olga")
user.set_password({PASSWORD!r})
user.save()
role.grant(user)
"""


@pytest.fixture
def page(browser, service):
    """Signed in as an organiser. Any alert, script error or request to another host fails the test."""
    service.run("shell", "-c", GRANT)
    context, errors = browser.new_context(base_url=service.url, timezone_id="Europe/Oslo"), []
    context.set_default_timeout(60_000)
    context.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
    context.on("weberror", lambda error: errors.append(error.error.stack))
    context.route(lambda url: not url.startswith(service.url), lambda route: (errors.append(route), route.abort()))
    page = context.new_page()
    page.goto("/admin/login/")
    page.get_by_label("Username").fill("olga-the-organiser")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    yield page
    context.close()
    assert errors == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).click()


def sees(page, text):
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible(timeout=60_000)


def open_sheet(page):
    press(page, "Enter scores")
    expect(page.get_by_label("Table 1, Hand 1, NS")).to_be_focused(timeout=60_000)


@pytest.mark.slow
def test_an_organiser_runs_a_hall_drive(page):
    press(page, "New tournament")
    expect(page.get_by_label("Time zone")).to_have_value("Europe/Oslo")
    page.get_by_label("Name").fill("Friday drive")
    page.get_by_label("Rounds", exact=True).fill("3")
    page.get_by_label("Hands per round").fill("2")
    press(page, "Create the tournament")

    press(page, "Add names")
    listed = "\r\n".join(["Høstwhist", "", "NAVN;Kategori", *(f"{name};Members" for name in NAMES)])
    page.locator("[type=file]").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": listed.encode("cp1252")}
    )
    press(page, "Show a preview")
    sees(page, "Kåre Example")
    page.get_by_role("button", name="Add 22 players").dblclick()
    sees(page, "22 players entered: 5 tables, and 2 sitting out")

    press(page, "Draw round 1")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Projector page").click()
    projector = opened.value
    sees(projector, "Round 1 of 3")

    open_sheet(page)
    page.keyboard.type("7\n" * 9 + "8")
    page.keyboard.press("Tab")
    page.keyboard.type("8")
    page.reload()
    sees(page, "has been put back")
    page.keyboard.press("Control+Enter")
    sees(page, "Hand 2: 8 and 8 make 16 tricks, and there are 13.")
    expect(page.get_by_label("Table 5, Hand 2, NS")).to_be_focused()
    page.keyboard.type("5\n\n")
    for number in (2, 3):
        press(page, f"Draw round {number}")
        open_sheet(page)
        page.keyboard.type("9\n" * 10 + "\n")

    page.get_by_label("Change table 2").click()
    expect(page.get_by_label("Table 2, Hand 1, NS")).to_be_focused(timeout=60_000)
    page.keyboard.type("4")
    page.get_by_label("say why").fill("Sides swapped")
    page.keyboard.press("Enter")
    press(page, "Yes, save it")
    expect(page.locator(".tables tbody tr").nth(1)).to_contain_text("13–13", timeout=60_000)
    press(page, "Finish")
    press(page, "Finish the tournament")
    sees(page, "Hand out the prizes")
    # Each round gives 4 players 26 tricks at 5 tables, and 13 to each of the 2 who sit out.
    assert sum(map(float, page.locator(".standings .score").all_inner_texts())) == 3 * (5 * 52 + 2 * 13)
    sees(projector, "Final standings")

    for printout, cards, sheets_of_paper in (("Score cards", 22, 6), ("Table cards", 5, 3)):
        press(page, printout)
        expect(page.locator(".card h3")).to_have_count(cards, timeout=60_000)
        assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == sheets_of_paper
        press(page, "Back to the tournament")
    press(page, "Log")
    sees(page, "Sides swapped")


@pytest.mark.slow
def test_two_tabs_enter_the_same_table(page):
    press(page, "New tournament")
    page.get_by_label("Name").fill("Friday drive")
    page.get_by_label("Hands per round").fill("2")
    press(page, "Create the tournament")
    press(page, "Add names")
    page.locator("[name=names]").fill("\n".join(NAMES[:12]))
    press(page, "Show a preview")
    press(page, "Add 12 players")
    press(page, "Draw round 1")
    open_sheet(page)
    sheet, other = page.url, page.context.new_page()
    other.goto(sheet)
    other.get_by_label("Table 1, Hand 1, NS").fill("7")
    other.get_by_label("Table 1, Hand 2, NS").fill("4")
    press(other, "Save")
    sees(other, "Saved: 1 table")

    page.keyboard.type("2\n3\n9\n9")
    press(page, "Save")
    sees(page, "while you were typing: tricks 7–6, 4–9.")
    expect(page.get_by_label("Table 1, Hand 1, NS")).to_be_focused(timeout=60_000)

    def shows_the_saved_score():
        other.goto(sheet)
        expect(other.get_by_label("Table 3, Hand 1, NS")).to_be_focused(timeout=60_000)
        expect(other.get_by_label("Table 1, Hand 1, NS")).to_have_value("7")
        expect(other.get_by_text("has been put back")).to_be_hidden()

    shows_the_saved_score()
    for hand in (1, 2):
        page.get_by_label(f"Table 1, Hand {hand}, NS").clear()
    press(page, "Save")
    sees(page, "Scores are in from 2 of 3 tables")
    shows_the_saved_score()


@pytest.mark.slow
def test_the_columns_are_chosen_in_a_browser(page):
    press(page, "New tournament")
    page.get_by_label("Name").fill("Friday drive")
    press(page, "Create the tournament")
    press(page, "Add names")
    people = [["Lee", "Ann", "yes"], ["Dahl", "Bo", "no"], ["Moe", "Cy", "yes"], ["Vik", "Di", "yes"]]
    book = workbook([["Name"], ["Last year"]], [["Nom", "Prénom", "Présent"], *people])
    page.locator("[type=file]").set_input_files({"name": "a.xlsx", "mimeType": "application/zip", "buffer": book})
    press(page, "Show a preview")
    page.get_by_label("Sheet").select_option("List 2")
    sees(page, "This list needs your help")
    with page.expect_navigation():
        page.get_by_label("Headings").select_option("1")
    page.get_by_label("Name, or first name", exact=True).select_option("B: Prénom (Ann)")
    page.get_by_label("Last name", exact=True).select_option("A: Nom (Lee)")
    page.get_by_label("said no in").select_option("C: Présent (yes)")
    press(page, "Use these columns")
    sees(page, "Line 3 (Bo Dahl) was left out")
    page.get_by_label("4", exact=True).uncheck()
    page.get_by_role("button", name="Add the 2 ticked").dblclick()
    sees(page, "2 players so far")
