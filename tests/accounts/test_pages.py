import html
import re

import pytest
from django.test import Client

from accounts.models import BrowserSession, Token, User
from tests.support.accounts import browser_of, code_in, new_mail
from tests.support.api import PASSWORD

NEW = "another long phrase"


@pytest.fixture
def me(api):
    return api.account("north", email="north@example.org", device="<i>Phone</i>")


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/oauth/authorize?a=b", "/oauth/authorize?a=b"), ("//other.example", "/account/"), ("logout", "/account/")],
)
def test_login_leads_on_within_this_service_only(client, me, wanted, reached):
    given = {"username": "North", "password": PASSWORD}
    assert client.post("/account/login", given, query_params={"next": wanted})["Location"] == reached


def test_a_refusal_is_shown_in_the_form(client, me):
    assert "password is wrong" in client.post("/account/login", {"username": "north", "password": "x"}).text
    assert "It is taken." in client.post("/account/register", {"username": "NORTH", "password": PASSWORD}).text
    assert client.get("/account/")["Location"] == "/account/login?next=/account/"


def test_opening_a_link_changes_nothing_until_its_button_is_pressed(client, me):
    url = f"/account/verify-email?code={code_in(new_mail()[0].body)}"
    assert "north@example.org" in client.get(url).text
    assert not me.get("/me")["email_verified"]
    client.post(url)
    assert me.get("/me")["email_verified"]
    for page in ("verify-email", "reset-password"):
        assert client.get(f"/account/{page}?code=%00").status_code == 400


def test_a_forgotten_password_is_reset(api, client, me):
    elsewhere = browser_of(me)
    client.post("/account/forgot-password", {"email": "north@example.org"})
    url = f"/account/reset-password?code={code_in(new_mail()[-1].body)}"
    assert "password is changed" in client.post(url, {"new_password": NEW}, follow=True).text
    api.post("/auth/login", {"username": "north", "password": NEW})
    assert "Send a new link" in client.get(url).text
    assert elsewhere.get("/account/").status_code == 302


@pytest.mark.parametrize("same_browser", [True, False])
def test_a_forgotten_password_does_not_lose_an_apps_request(client, me, same_browser):
    def link(page, words):
        return html.unescape(re.search(rf'href="([^"]+)">{words}', page.text)[1])

    wanted = "/oauth/authorize?client_id=a&state=b"
    login = client.get("/account/login", query_params={"next": wanted})
    sent = client.post(link(login, "Forgotten"), {"email": "north@example.org"})
    mailed = f"/account/reset-password?code={code_in(new_mail()[-1].body)}"
    reset = (client if same_browser else Client()).post(mailed, {"new_password": NEW})
    onward = reset["Location"] if same_browser else link(sent, "log in here")
    assert client.post(onward, {"username": "north", "password": NEW})["Location"] == wanted


def test_an_account_is_looked_after(api, me):
    browser, elsewhere = browser_of(me), browser_of(me)
    assert "&lt;i&gt;Phone" in browser.get("/account/").text
    browser.post("/account/name", {"name": "Mr North"})
    browser.post("/account/email", {"email": "n@example.org", "password": PASSWORD})
    browser.post("/account/email/verification")
    assert [letter.to for letter in new_mail()] == [["n@example.org"]] * 2
    assert browser.get("/account/export").json()["account"]["name"] == "Mr North"

    stranger = api.account()
    assert browser.post(f"/account/revoke/{Token.objects.get(user=stranger.id).id}").status_code == 404
    browser.post(f"/account/revoke/{Token.objects.get(user=me.id).id}")
    assert me.send("GET", "/me").status_code == 401

    browser.post("/account/password", {"password": PASSWORD, "new_password": NEW})
    assert [each.get("/account/").status_code for each in (browser, elsewhere)] == [200, 302]

    assert "It is wrong." in browser.post("/account/delete", {"password": PASSWORD}).text
    assert "is deleted" in browser.post("/account/delete", {"password": NEW}).text
    assert not User.objects.filter(id=me.id).exists()
    assert not BrowserSession.objects.exclude(user=None).exists()


def test_one_who_is_logged_out_is_sent_to_log_in(db):
    assert Client().post("/account/revoke/abc")["Location"].startswith("/account/login")
