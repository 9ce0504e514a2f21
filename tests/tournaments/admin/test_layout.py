"""The lists and cards as a browser lays them out, with long names: on a phone, a projector and A4 paper."""

import re

import pytest
from django.contrib.staticfiles import finders

from games.rules.cards import PACK, Hands, in_order
from games.rules.deals import Deal
from games.rules.seats import Seat
from games.tournaments.files import EntrantRow
from games.tournaments.services import entries, rounds, scoring, setup

pytestmark = pytest.mark.slow

NAME, PARTNER = "Gunnhild Marie Aðalsteinsdóttir", "Anne-Margrethe Kristoffersen-Bjørnstad"
PHONE, PROJECTOR = {"width": 360, "height": 740}, {"width": 1024, "height": 768}
PIXELS_IN_A_MM = 96 / 25.4
# Words of a name that are split over lines, or that reach out of their list.
SPOILT_WORDS = r"""() => [...document.querySelectorAll(".person")].filter((p) => p.offsetParent).flatMap((person) => {
  const text = person.firstChild, box = person.closest(".pages").getBoundingClientRect();
  return [...text.data.matchAll(/\p{L}+/gu)].filter((word) => {
    const range = new Range();
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    const parts = range.getClientRects();
    return parts.length > 1 || parts[0].right > Math.min(box.right, innerWidth) || parts[0].bottom > box.bottom + 1;
  }).map((word) => word[0]);
})"""


@pytest.fixture
def show(browser, olga):
    """Open one of the service's pages in the browser, without starting a server."""
    page = browser.new_page()
    page.route("**/static/**", lambda route: route.fulfill(path=finders.find(route.request.url.split("/static/")[1])))

    def show(url, size=PROJECTOR):
        markup = olga.open(url).html
        page.route(f"**{url}", lambda route: route.fulfill(body=markup, content_type="text/html"))
        page.set_viewport_size(size)
        page.goto(f"http://localhost{url}")
        page.evaluate("document.fonts.ready")
        return page

    yield show
    page.close()


def with_long_names(olga, pairs, **settings):
    pages = olga.sets_up(name="Høstmesterskapet i Nord-Trøndelag Whistklubb", **settings)
    rows = [EntrantRow(0, NAME, partner=PARTNER)] * pairs
    entries.add_entries(tournament_id=pages.id, by=olga.user, rows=rows)
    return pages


def sheets_of_paper(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True)))


def expect_to_fit_a4(page, sheets):
    """A card that has grown past its share of the sheet pushes the next one onto another."""
    for card in page.locator(".card").all()[:4]:
        share = card.evaluate("card => parseFloat(getComputedStyle(card).minHeight)")
        assert card.evaluate("card => card.scrollHeight") <= share + 1
        assert card.evaluate("card => card.scrollWidth <= card.clientWidth")
    assert sheets_of_paper(page) == sheets


@pytest.mark.parametrize(("format", "pairs"), [("drive", 5), ("mitchell", 12), ("knockout", 16)])
def test_the_room_page_keeps_names_whole(olga, show, format, pairs):
    pages = with_long_names(olga, pairs, format=format, variant="norwegian")
    pages.play(1)
    for size in (PHONE, PROJECTOR):
        page = show(f"/room/{pages.id}/", size)
        assert PARTNER in page.locator("main").inner_text()
        for _ in range(3):
            assert page.evaluate(SPOILT_WORDS) == []
            page.keyboard.press("ArrowRight")
    if format == "mitchell":
        rounds.finish(tournament_id=pages.id, by=olga.user)
        for size in (PHONE, PROJECTOR):
            page = show(f"/room/{pages.id}/boards/", size)
            assert PARTNER in page.locator("main").inner_text()
            assert page.evaluate(SPOILT_WORDS) == []
    if format == "knockout":
        assert sheets_of_paper(show(pages.url("print", "bracket"))) == 1


