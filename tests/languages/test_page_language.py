"""The account pages, mail, error pages and the admin's standard pages in Norwegian."""

import re
from html.parser import HTMLParser

import pytest
from django.contrib.admin.models import LogEntry
from django.db import OperationalError
from django.test import Client
from django.utils import timezone, translation

from accounts import codes, mail
from accounts.models import BannedWord, Letter, Report, User
from games.notifications.models import PushCredentials, PushDevice, Webhook
from games.notifications.services import deliveries
from games.ratings.models import Record
from games.social.models import Avatar
from games.web import pages as web_pages
from tests.support.accounts import App, new_mail
from tests.support.api import PASSWORD
from tests.support.games import Game
from whist_service.kernel import outbox

# The tests' own data has a q or a digit in every word, and no English text of the pages has only such words.
DATA = re.compile(r"\S*[qQ\d]\S*|https?://\S+|/\S+|\b[a-z]{24}\b")
SAME_IN_BOTH = {"Whist", "Whist Service", "English", "Norsk bokmål", "REST API", "Status", "Variant", "App", "URL"}
SAME_IN_BOTH |= {"Rating", "Id", "ID", "Webhook", "FCM", "FCM for", "APNs", "Web Push", "Organiser", "app"}
SAME_IN_BOTH |= {"ping", "Ping", "en gb", "nb"}  # Codes.


class Texts(HTMLParser):
    """What a page shows or reads aloud, but for its icons."""

    def __init__(self, page):
        super().__init__()
        self.found, self._is_hidden = set(), False
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        self._is_hidden = tag in ("script", "style", "kbd") or "material-symbols" in (given.get("class") or "")
        self.found |= {" ".join((given.get(name) or "").split()) for name in ("aria-label", "title", "placeholder")}

    def handle_endtag(self, tag):
        self._is_hidden = False

    def handle_data(self, data):
        if not self._is_hidden:
            self.found.add(" ".join(data.split()))


def left_in_english(english, norwegian):
    """The texts that are the same on both pages, and are neither data nor the same in both languages."""
    same = Texts(english).found & Texts(norwegian).found
    words = {text: " ".join(re.findall(r"[^\W_]{2,}", DATA.sub("", text))) for text in same}
    return {text for text, rest in words.items() if rest and rest not in SAME_IN_BOTH}


def assert_translated(client, *paths, data=None, status=200):
    left = {}
    for path in paths:
        send = client.get if data is None else client.post
        pages = [send(path, data, headers={"Accept-Language": each, "Accept": "text/html"}) for each in ("en", "no")]
        assert [page.status_code for page in pages] == [status, status], path
        assert 'lang="nb"' in pages[1].text
        left[path] = left_in_english(*(page.text for page in pages))
    assert {path: texts for path, texts in left.items() if texts} == {}


def test_unmarked_english_is_found():
    page = '<h1>{}</h1><p>Ask <b>q1</b></p><a aria-label="Go back">Whist</a>'
    assert left_in_english(page.format("Home"), page.format("Hjem")) == {"Ask", "Go back"}


@pytest.mark.parametrize("page", ["/account/login?next=/play", "/admin/login/"])
def test_a_reader_picks_a_language_which_outranks_the_browsers(db, page):
    client = Client(headers={"Accept-Language": "en-US"})
    assert '<button name="language" value="nb"' in client.get(page).text
    answer = client.post("/account/language", {"language": "nb", "next": page}, follow=True)
    assert answer.redirect_chain == [(page, 302)]
    assert "Logg inn" in answer.text and answer["Content-Language"] == "nb"
    assert {"Accept-Language", "Cookie"} <= set(answer["Vary"].split(", "))
    assert client.cookies["django_language"]["max-age"] > 300 * 86_400
    client.cookies["django_language"] = "klingon"
    assert "Log in" in client.get(page).text
    assert translation.get_language() == "en-gb"


def test_the_pages_that_need_no_login(api, client, settings):
    settings.SUPPORT_URL = settings.TERMS_URL = settings.PRIVACY_URL = "https://example.org/"
    user = User.objects.get(id=api.account("q1", email="q@example.org").id)
    mailed = f"reset-password?code={codes.for_reset(user)}", f"verify-email?code={codes.for_verification(user)}"
    assert_translated(client, "/", "/play", "/admin/login/")
    assert_translated(client, *(f"/account/{page}" for page in ("login", "register", "forgot-password", *mailed)))
    wrong = {"username": "q1", "password": "wrong", "email": "q@example.org"}
    forms = "/account/login", "/account/register", "/account/forgot-password", "/admin/login/"
    assert_translated(client, *forms, data=wrong)
    assert_translated(client, "/account/reset-password?code=old", status=400)


