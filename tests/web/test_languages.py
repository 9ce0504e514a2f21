from playwright.sync_api import expect

from tests.support.api import PASSWORD
from tests.support.pages import press


def test_refusals_are_in_the_language_that_the_player_picked_and_not_the_browsers(visit, service):
    taken = service.api().account().user["username"]
    page = visit("/play", locale="en-US")
    press(page, "Norsk")
    page.get_by_role("button", name="Kontoen din").click()
    page.get_by_label("Brukernavn").fill(taken)
    page.get_by_label("Passord").fill(PASSWORD)
    press(page, "Lag konto")
    expect(page.get_by_text("Brukernavnet er opptatt.", exact=True)).to_be_visible()
