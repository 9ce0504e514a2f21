"""A tournament in a hall, and phones that send the forms that their pages really hold."""

import html
import re
from html.parser import HTMLParser
from urllib.parse import urlsplit

from django.test import Client

from games.tournaments.services import scoring


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def links(pages):
    """The path of each table card's code, by table number."""
    found = re.findall(r'class="table-code">\s*<a href="([^"]+)"', pages.open("print", "table-cards").html)
    return {int(url.split("-")[-2]): urlsplit(url).path for url in found}


def buttons(page):
    """What each button that confirms on an organiser's page sends, in order: first "all", if there is one."""
    return re.findall(r'formaction="([^"]+)" name="shown" value="([^"]+)"', page.html)


def click(pages, button, **more):
    url, shown = button
    return text_of(pages.organiser.client.post(url, {"shown": shown} | more, follow=True).content.decode())


def type_in(pages, table, *tricks, number=1, reason=""):
    """The organiser enters North-South's tricks."""
    sheets = {table: [scoring.Line(ns, 13 - ns) for ns in tricks]}
    by = pages.organiser.user
    scoring.record_results(tournament_id=pages.id, by=by, round_number=number, sheets=sheets, reason=reason)


class Screen(HTMLParser):
    """`forms` has each form's fields, by what it does."""

    def __init__(self, response):
        super().__init__()
        self.status, self.html, self._forms = response.status_code, response.content.decode(), []
        self.text = text_of(self.html.partition('<main id="live"')[2])
        self.refusal = text_of(self._find(r'id="refusal"[^>]*>(.*?)</p>'))
        self.state, self.mark = self._find(r'data-state="([^"]+)"'), self._find(r'data-mark="([^"]+)"')
        self.pin = self._find(r'class="pin">(\d+)')
        self.moves = {
            html.unescape(n): where for n, where in re.findall(r"<li><span>(.*?)</span> <b>(.*?)<", self.html)
        }
        self.feed(self.html)
        self.forms = {form["do"]: form for form in self._forms if "do" in form}

    def _find(self, pattern):
        return found[1] if (found := re.search(pattern, self.html)) else ""

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self._forms.append({})
        elif tag == "select":
            self._select = given["name"]
            self._forms[-1][self._select] = ""
        elif tag == "option" and "selected" in given:
            self._forms[-1][self._select] = given["value"]
        elif tag == "input" and (given.get("type") != "radio" or "checked" in given):
            self._forms[-1][given["name"]] = given.get("value", "")


class Phone:
    def __init__(self, path, side="NS", **headers):
        self.client, self.path, self.side = Client(enforce_csrf_checks=True, headers=headers), path, side
        self.look()

    def look(self):
        self.screen = Screen(self.client.get(self.path))
        return self.screen

    def post(self, form):
        self.screen = Screen(self.client.post(self.path, form, follow=True))
        return self.screen

    def filled(self, *tricks, bids=""):
        """The form on the screen, with North-South's tricks typed in."""
        form = self.screen.forms["send"] | {"side": self.side}
        for name, count in zip([name for name in form if name.endswith("-ns")], tricks, strict=False):
            form |= {name: count, name.removesuffix("ns") + "ew": ""}
        return form | dict(zip([name for name in form if name.endswith("-bid")], bids, strict=False))

    def send(self, *tricks, bids=""):
        return self.post(self.filled(*tricks, bids=bids))

    def press(self, do, /, **typed):
        return self.post(self.screen.forms[do] | typed)


def two_phones(pages, table=1):
    path = links(pages)[table]
    return Phone(path), Phone(path, "EW")


def score(north, east, *tricks, bids=""):
    north.look()
    assert north.send(*tricks, bids=bids).state == "sent", north.screen.refusal
    if east.look().state == "sealed":
        east.press("reveal", pin=north.screen.pin)
    assert east.press("confirm").state == "confirmed"
