"""Scores a table from two phones in Chromium, in either language."""

from playwright.sync_api import expect

from tests.support.pages import PHONE

PATIENCE_MS = 30_000


def new_phone(browser, **options):
    """A page with cookies and storage of its own. Close it with `phone.context.close()`."""
    return browser.new_context(**PHONE | options).new_page()


def table_links(table_cards):
    """The address in each QR code of the page of table cards, in the order of the tables."""
    return table_cards.locator(".table-code a").evaluate_all("links => links.map(link => link.href)")


def reaches(phone, state):
    expect(phone.locator(f"[data-state={state}]")).to_be_visible(timeout=PATIENCE_MS)


def type_result(phone, tricks, bids=()):
    """As North-South, type their tricks in each hand. A bid is P, or the seat that bid grand: N, E, S or W."""
    for hand, bid in enumerate(bids):
        phone.locator("select").nth(hand).select_option(bid)
    for hand, count in enumerate(tricks):
        phone.locator("input[name$=-ns]").nth(hand).fill(str(count))
    phone.locator("[name=side][value=NS]").check()


def press_main_button(phone):
    phone.locator("#live button.primary:visible").click()


def score_table(sender, confirmer, link, tricks, bids=()):
    """North-South send the result from one phone, and East-West confirm it on the other."""
    sender.goto(link)
    type_result(sender, tricks, bids)
    press_main_button(sender)
    reaches(sender, "sent")
    confirmer.goto(link)
    if sender.locator(".pin").count():  # In duplicate.
        confirmer.locator("[name=pin]").fill(sender.locator(".pin").inner_text())
        press_main_button(confirmer)
    reaches(confirmer, "to-confirm")
    press_main_button(confirmer)
    reaches(confirmer, "confirmed")
