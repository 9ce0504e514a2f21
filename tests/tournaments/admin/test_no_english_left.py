"""Runs the same evening in English and in Norwegian. A word that a page has in both was left untranslated."""

import re
from html.parser import HTMLParser

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import translation

from accounts.models import User
from tests.support.organiser_admin import Organiser

pytestmark = pytest.mark.slow

TYPED = "Åse"
"""Every name and reason is this word, with or without a number."""
IN_BOTH = {
    *("at", "best", "for", "For", "like", "minus", "over", "per", "person", "to", "under", "Under", "Send", "Start"),
    *("start", "pass", "Pass", "grand", "Grand", "pause", "Pause", "walkover", "Walkover", "status", "Status"),
    *("Whist", "whist", "Mitchell", "Howell", "Buchholz", "Sonneborn", "Berger", "Excel", "xlsx", "CSV", "PBN", "QR"),
    *("UTC", "NS", "NT", "Ctrl", "Enter", "esc", "en", "gb", "nb", "English", "Norsk", "bokmål"),
    *("side", "MP", "Bot", "System", TYPED),
}
"""Norwegian words that are spelt like English ones, names and keys."""


class Words(HTMLParser):
    """The words that a person sees or hears on a page."""

    def __init__(self, page):
        super().__init__()
        self.found, self._is_hidden, self._is_in_suggestions = set(), False, False
        # The names of time zones and the page's addresses are in no language.
        self.feed(re.sub(r'(?s)<select name="time_zone".*?</select>|http://[^\s<"]+', "", page))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self._is_hidden = tag in ("script", "style") or "material-symbols" in (given.get("class") or "")
        for name in ("aria-label", "placeholder", "title", "alt", "data-check"):
            self._add(given.get(name))
        self._is_in_suggestions = tag == "datalist" or (tag == "option" and self._is_in_suggestions)
        if self._is_in_suggestions:
            self._add(given.get("value"))

    def handle_endtag(self, tag):
        self._is_hidden = False

    def handle_data(self, data):
        if not self._is_hidden:
            self._add(data)

    def _add(self, text):
        self.found.update(re.findall(r"\b[^\W\d_]{2,}\b", text or ""))


class Reader(Client):
    """A browser in one language, which keeps the words of every kind of page that it is shown."""

    def __init__(self, language):
        super().__init__(headers={"Accept-Language": language})
        self.words = {}

    def request(self, **request):
        response = super().request(**request)
        if response.status_code == 200 and "html" in response["Content-Type"]:
            kind = response.resolver_match.kwargs.get("name") or response.resolver_match.url_name
            self.words.setdefault(kind, set()).update(Words(response.text).found)
        return response


def follow_every_link(pages):
    waiting, seen = [pages.url("run")], set()
    while waiting:
        url = waiting.pop()
        if (kind := re.sub(r"/\d+/", "/n/", url)) not in seen and "/download/" not in url:
            seen.add(kind)
            response = pages.organiser.client.get(url, follow=True)
            assert response.status_code == 200, url
            waiting += re.findall(rf'href="(/admin/[^"]*{pages.id}[^"]*)"', response.text)


def send(page, typed=(), **more):
    """Send a form, and say yes if it asks."""
    page = page.send(typed, **more)
    return page.send() if "confirmed" in page.fields else page


def add_names(pages):
    pages.open("import").send()
    pages.open("import").send(file=SimpleUploadedFile("1.csv", b""))
    pages.open("import").send(names=f"{TYPED} 1\n{TYPED} 20\n{TYPED} 21 & {TYPED} 22")
    pages.open("add-one").send(name=f"{TYPED} 1")


def adjust(pages):
    send(pages.open("penalty", 1), amount="?")
    send(pages.open("penalty", 1), amount="1,5", reason=TYPED)
    send(pages.open("bye", 2), reason=TYPED)
    send(pages.open("substitute", 3), name=f"{TYPED} 1", reason=TYPED)
    send(pages.open("withdraw", 4), reason=TYPED)
    send(pages.open("add-one"), name=f"{TYPED} 30", reason=TYPED)