def test_an_accounts_pages_and_the_consent_page(api, client):
    me = api.account("q1", email="q@example.org")
    app = App(me, name="Q", website="https://q.example/?a=1&b=2", redirect_uris=["http://127.0.0.1/done"])
    client.force_login(User.objects.get(id=me.id))
    assert_translated(client, *(f"/account/{page}" for page in ("", "name", "email", "password", "delete")))
    assert_translated(client, "/account/delete", "/account/password", data={"password": "wrong"})
    assert_translated(client, consent := app.consent_url(scope="read play organise"))
    page = client.get(consent, headers={"Accept-Language": "nn"}).text
    assert 'Whist har ikke kontrollert denne appen, som oppgir <a href="https://q.example/?a=1&amp;b=2"' in page


def test_the_error_pages(api, client, monkeypatch):
    assert_translated(client, "/nothing", status=404)
    assert_translated(Client(enforce_csrf_checks=True), "/account/login", data={}, status=403)
    client.force_login(User.objects.create(username="q1", name="Q", is_staff=True))
    assert_translated(client, "/admin/")
    assert_translated(client, "/admin/accounts/user/", status=403)
    for error, status in ((RuntimeError, 500), (OperationalError, 503)):

        def fail(*_, error=error):
            raise error

        monkeypatch.setattr(web_pages, "render", fail)
        assert_translated(Client(raise_request_exception=False), "/", status=status)


@pytest.mark.parametrize("kind", Letter.Kind)
def test_every_mail(db, kind, settings):
    settings.SERVICE_NAME = "Q & <Q>"
    user = User.objects.create(username="q1", name="Q", email="q@example.org")
    for language in ("en-gb", "nb"):
        with translation.override(language):
            mail.enqueue(user, kind)
    english, norwegian = ([each.subject, *each.body.split("\n\n")] for each in new_mail())
    assert len(english) == len(norwegian) > 2
    assert [line for line in set(english) & set(norwegian) if not line.startswith("/account/")] == []
    assert "Q & <Q>" in " ".join(norwegian[1:])


@pytest.fixture
def boss(db, client):
    client.force_login(user := User.objects.create_superuser("q0", PASSWORD))
    return user


@pytest.mark.slow
def test_the_admins_standard_pages(api, client, boss):
    players = [api.account(f"q{number}") for number in range(1, 5)]
    game, app = Game(api, "norwegian", players), App(players[0], name="Q")
    game.play()
    outbox.drain()
    waiting = players[0].post("/tables", {"variant": "classic"}, 201)["id"]
    players[0].post(f"/tables/{waiting}/bots", {"seat": "S"})
    push = PushCredentials.objects.create(app_id=app.id, provider="fcm", identity="q")
    hook = Webhook.objects.create(user=boss, url="https://q.example/", label="q")
    rows = [
        boss,
        User.objects.get(id=api.guest("Q").id),
        Report.objects.create(reporter=boss, reported=boss, reported_name="q", reason="offensive_name"),
        BannedWord.objects.create(word="qq"),
        Avatar.objects.create(user=boss, url="https://q.example/", updated_at=timezone.now()),
        Record.objects.first(),
        push,
        hook,
        PushDevice.objects.create(user=boss, push=push, label="q"),
        deliveries.ping(destination_id=hook.id),
    ]
    lists = {f"/admin/{row._meta.app_label}/{row._meta.model_name}/": row.pk for row in rows[1:]}
    lists |= {"/admin/accounts/registeredapp/": app.id, "/admin/tables/tablerow/": game.id}
    user = f"/admin/accounts/user/{players[0].id}"
    assert_translated(
        client,
        *lists,
        *(f"{path}{pk}/change/" for path, pk in lists.items()),
        *(f"{user}/{page}/" for page in ("change", "delete", "history", "password")),
        *("/admin/", "/admin/password_change/", "/admin/accounts/user/add/", "/admin/accounts/user/?q=nobody"),
        *("/admin/auth/group/", f"/admin/tables/tablerow/{waiting}/change/"),
    )
    assert_translated(client, "/admin/tables/tablerow/", data={"action": "abandon", "_selected_action": waiting})


def test_the_admins_history_is_not_stored_in_its_readers_language(api, client, boss):
    form = {"action": "suspend", "_selected_action": api.account().id}
    assert (
        "Utestengt: 1."
        in client.post("/admin/accounts/user/", form, follow=True, headers={"Accept-Language": "nb"}).text
    )
    assert LogEntry.objects.get().change_message == "Suspended."
