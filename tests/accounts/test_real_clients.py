"""Others' software against the real service: requests-oauthlib as the app, and Chromium as its player."""

import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from oauthlib.oauth2 import BackendApplicationClient, InvalidGrantError
from requests_oauthlib import OAuth2Session

from tests.support.accounts import VERIFIER, App, code_in, query_of, with_key
from tests.support.api import PASSWORD, Api, eventually
from tests.support.games import against_bots, play_my_turns

HOSTILE = "<img src=x onerror=alert(1)>"


class Welcome(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"Back in the app")

    def log_message(self, *_):
        pass


@pytest.fixture
def redirect_uri(monkeypatch):
    monkeypatch.setenv("OAUTHLIB_INSECURE_TRANSPORT", "1")  # Loopback has no certificate.
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Welcome) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/done"
        server.shutdown()


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 390, "height": 760}) as context:
        yield context.new_page()


@pytest.mark.slow
@pytest.mark.parametrize("client_type", ["public", "confidential"])
def test_an_app_is_let_in_plays_refreshes_and_is_revoked(service, page, redirect_uri, client_type):
    api, username = service.api(), f"player-{secrets.token_hex(4)}"
    details = {"name": HOSTILE, "redirect_uris": [redirect_uri], "client_type": client_type}
    app = api.account().post("/apps", details, 201)
    server = api.http.get("/.well-known/oauth-authorization-server").json()
    session = OAuth2Session(app["client_id"], redirect_uri=redirect_uri, scope=["read", "play"], pkce="S256")

    page.goto(session.authorization_url(server["authorization_endpoint"])[0])
    if client_type == "public":
        page.get_by_role("link", name="Make an account").click()
        page.get_by_role("heading", name="Make an account").wait_for()
    else:
        api.account(username)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("heading", name=f"Let {HOSTILE} use your account?").wait_for()
    assert page.get_by_role("listitem").count() == 2
    page.get_by_role("button", name="Allow").click()
    page.wait_for_url(f"{redirect_uri}?*")

    secret = app["client_secret"]
    first = session.fetch_token(server["token_endpoint"], authorization_response=page.url, client_secret=secret)
    assert session.get(f"{service.url}/api/v1/me").json()["username"] == username
    identity = (app["client_id"], secret or "")
    second = session.refresh_token(server["token_endpoint"], auth=identity)
    player = Api(api.http, second["access_token"])
    assert play_my_turns(player, against_bots(player, level="beginner"))["status"] == "finished"

    revoked = api.http.post(server["revocation_endpoint"], data={"token": second["refresh_token"]}, auth=identity)
    assert revoked.status_code == 200
    assert session.get(f"{service.url}/api/v1/me").status_code == 401
    with pytest.raises(InvalidGrantError):
        session.refresh_token(server["token_endpoint"], auth=identity)
    used = [first["access_token"], first["refresh_token"], player.token, second["refresh_token"], code_in(page.url)]
    assert not [each for each in [*used, secret, PASSWORD] if each and each in service.log()]


