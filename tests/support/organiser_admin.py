"""An organiser at the admin, who sends the forms that its pages really hold."""

import html
import re
from html.parser import HTMLParser

from django.test import Client

from accounts.models import User
from games.tournaments.admin import role
from games.tournaments.files import EntrantRow
from games.tournaments.links import organiser_url
from games.tournaments.models import Tournament
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.standings import standings_view
from games.tournaments.services import entries, setup


class Page(HTMLParser):
    """`fields` are what a browser would send if nothing were touched."""

    def __init__(self, client, response):
        super().__init__()
        assert response.status_code == 200, response
        self.client, self.html, self.fields, self.links = client, response.content.decode(), {}, []
        self.url = self.action = response.wsgi_request.get_full_path()
        self.text = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.html)).split())
        self.feed(self.html.partition('<div class="organiser">')[2].partition('id="modal')[0])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "a":
            self.links.append(given["href"])
        elif tag == "form" and "action" in given:
            self.action = given["action"]
        elif tag == "select":
            self._select = given["name"]
        elif tag == "option" and "selected" in given:
            self.fields[self._select] = given["value"]
        elif tag == "input" and "name" in given and "disabled" not in given and given.get("type") != "file":
            if given.get("type") not in ("checkbox", "radio"):
                self.fields[given["name"]] = given.get("value", "")
            elif "checked" in given:
                self.fields[given["name"]] = given.get("value", "on")

    def send(self, typed=(), **more):
        sent = {name: value for name, value in (self.fields | dict(typed) | more).items() if value is not None}
        return Page(self.client, self.client.post(self.action, sent, follow=True))


class Organiser:
    def __init__(self, username="olga", name="Olga"):
        self.user, self.client = User.objects.create(username=username, name=name), Client()
        role.grant(self.user)
        self.client.force_login(self.user)

    def open(self, url):
        return Page(self.client, self.client.get(url, follow=True))

    def sets_up(self, entrants=0, names="Player {}", **settings):
        tournament = setup.create_tournament(by=self.user, settings={"name": "Friday", "hands_per_round": 2} | settings)
        if tournament.is_online and entrants:
            entries.add_bots(tournament_id=tournament.pk, by=self.user, count=entrants)
        elif entrants:
            rows = [EntrantRow(0, names.format(n), category=names.format("s")) for n in range(1, entrants + 1)]
            entries.add_entries(tournament_id=tournament.pk, by=self.user, rows=rows)
        return TournamentPages(self, tournament.pk)


class TournamentPages:
    def __init__(self, organiser, tournament_id):
        self.organiser, self.id = organiser, tournament_id

    @property
    def tournament(self):
        return Tournament.objects.get(pk=self.id)

    def url(self, page, *args):
        return organiser_url(page, self.id, *args)

    def open(self, page="run", *args, query=""):
        return self.organiser.open(self.url(page, *args) + query)

    def click(self, step, *args):
        return Page(self.organiser.client, self.organiser.client.post(self.url(step, *args), follow=True))

    def play(self, number):
        """North-South take 9 tricks in every hand, on their own grand where there is bidding."""
        self.click("start", number)
        sheet = self.open("scores", number)
        typed = {name: "9" for name in sheet.fields if re.fullmatch(r"t\d+-[12]-ns", name)}
        return sheet.send(typed | {name: "N" for name in sheet.fields if re.fullmatch(r"t\d+-[12]-bid", name)})

    def scores(self):
        return {row.entry.number: row.score for row in standings_view(Progress(self.tournament)).rows}

    def results(self, number=1):
        matches = self.tournament.rounds.get(number=number).matches.exclude(result=None)
        return {m.table_number: [(h.tricks.ns, h.tricks.ew) for h in m.result.outcome.hands] for m in matches}

    def logged(self, action):
        return [(line.who, line.reason) for line in self.tournament.audit_log.filter(action=action)]
