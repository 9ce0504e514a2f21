"""A player who is locked out gets on by links alone."""

import html
import re
from datetime import timedelta

import pytest
from django.test import Client

from accounts import codes
from accounts.models import User
from tests.support.accounts import App, browser_of, new_mail
from tests.support.api import PASSWORD

NEW = "another long phrase"
SUPPORT = "https://help.example/whist"


@pytest.fixture
def me(api):
    return api.account("north", email="north@example.org")


def link(page, words):
    found = re.search(rf'href="([^"]+)"[^>]*>{words}<', page.text)
    return found and html.unescape(found[1])


def mailed_link():
    return re.search(r"/account/\S+", new_mail()[-1].body)[0]


@pytest.mark.parametrize("query", ["", "?next=/play", "?next=/play/%23lobby"])
def test_a_reset_leads_back_to_the_game(api, client, me, query):
    client.post("/account/forgot-password?next=/oauth/authorize", {"email": "north@example.org"})  # Given up since.
    sent = client.post(f"/account/forgot-password{query}", {"email": "north@example.org"})
    assert (link(sent, "Go to the game"), link(sent, "log in here")) == ("/play", None)
    done = client.post(mailed_link(), {"new_password": NEW})
    assert link(done, "Go to the game") == "/play"
    assert "<strong>north</strong>" in done.text
    api.post("/auth/login", {"username": "north", "password": NEW})


@pytest.mark.parametrize("fault", ["used", "expired", "cut", "no code", "nul"])
def test_a_dead_reset_link_offers_a_new_one(client, me, settings, fault):
    client.post("/account/forgot-password", {"email": "north@example.org"})
    url = mailed_link()
    if fault == "used":
        client.post(url, {"new_password": PASSWORD})
    url = {"cut": url[:-5], "no code": url.partition("?")[0], "nul": f"{url}%00"}.get(fault, url)
    settings.PASSWORD_RESET_TIMEOUT = -1 if fault == "expired" else 3600
    dead = [client.get(url), client.post(url, {"new_password": NEW})]
    assert [(page.status_code, link(page, "Go to the game")) for page in dead] == [(400, "/play")] * 2
    settings.PASSWORD_RESET_TIMEOUT = 3600
    client.post(link(dead[0], "Send a new link"), {"email": "north@example.org"})
    assert "password is changed" in client.post(mailed_link(), {"new_password": NEW}).text


def test_a_new_link_keeps_an_apps_request(client, me):
    wanted = "/oauth/authorize?client_id=a&state=b"
    client.post("/account/forgot-password", {"email": "north@example.org"}, query_params={"next": wanted})
    client.post(link(client.get(mailed_link()[:-5]), "Send a new link"), {"email": "north@example.org"})
    login = client.post(mailed_link(), {"new_password": NEW})["Location"]
    assert client.post(login, {"username": "north", "password": NEW})["Location"] == wanted


def test_a_link_that_was_cut_before_its_code_offers_the_way_on(client, db):
    page = client.get("/account/reset-pass", headers={"Accept": "text/html"})
    assert (page.status_code, link(page, r"Forgotten your password\?")) == (404, "/account/forgot-password")


def test_a_dead_confirmation_link_leads_to_a_new_one(me, monkeypatch):
    browser = browser_of(me)
    with monkeypatch.context() as patch:
        patch.setattr(codes, "VERIFICATION_LIFETIME", timedelta(seconds=-1))
        dead = browser.get(mailed_link())
    assert dead.status_code == 400
    assert "Send the link again" in browser.get(link(dead, "Go to your account")).text
    browser.post("/account/email/verification")
    confirmed, again = browser.post(url := mailed_link()), browser.get(url)
    assert all("is confirmed" in page.text and link(page, "Go to the game") for page in (confirmed, again))


def test_an_account_with_no_email_is_warned(api, me):
    pages = [browser_of(each).get("/account/") for each in (api.account(), me)]
    assert [link(page, "Add an email address") for page in pages] == ["/account/email", None]


@pytest.mark.parametrize("support", [SUPPORT, None])
def test_without_an_email_one_is_sent_to_the_operator(client, db, settings, support):
    settings.SUPPORT_URL = support
    page = client.get("/account/forgot-password")
    assert "Ask whoever runs this service" in page.text
    assert link(page, "Contact support") == support


def test_a_service_with_no_mail_server_says_so(client, db, settings):
    assert "no mail server" not in client.post("/account/forgot-password", {"email": "a@example.org"}).text
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    assert "no mail server" in client.post("/account/forgot-password", {"email": "a@example.org"}).text


@pytest.mark.parametrize("path", ["/account/login", "/admin/login/"])
def test_only_the_right_password_learns_of_a_suspension(client, me, settings, path):
    settings.SUPPORT_URL = SUPPORT
    User.objects.update(is_active=False, is_staff=True)
    right, wrong = (client.post(path, {"username": "north", "password": each}) for each in (PASSWORD, NEW))
    assert "This account is suspended" in right.text
    assert link(right, "Contact support") == SUPPORT
    assert "suspended" not in wrong.text


def test_the_login_and_register_pages_name_the_app(me):
    login = Client().get(App(me, name="<i>Trumps</i>").consent_url(), follow=True)
    for page in (login, Client().get(link(login, "Make an account"))):
        assert "<strong>&lt;i&gt;Trumps&lt;/i&gt;</strong>" in page.text
        assert not link(page, "Go to the game")


@pytest.mark.parametrize(
    "wanted",
    [
        "/oauth/authorize?client_id=unknown",
        "/oauth/authorize?client_id=%00",
        "/oauth/authorize?client_id={id}&client_id=other",
        "/account/?client_id={id}",
        "//[/oauth/authorize?client_id={id}",
    ],
)
def test_no_app_is_named_unless_it_asks(client, me, wanted):
    wanted = wanted.format(id=App(me).identity["client_id"])
    page = client.get("/account/login", query_params={"next": wanted})
    assert (page.status_code, "asks to use" in page.text) == (200, False)