@pytest.mark.parametrize(
    ("printout", "settings", "rows", "sheets"),
    [
        ("score-cards", {"self_scored": True, "round_count": 6}, 4 * 14, 1),
        ("score-cards", {"self_scored": True, "round_count": 12}, 4 * 26, 2),
        ("score-cards", {"self_scored": True, "round_count": 16}, 4 * 34, 2),
        ("score-cards", {"self_scored": True, "round_count": 24}, 4 * 51, 4),
        ("score-cards", {"self_scored": True, "round_count": 5, "variant": "norwegian"}, 4 * 12, 1),
        ("score-cards", {"self_scored": True, "round_count": 15, "variant": "norwegian"}, 4 * 32, 2),
        ("score-cards", {"self_scored": True, "round_count": 5, "honours": True}, 4 * 12, 1),
        ("score-cards", {"self_scored": True, "round_count": 15, "honours": True}, 4 * 32, 2),
        ("score-cards", {"format": "round_robin", "round_count": 1, "hands_per_round": 11}, 4 * 12, 1),
        ("table-cards", {"self_scored": True, "variant": "norwegian"}, 0, 1),
        ("table-cards", {"variant": "norwegian", "bidding": "secret", "hands_per_round": 12}, 2 * 13, 1),
        ("table-cards", {"format": "swiss", "hands_per_round": 12, "honours": True}, 2 * 13, 1),
        ("table-cards", {"format": "swiss", "hands_per_round": 32, "honours": True}, 2 * 33, 2),
        ("table-cards", {"format": "mitchell", "variant": "norwegian", "arrow_switch": True}, 2 * 3, 1),
    ],
)
@pytest.mark.parametrize("language", ["en-gb", "nb"])
def test_a_pencil_fits_each_line_of_a_card(olga, show, printout, settings, rows, sheets, language):
    pages = with_long_names(olga, 4, language=language, **settings)
    pages.click("start", 1)
    page = show(pages.url("print", printout))
    heights = page.locator(":is(.lines, .slip) tbody tr").evaluate_all("rows => rows.map(r => r.offsetHeight)")
    assert len(heights) == rows
    assert all(height / PIXELS_IN_A_MM >= 6.5 for height in heights)
    expect_to_fit_a4(page, sheets)


@pytest.mark.parametrize("language", ["en-gb", "nb"])
@pytest.mark.parametrize(
    ("pairs", "rounds", "sheets"),
    [(18, 17, (5, 5)), (4, 3, (1, 1)), (22, 21, (11, 11))],
    ids=["small", "shared", "large"],
)
def test_movement_cards_fit_a4(olga, show, pairs, rounds, sheets, language):
    pages = with_long_names(olga, pairs, format="howell", round_count=rounds, hands_per_round=3, language=language)
    pages.click("start", 1)
    for printout, count in zip(("pair-movement", "table-movement"), sheets, strict=True):
        expect_to_fit_a4(show(pages.url("print", printout)), count)


def test_the_hands_of_a_diagram_keep_apart_even_with_thirteen_of_a_suit(olga, show):
    pages = with_long_names(olga, 2, format="howell", hands_per_round=16, language="nb")
    suits = Hands(
        **{
            seat: in_order(card for card in PACK if card.suit == suit)
            for seat, suit in zip("NESW", "SHDC", strict=True)
        }
    )
    setup.import_boards(tournament_id=pages.id, by=olga.user, deals=[Deal(Seat.N, suits)] * 16)
    pages.click("start", 1)
    scoring.record_results(tournament_id=pages.id, by=olga.user, round_number=1, sheets={1: [scoring.Line(13, 0)] * 16})
    rounds.finish(tournament_id=pages.id, by=olga.user)
    page = show(pages.url("print", "hand-records"))
    expect_to_fit_a4(page, 2)
    assert (
        page.locator(":is(.hand-E, .hand-W) p").evaluate_all(
            "all => all.filter(p => p.scrollWidth > p.clientWidth).length"
        )
        == 0
    )