def in_a_hall(pages):
    add_names(pages)
    send(pages.open("seat", 5))
    pages.click("start", 1)
    pages.open("undo", 1)
    send(pages.open("swap", 1), entry_number="1", other_number="2")
    pages.open("scores", 1).send({"t1-1-ns": "14", "t1-2-ns": "1", "t2-1-ns": "?"})
    opened_earlier = pages.open("scores", 1)
    pages.play(1)
    opened_earlier.send({"t1-1-ns": "1", "t1-2-ns": "1", "t1-1-bid": "P", "t1-2-bid": "P"})
    send(pages.open("table", 1, 1), {"t1-1-ns": "1", "t1-1-ew": "12"}, reason=TYPED)
    adjust(pages)
    pages.click("start", 2)
    send(pages.open("award", 2, 1), winner="NS", reason=TYPED)


def with_own_cards(pages):
    pages.click("start", 1)
    pages.open("totals").send({"e1-half": "?", "e2-half": "999"})
    pages.open("totals").send({f"e{n}-{part}": "12,5" for n in range(1, 9) for part in ("half", "final")})


def online(pages):
    pages.click("draw", 1)
    pages.click("start", 1)
    send(pages.open("award", 1, 1), winner="NS", reason=TYPED)
    send(pages.open("pause"), reason=TYPED)


def words_of_an_evening(language, play, entrants, settings):
    organiser = Organiser(username=f"{len(language)}", name=TYPED)
    organiser.client = Reader(language)
    organiser.client.force_login(organiser.user)
    organiser.open("/admin/")
    organiser.open("/admin/tournaments/tournament/add/").send(name="", hands_per_round="0")
    with translation.override(language):
        pages = organiser.sets_up(entrants, TYPED + " {}", name=TYPED, **settings)
    follow_every_link(pages)
    play(pages)
    follow_every_link(pages)
    organiser.open("/admin/")
    send(pages.open("finish"), reason=TYPED, open_round="count")
    assert pages.tournament.is_over
    for url in (
        pages.url("run"),
        pages.url("standings"),
        pages.url("log"),
        pages.url("reopen"),
        "/admin/",
        "/admin/tournaments/tournament/",
    ):
        organiser.open(url)
    return organiser.client.words


@pytest.mark.parametrize(
    ("play", "entrants", "settings"),
    [
        (in_a_hall, 9, {"individuals": True, "round_count": 4}),
        (in_a_hall, 7, {"format": "swiss", "variant": "norwegian", "round_count": 3}),
        (in_a_hall, 7, {"format": "mitchell", "round_count": 3, "arrow_switch": True}),
        (in_a_hall, 7, {"format": "knockout"}),
        (with_own_cards, 8, {"individuals": True, "self_scored": True, "round_count": 2}),
        (online, 4, {"format": "round_robin", "venue": "online"}),
    ],
    ids=["drive", "swiss", "mitchell", "knockout", "own cards", "online"],
)
def test_no_english_is_left_on_an_organisers_pages(db, play, entrants, settings):
    english, norwegian = (words_of_an_evening(language, play, entrants, settings) for language in ("en-gb", "nb"))
    assert english.keys() == norwegian.keys() and len(english) > 15
    left = {word: page for page in english for word in sorted(english[page] & norwegian[page] - IN_BOTH)}
    assert not left, ", ".join(f"{word} ({page})" for word, page in left.items())


def test_no_english_is_left_on_the_page_that_makes_organisers(db):
    superuser, words = User.objects.create(username="1", name=TYPED, is_staff=True, is_superuser=True), []
    for language in ("en-gb", "nb"):
        reader = Reader(language)
        reader.force_login(superuser)
        for sent in ({"username": "2"}, {"username": "1"}, {"username": "1", "revoke": ""}):
            reader.post(reverse("admin:desk-organisers"), sent, follow=True)
        words.append(set().union(*reader.words.values()))
    assert "Organisers" in words[0] and not words[0] & words[1] - IN_BOTH
