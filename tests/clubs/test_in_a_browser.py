"""A Norwegian club's season in Chromium, against a count that is kept beside it."""

from collections import Counter
from decimal import Decimal
from random import Random

import pytest
from playwright.sync_api import expect

from tests.support import phones
from tests.support.recount.league import league, percentages
from tests.support.service import Service
from tests.tournaments.admin.test_in_a_browser import GRANT, PASSWORD, press, sees

FIRST_NAMES = "Ada Bjørn Eva Finn Gro Ida Jon Kåre Nils Siv Tor Zara Ærlend Øystein Åse"
MEMBERS = [f"{first} {last}" for first in FIRST_NAMES.split() for last in ("Eksempel", "Prøvesen")]
GUEST, HANDS = "Vera Gjest", 2


@pytest.fixture
def page(browser, postgresql):
    """An organiser whose browser is Norwegian, at a service that phones can reach."""
    service, errors = Service(postgresql), []
    service.env["WHIST_PUBLIC_URL"] = service.url
    with service, browser.new_context(base_url=service.url, locale="nb-NO", timezone_id="Europe/Oslo") as context:
        service.run("shell", "-c", GRANT)
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: errors.append(error.error.stack))
        context.add_init_script(
            "addEventListener('click', (e) => e.target.closest('.ticks') || sessionStorage.clicks++)"
        )
        page = context.new_page()
        page.goto("/admin/login/")
        page.get_by_label("Brukernavn").fill("olga-the-organiser")
        page.locator("[name=password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        yield page
    assert errors == []


class Count:
    """Each player's tricks in one evening, from the seats that the Run page shows and the scores that were given."""

    def __init__(self, came):
        self.came, self.rounds = came, []

    def seat(self, page, random):
        expect(page.locator(".tables tbody tr")).to_have_count(len(self.came) // 4, timeout=60_000)
        tables = []
        for row in page.locator(".tables tbody tr").all():
            names = [name.rstrip("\N{NO-BREAK SPACE}&") for name in row.locator(".person").all_inner_texts()]
            tables.append((names, [random.randint(3, 10) for _ in range(HANDS)]))
        self.rounds.append(tables)
        return [tricks for _, tricks in tables]

    def percentages(self):
        taken = Counter()
        for tables in self.rounds:
            scored = dict.fromkeys(self.came, Decimal("6.5") * HANDS)
            for (north, south, east, west), tricks in tables:
                scored |= dict.fromkeys((north, south), sum(tricks))
                scored |= dict.fromkeys((east, west), 13 * HANDS - sum(tricks))
            taken.update(scored)
        return percentages(taken)


def set_up(page, came, *, rounds=None, guest=""):
    page.get_by_role("link", name="Ny spillekveld").first.click()
    expect(page.locator("[name=name]")).to_be_focused(timeout=60_000)
    if rounds:
        page.locator("[name=round_count]").fill(str(rounds))
        page.locator("[name=hands_per_round]").fill(str(HANDS))
    press(page, "Opprett turneringen")
    for name in came:
        page.get_by_label(name).check()
    if guest:
        page.get_by_label("Nye gjester").click()
        page.keyboard.type(guest)
    expect(page.locator("[data-count]")).to_have_text(str(len(came) + bool(guest)))
    press(page, "Lagre")
    press(page, "Trekk runde 1")
    return Count([*came, guest] if guest else came)


def on_paper(page, count, random, rounds):
    for number in range(1, rounds + 1):
        if number > 1:
            press(page, f"Trekk runde {number}")
        sees(page, f"Bord i runde {number}")
        scores = count.seat(page, random)
        press(page, "Før resultater")
        expect(page.locator("[data-box=ns]").first).to_be_focused(timeout=60_000)
        page.keyboard.type("".join(f"{tricks}\n" for table in scores for tricks in table) + "\n")


def finish(page):
    press(page, "Avslutt")
    press(page, "Avslutt turneringen")
    expect(page.get_by_role("link", name="Sesongtabell")).to_be_visible(timeout=60_000)


def league_on(page):
    expect(page.locator(".league")).to_be_visible(timeout=60_000)
    shown = {}
    for row in page.locator(".league tbody tr").all():
        rank, _, evenings, score = row.locator("td").all_inner_texts()
        whole, decimals = score.split(",")
        place = None if rank == "–" else int(rank.rstrip("="))
        shown[row.locator("a").inner_text()] = (place, float(f"{whole}.{decimals}"), int(evenings))
    return shown


@pytest.mark.slow
def test_a_club_of_thirty_plays_three_evenings(page, browser):
    random = Random(1)
    press(page, "Ny klubb")
    expect(page.get_by_label("Tidssone")).to_have_value("Europe/Oslo")
    page.locator("[name=name]").fill("Eksempelvik whistklubb")
    page.get_by_label("Vis navn").check()
    press(page, "Opprett klubben")
    press(page, "Legg til medlemmer")
    listed = "\r\n".join(["Medlemsliste", "", "Navn;Telefon", *(f"{name};" for name in random.sample(MEMBERS, 30))])
    page.locator("[type=file]").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": listed.encode("cp1252")}
    )
    press(page, "Forhåndsvis")
    press(page, "Legg til 30 medlemmer")
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(MEMBERS, timeout=60_000)

    first = set_up(page, random.sample(MEMBERS, 26), rounds=2)
    on_paper(page, first, random, 2)
    finish(page)
    first_run = page.url

    page.goto("/admin/")
    page.evaluate("sessionStorage.clicks = 0")
    second = set_up(page, random.sample(MEMBERS, 15), guest=GUEST)
    sees(page, "Bord i runde 1")
    assert page.evaluate("sessionStorage.clicks") == "5"
    run = page.url
    press(page, "Bordkort")
    expect(page.locator(".table-code")).to_have_count(4, timeout=60_000)
    links, both = phones.table_links(page), [phones.new_phone(browser) for _ in range(2)]
    page.goto(run)
    for number in (1, 2):
        if number > 1:
            press(page, "Trekk runde 2")
        sees(page, f"Bord i runde {number}")
        for link, tricks in zip(links, second.seat(page, random), strict=True):
            phones.score_table(*both, link, tricks)
        page.reload()
    for phone in both:
        phone.context.close()
    finish(page)

    press(page, "Sesongtabell")
    third = set_up(page, random.sample(MEMBERS, 21), rounds=3)
    on_paper(page, third, random, 3)
    finish(page)
    press(page, "Sesongtabell")
    before = league([each.percentages() for each in (first, second, third)], guests=[GUEST])
    assert league_on(page) == before

    club = page.url
    page.goto(first_run)
    page.get_by_label("Endre bord 2").click()
    expect(page.locator("[data-box=ns]").first).to_be_focused(timeout=60_000)
    page.keyboard.type("13")
    first.rounds[-1][1][1][0] = 13
    page.locator("[name=reason]").fill("Feil lest")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    if page.locator(".consequences").count():  # The draw is random, so the correction may move a prize.
        press(page, "Ja, lagre")
    sees(page, "Sesongtabell")
    page.goto(club)
    press(page, "Regler for sesongen")
    page.get_by_label("Antall beste kvelder").fill("2")
    page.get_by_label("Antall kvelder som kreves").fill("2")
    press(page, "Lagre")
    figures = [each.percentages() for each in (first, second, third)]
    assert league(figures, guests=[GUEST]) != before
    expected = league(figures, best_of=2, needed=2, guests=[GUEST])
    assert league_on(page) == expected

    # The club's own site, in an English browser with no login.
    with browser.new_context() as visitor:
        site = visitor.new_page()
        site.set_content(page.locator("#embed").input_value())
        framed = site.frame_locator("iframe")
        assert league_on(framed) == expected
        framed.locator(".league a").first.click()
        expect(framed.get_by_text("Formen kveld for kveld")).to_be_visible()
