"""Two phones in Chromium, on plain http at a name that is not localhost, as in a hall."""

import json
import os

import pytest
from playwright.sync_api import expect

from tests.support.phones import (
    PATIENCE_MS,
    new_phone,
    press_main_button,
    reaches,
    score_table,
    table_links,
    type_result,
)
from tests.support.programs import require
from tests.support.service import ROOT, Service

pytestmark = pytest.mark.slow
SET_UP = """
import json
from games.tournaments.services import rounds
from tests.support.organiser_admin import Organiser
olga = Organiser()
made = [olga.sets_up(8, individuals=True, variant="norwegian"), olga.sets_up(6, format="mitchell")]
for pages in made:
    rounds.start_round(tournament_id=pages.id, by=olga.user, number=1)
urls = [{"run": pages.url("run"), "cards": pages.url("print", "table-cards")} for pages in made]
print(json.dumps([olga.client.cookies["sessionid"].value, *urls]))
"""


@pytest.fixture(scope="module")
def hall(browser, postgresql):
    """A service that can be stopped, the organiser's page, and the URLs of a drive and a Mitchell."""
    program = os.environ.get("CHROMIUM") or require("chromium", "google-chrome", advice="Install Chromium.")
    options = ["--disable-gpu", "--no-proxy-server", "--host-resolver-rules=MAP hall.test 127.0.0.1"]
    with Service(postgresql) as service, browser.browser_type.launch(executable_path=program, args=options) as chromium:
        made = service.run("shell", "-c", SET_UP, env={"PYTHONPATH": str(ROOT)})
        session, *urls = json.loads(made.stdout.splitlines()[-1])
        address = f"http://hall.test:{service.ports[0]}"
        laptop = chromium.new_context(base_url=address)
        laptop.add_cookies([{"name": "sessionid", "value": session, "url": address}])
        yield service, laptop.new_page(), *urls


@pytest.fixture
def phones(hall):
    both, errors = [new_phone(hall[1].context.browser) for _ in range(2)], []
    for phone in both:
        phone.on("pageerror", errors.append)
    yield both
    for phone in both:
        phone.context.close()
    assert errors == []


def test_a_result_outlasts_a_reload_a_restart_and_a_lost_answer(hall, phones):
    (service, laptop, drive, _), (north, east) = hall, phones
    laptop.goto(drive["cards"])
    link = table_links(laptop)[0]
    laptop.goto(drive["run"])
    north.goto(link), east.goto(link)
    assert not north.evaluate("isSecureContext")

    type_result(north, [9, 4], "NP")
    north.reload()
    expect(north.locator("[name=t1-2-ew]")).to_have_value("9")
    expect(north.locator("[name=t1-2-bid]")).to_have_value("P")
    assert north.evaluate("document.documentElement.scrollWidth") <= north.viewport_size["width"]

    service.stop("web0")
    press_main_button(north)
    expect(north.locator("#unsent")).to_be_visible(timeout=PATIENCE_MS)
    expect(east.locator("#offline")).to_be_visible(timeout=PATIENCE_MS)
    north.goto("about:blank")
    service.start("web0")
    north.goto(link)
    reaches(north, "sent")
    expect(north.locator(".moves")).to_contain_text("Go to table 2")
    expect(laptop.get_by_role("button", name="Confirm table 1")).to_be_visible(timeout=PATIENCE_MS)

    def lose_the_answer(route):
        route.fetch(url=link.replace("hall.test", "127.0.0.1"), headers=route.request.all_headers(), max_redirects=0)
        route.abort()

    reaches(east, "to-confirm")
    east.route(link, lambda route: lose_the_answer(route) if route.request.method == "POST" else route.continue_())
    press_main_button(east)
    reaches(north, "confirmed")
    expect(east.locator("#unsent")).to_be_visible(timeout=PATIENCE_MS)
    east.unroute(link)
    reaches(east, "confirmed")
    expect(east.locator("#unsent")).to_be_hidden()
    expect(east.locator("tfoot td")).to_have_text(["5", "0"])  # Three over the book in grand, and two under in pass.
    laptop.get_by_role("link", name="Log", exact=True).click()
    expect(laptop.get_by_text("Sent from the table")).to_have_count(1)


def test_duplicate_boards_from_two_phones_and_the_organisers_click(hall, phones):
    (_, laptop, _, mitchell), (north, east) = hall, phones
    laptop.goto(mitchell["cards"])
    first, second, _ = table_links(laptop)
    east.goto(second)
    type_result(east, [7])
    score_table(north, new_phone(north.context.browser), first, [9, 4])

    # The other table's result has come in meanwhile, and a mistake comes back marked.
    type_result(east, [7, 14])
    press_main_button(east)
    expect(east.locator("#refusal")).to_contain_text("Board 4", timeout=PATIENCE_MS)
    east.locator("[name=t2-2-ew]").fill("3")
    press_main_button(east)
    reaches(east, "sent")
    laptop.goto(mitchell["run"])
    expect(laptop.locator("#slips")).to_contain_text("7–6; 10–3")
    laptop.get_by_role("button", name="Confirm table 2").click()
    reaches(east, "confirmed")


def test_a_code_and_its_slip_outlast_a_backup_restored_elsewhere(hall, phones, tmp_path):
    (service, laptop, drive, _), (north, east) = hall, phones
    laptop.goto(drive["cards"])
    north.goto(link := table_links(laptop)[1])
    type_result(north, [8, 8], "SW")
    press_main_button(north)
    reaches(north, "sent")
    service.run("backup", tmp_path / "evening.backup")
    other = Service()
    other.run("restore", tmp_path / "evening.backup")
    with other:
        east.goto(link.replace(f":{service.ports[0]}/", f":{other.ports[0]}/"))
        press_main_button(east)
        reaches(east, "confirmed")
