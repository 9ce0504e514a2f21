import runpy
import socketserver
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import codes, mail
from accounts.models import Letter
from tests.support.accounts import App, code_in, new_mail, with_key
from tests.support.api import PASSWORD, Api
from tests.support.service import free_port
from whist_service.settings import accounts as accounts_settings

ADDRESS, NEW = "north@example.org", "another long phrase"


@pytest.fixture
def me(api):
    return api.account("north", email=" North@Example.org ")


def reset_code(api):
    new_mail()
    api.post("/auth/forgot-password", {"email": ADDRESS.upper()}, 204)
    return code_in(new_mail()[0].body)


def test_an_address_is_verified_by_its_link(api, me, settings):
    settings.PUBLIC_URL = "https://whist.example"
    (letter,) = new_mail()
    assert letter.to == [ADDRESS]
    assert "\nhttps://whist.example/account/verify-email?code=" in letter.body
    assert not me.get("/me")["email_verified"]
    api.post("/auth/verify-email", {"code": code_in(letter.body)}, 204)
    assert me.get("/me")["email_verified"]
    me.post("/me/email/verification", status=204)
    assert new_mail() == []


def test_a_link_is_for_one_address_one_purpose_and_a_time(api, me, monkeypatch):
    old = code_in(new_mail()[0].body)
    assert api.refused("POST", "/auth/reset-password", {"code": old, "new_password": NEW})["field"] == "code"
    assert me.refused("PUT", "/me/email", {"email": "b@example.org", "password": "wrong"})["field"] == "password"
    me.call("PUT", "/me/email", {"email": "b@example.org", "password": PASSWORD})
    new = code_in(new_mail()[0].body)
    for code in (old, new[:-1], me.id, "", "é.é.é"):
        assert api.refused("POST", "/auth/verify-email", {"code": code})["field"] == "code"
    monkeypatch.setattr(codes, "VERIFICATION_LIFETIME", timedelta(seconds=-1))
    assert api.refused("POST", "/auth/verify-email", {"code": new})["field"] == "code"


def test_a_new_address_is_unverified_and_the_old_one_is_told(api, me):
    api.post("/auth/verify-email", {"code": code_in(new_mail()[0].body)}, 204)
    assert not me.call("PUT", "/me/email", {"email": "b@example.org", "password": PASSWORD})["email_verified"]
    assert me.call("PUT", "/me/email", {"email": None, "password": PASSWORD})["email"] is None
    assert [(each.to, each.subject) for each in new_mail()] == [([ADDRESS], "Whist: Your email address was changed")]


def test_changing_the_password_ends_other_sign_ins(api, me):
    other = Api(api.http, **api.post("/auth/login", {"username": "north", "password": PASSWORD}))
    key, code = with_key(me, "read"), reset_code(api)
    assert me.refused("POST", "/me/password", {"password": "wrong", "new_password": NEW})["field"] == "password"
    assert me.refused("POST", "/me/password", {"password": PASSWORD, "new_password": "x"})["field"] == "new_password"
    me.post("/me/password", {"password": PASSWORD, "new_password": NEW}, 204)
    assert [each.send("GET", "/me").status_code for each in (me, other, key)] == [200, 401, 200]
    api.post("/auth/login", {"username": "north", "password": NEW})
    assert "was changed" in new_mail()[0].subject
    assert api.refused("POST", "/auth/reset-password", {"code": code, "new_password": NEW})["field"] == "code"


def test_a_reset_works_once_and_ends_every_credential(api, me):
    app = App(api.account())
    held, pending = [me, with_key(me, "read"), app.caller(app.pair(me))], app.code(me)
    body = {"code": reset_code(api), "new_password": NEW}
    assert api.refused("POST", "/auth/reset-password", body | {"new_password": "x"})["field"] == "new_password"
    api.post("/auth/reset-password", body, 204)
    assert [each.send("GET", "/me").status_code for each in held] == [401, 401, 401]
    assert app.exchange(pending).json()["error"] == "invalid_grant"
    assert api.post("/auth/login", {"username": "north", "password": NEW})["user"]["email_verified"]
    assert api.refused("POST", "/auth/reset-password", body)["field"] == "code"


def test_asking_for_a_reset_tells_nothing_and_cannot_flood(api, me, limited):
    new_mail()
    known, unknown = (
        [api.send("POST", "/auth/forgot-password", {"email": email}).status_code for _ in range(11)]
        for email in (ADDRESS, "nobody@example.org")
    )
    assert known == unknown == [204] * 10 + [429]
    assert [letter.to for letter in new_mail()] == [[ADDRESS]] * 10


def settings_with(monkeypatch, smtp_url):
    monkeypatch.setenv("WHIST_SMTP_URL", smtp_url)
    return runpy.run_path(accounts_settings.__file__)


def test_the_mail_server_is_read_from_its_url(monkeypatch):
    with pytest.raises(SystemExit, match="needs WHIST_PUBLIC_URL"):
        settings_with(monkeypatch, "smtps://mail.example")
    monkeypatch.setattr("whist_service.settings.base.PUBLIC_URL", "https://whist.example")
    read = settings_with(monkeypatch, "smtp+starttls://a%40b:p%2Fw@mail.example")
    names = ("HOST", "PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS", "USE_SSL")
    assert [read[f"EMAIL_{name}"] for name in names] == ["mail.example", 587, "a@b", "p/w", True, False]
    for faulty in ("mail.example", "https://mail.example", "smtps://", "smtps://user:secret@mail.example:port"):
        with pytest.raises(SystemExit, match="must read"):
            settings_with(monkeypatch, faulty)


class Smtp(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                self.server.received.append(b"".join(iter(self.rfile.readline, b".\r\n")).decode())
            self.wfile.write(b"250 ok\r\n")


def test_mail_waits_for_an_smtp_server_that_is_down(me, settings, caplog):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    mail.send_due()
    assert Letter.objects.get().due_at > timezone.now()
    assert "failed at attempt 1" in caplog.text
    assert ADDRESS not in caplog.text

    with socketserver.TCPServer((settings.EMAIL_HOST, settings.EMAIL_PORT), Smtp) as server:
        server.received = []
        threading.Thread(target=server.handle_request, daemon=True).start()
        Letter.objects.update(due_at=timezone.now())
        mail.send_due()
    (text,) = server.received
    assert f"To: {ADDRESS}" in text
    assert codes.user_to_verify(code_in(text)).id == me.id
    assert not Letter.objects.exists()
