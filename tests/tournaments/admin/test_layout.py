"""The lists and cards as a browser lays them out, with long names: on a phone, a projector and A4 paper."""

import re

import pytest
from django.contrib.staticfiles import finders

from games.tournaments.files import EntrantRow
from games.tournaments.services import entries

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
    if format == "knockout":
        assert sheets_of_paper(show(pages.url("print", "bracket"))) == 1


@pytest.mark.parametrize(
    ("printout", "settings", "rows", "sheets"),
    [
        ("score-cards", {"self_scored": True, "round_count": 6}, 4 * 14, 1),
        ("score-cards", {"self_scored": True, "round_count": 12}, 4 * 26, 2),
        ("score-cards", {"self_scored": True, "round_count": 16}, 4 * 34, 2),
        ("score-cards", {"self_scored": True, "round_count": 24}, 4 * 51, 4),
        ("table-cards", {"format": "swiss", "hands_per_round": 12}, 2 * 13, 1),
        ("table-cards", {"format": "swiss", "hands_per_round": 32}, 2 * 33, 2),
        ("table-cards", {"format": "mitchell", "variant": "norwegian", "arrow_switch": True}, 2 * 3, 1),
    ],
)
def test_a_pencil_fits_each_line_of_a_card(olga, show, printout, settings, rows, sheets):
    pages = with_long_names(olga, 4, **settings)
    pages.click("start", 1)
    page = show(pages.url("print", printout))
    heights = page.locator(":is(.score-card, .slip) tbody tr").evaluate_all("rows => rows.map(r => r.offsetHeight)")
    assert len(heights) == rows
    assert min(heights) / PIXELS_IN_A_MM >= 6.5
    assert sheets_of_paper(page) == sheets