@pytest.mark.slow
def test_a_popup_on_another_origin_keeps_its_opener_to_the_end(service, page, redirect_uri):
    def fetch(url, **options):
        script = """async ([url, options]) => {
            const response = await fetch(url, {...options, body: options.body && new URLSearchParams(options.body)});
            return {...await response.json(), challenge: response.headers.get("WWW-Authenticate")};
        }"""
        return page.evaluate(script, [url, options])

    def press(role, name, then):
        popup.get_by_role(role, name=name).click()
        popup.get_by_role("heading", name=then).wait_for()

    def submit(button, then, **fields):
        for label, text in fields.items():
            popup.get_by_label(label).fill(text)
        press("button", button, then)

    app, username = App(service.api().account(), redirect_uris=[redirect_uri]), f"player-{secrets.token_hex(4)}"
    page.goto(redirect_uri)
    server = fetch(f"{service.url}/.well-known/openid-configuration")
    with page.expect_popup() as opened:
        page.evaluate("url => void open(url, 'login', 'popup')", service.url + app.consent_url(scope="openid"))
    popup = opened.value
    press("link", "Forgotten", "Forgotten")
    submit("Send the link", "Look in your mail", Email="nobody@example.org")
    press("link", "log in here", "Log in")
    press("link", "Make an account", "Make an account")
    submit("Make my account", "Let Example app", Username=username, Password=PASSWORD)
    press("button", "Not you?", "Log in")
    submit("Log in", "Let Example app", Username=username, Password=PASSWORD)
    popup.get_by_role("button", name="Allow").click()
    popup.wait_for_url(f"{redirect_uri}?*")

    popup.evaluate("opener.answer = location.href")
    body = app.identity | {"grant_type": "authorization_code", "code_verifier": VERIFIER}
    body["code"] = query_of(page.evaluate("answer"))["code"]
    headers = {"Authorization": f"Bearer {fetch(server['token_endpoint'], method='POST', body=body)['access_token']}"}
    assert fetch(f"{service.url}/api/v1/me", headers=headers)["username"] == username
    assert fetch(server["token_endpoint"], method="POST", body=body)["error"] == "invalid_grant"
    assert fetch(f"{service.url}/api/v1/me", headers=headers)["challenge"] == 'Bearer error="invalid_token"'


def test_a_server_gets_its_token_once_the_operator_trusts_it(service, redirect_uri):
    app = service.api().account().post("/apps", {"name": "Studio", "client_type": "confidential"}, 201)
    assert "is trusted" in service.run("trust_app", app["client_id"]).stdout
    session = OAuth2Session(client=BackendApplicationClient(app["client_id"]))
    session.fetch_token(f"{service.url}/oauth/token", client_secret=app["client_secret"])
    assert [session.post(f"{service.url}/api/v1/auth/logout").status_code for _ in range(2)] == [204, 401]


def test_racing_requests_revoke_a_codes_tokens_but_share_a_refresh(service):
    me = service.api().account()
    app, browser = App(me), service.api().http
    browser.get("/account/login")
    login = {"username": me.user["username"], "password": PASSWORD}
    browser.post("/account/login", data=login | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})

    def exchange():
        form = {"allow": "", "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        code = query_of(browser.post(app.consent_url(), data=form).headers["Location"])["code"]
        return {"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER}

    def race(**fields):
        clients = [service.api().http for _ in range(3)]
        with ThreadPoolExecutor(len(clients)) as pool:
            return list(pool.map(lambda http: http.post("/oauth/token", data=app.identity | fields).json(), clients))

    answers = race(**exchange())
    assert sorted(each.get("error", "") for each in answers) == ["", "invalid_grant", "invalid_grant"]
    (pair,) = (each for each in answers if "error" not in each)
    assert app.caller(pair).send("GET", "/me").status_code == 401
    pair = browser.post("/oauth/token", data=app.identity | exchange()).json()
    first, *others = race(grant_type="refresh_token", refresh_token=pair["refresh_token"])
    assert others == [first, first]
    assert app.caller(first).get("/me")["id"] == me.id


@pytest.mark.slow
def test_without_smtp_the_link_is_printed_and_works(service, page):
    me = service.api().account(email=(email := f"{secrets.token_hex(4)}@example.org"))
    printed = eventually(lambda: "ignore this" in (text := service.log().partition(email)[2]) and text)
    page.goto(f"{service.url}/account/verify-email?code={code_in(printed)}")
    page.get_by_role("button", name="Confirm").click()
    page.get_by_text("is confirmed").wait_for()
    assert me.get("/me")["email_verified"]


def test_a_token_sent_wrongly_is_not_logged(service):
    me = service.api().account()
    for token in (me.token, with_key(me, "read").token):
        with httpx.Client(base_url=service.url, trust_env=False, verify=False) as http:
            answers = [
                http.get("/api/v1/me", headers={"Authorization": token}),
                http.get("/api/v1/me", params={"access_token": token}),
                http.post("/graphql", json={"query": f"{{ me {token} }}"}),
                http.post("/oauth/token", params={"refresh_token": token}),
                http.post("/account/reset-password", params={"code": token}),
            ]
        assert [each.status_code for each in answers] == [401, 401, 200, 400, 403]
        assert token not in service.log()
