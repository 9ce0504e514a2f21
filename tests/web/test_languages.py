import pytest
from playwright.sync_api import expect

from tests.support.api import PASSWORD
from tests.support.pages import press


@pytest.mark.slow
@pytest.mark.parametrize(
    ("locale", "pick", "words", "refusal"),
    [
        ("en-US", "Norsk", ("Kontoen din", "Lag konto", "Brukernavn", "Passord"), "Brukernavnet er opptatt."),
        ("nb-NO", "English", ("Your account", "Make an account", "Username", "Password"), "That username is taken."),
    ],
)
def test_a_refusal_is_a_sentence_in_the_language_that_the_player_picked(visit, service, locale, pick, words, refusal):
    account, register, username, password = words
    page = visit("/play", locale=locale)
    press(page, pick)
    page.get_by_role("button", name=account).click()
    press(page, register)
    page.get_by_label(username).fill(service.api().account().user["username"])
    page.get_by_label(password).fill(PASSWORD)
    press(page, register)
    expect(page.get_by_text(refusal, exact=True)).to_be_visible()
