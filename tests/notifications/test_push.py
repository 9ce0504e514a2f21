"""Against servers on loopback that answer as the providers document. No real provider is reached."""

import json
import logging
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import ANY
from urllib.parse import parse_qs

import jwt
import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.core.management import CommandError, call_command
from django.utils import timezone

from games.live import presence
from games.live.models import Lease
from games.notifications import alerts
from games.notifications.channels import apns, tokens
from games.notifications.channels.tokens import TokenCache
from games.notifications.keys import from_base64url, to_base64url
from games.notifications.models import Delivery, Destination, PushCredentials
from tests.support.games import Game
from tests.support.notifications import app_of, credential, revoke, work
from tests.support.receivers import Http2, Receiver, Reply, pem_of
from tests.support.silence import Proxy
from whist_service.kernel import notices
from whist_service.kernel.notices import Notice, NoticeKind

RSA_KEY = rsa.generate_private_key(65537, 2048)
EC_KEY, BROWSER_KEY = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
BROWSER_POINT = BROWSER_KEY.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
BROWSER_AUTH = secrets.token_bytes(16)
KEYS = {"p256dh": to_base64url(BROWSER_POINT), "auth": to_base64url(BROWSER_AUTH)}
SERVICE_ACCOUNT = {"project_id": "example-1", "client_email": "push@example.test", "private_key": pem_of(RSA_KEY)}
APNS = {
    "team_id": "TEAM123456",
    "key_id": "KEY1234567",
    "bundle_id": "test.example.whist",
    "private_key": pem_of(EC_KEY),
}
TOKEN = "ab12" * 16


class App:
    """A registered app with credentials for one provider, and that provider's server."""

    def __init__(self, api, provider, server):
        self.developer, self.provider, self.server = api.account(), provider, server
        self.id = app_of(self.developer)
        body = {
            "fcm": {"service_account": SERVICE_ACCOUNT | {"token_uri": f"{server.url}/must-be-ignored"}},
            "apns": APNS,
            "web_push": {"subject": "https://example.test/contact"},
        }[provider]
        self.identity = self.developer.call("PUT", f"/apps/{self.id}/push/{provider.replace('_', '-')}", body)[
            "identity"
        ]

    def device(self, token=TOKEN):
        subscription = {"endpoint": f"https://receiver.test:{self.server.port}/{token}", "expirationTime": None}
        address = {"subscription": subscription | {"keys": KEYS}} if self.provider == "web_push" else {"token": token}
        return {"provider": self.provider, "app_id": self.id} | address

    def register(self, player, token=TOKEN, **more):
        return "/me/push-devices/" + player.post("/me/push-devices", self.device(token) | more, 201)["id"]


@pytest.fixture
def google(settings, certificate):
    with Receiver(certificate=certificate) as server:
        server.reply = Reply(200, {"access_token": "google-access-token", "expires_in": 3599, "token_type": "Bearer"})
        settings.FCM_TOKEN_URL = f"{server.url}/{secrets.token_hex(4)}"
        yield server


@pytest.fixture
def app_for(api, settings, certificate, google):
    def make(provider):
        server = servers.enter_context(Receiver(Http2 if provider == "apns" else None, certificate=certificate))
        server.reply = Reply(201 if provider == "web_push" else 200)
        settings.FCM_URL = settings.APNS_URL = server.url
        settings.APNS_SANDBOX_URL = f"{server.url}/sandbox"
        return App(api, provider, server)

    with ExitStack() as servers:
        yield make


def leave(*players):
    """As when their presence has run out."""
    for player in players:
        presence._until.pop(player.id, None)
        presence._unstored.discard(player.id)
        Lease.objects.filter(user_id=player.id).delete()


def turn_of_a_player_with_a_device(api, app, **options):
    game = Game(api, **options)
    player = game.mover
    return game, player, app.register(player, kinds=["your_turn"])


def pushed_turn(api, app):
    game, player, _ = turn_of_a_player_with_a_device(api, app, turn_seconds=600)
    leave(player)
    work()
    (request,) = app.server.requests
    return game, request


def ping(player, path):
    """Pings a device, lets the worker work, and returns the delivery."""
    player.post(f"{path}/ping", status=201)
    work()
    return player.get(f"{path}/deliveries")["items"][0]


def in_turn(*replies):
    """Replies for a server, of which the last is repeated."""
    waiting = list(replies)
    return lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def decrypt(body):
    """RFC 8291, as a browser does it, without the library that encrypted."""

    def derive(length, salt, info, material):
        return HKDF(hashes.SHA256(), length, salt, info).derive(material)

    salt, sender, record = body[:16], body[21:86], body[86:]
    shared = BROWSER_KEY.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), sender))
    material = derive(32, BROWSER_AUTH, b"WebPush: info\0" + BROWSER_POINT + sender, shared)
    key = derive(16, salt, b"Content-Encoding: aes128gcm\0", material)
    plain = AESGCM(key).decrypt(derive(12, salt, b"Content-Encoding: nonce\0", material), record, None)
    return json.loads(plain.rstrip(b"\0").removesuffix(b"\2"))


def fcm_error(status, code, message="", field=None):
    details = [{"@type": "type.googleapis.com/google.firebase.fcm.v1.FcmError", "errorCode": code}]
    if field:
        details.append({"@type": "type.googleapis.com/google.rpc.BadRequest", "fieldViolations": [{"field": field}]})
    return Reply(status, {"error": {"code": status, "message": message, "details": details}})


def test_fcm_gets_a_message_with_an_access_token_for_the_apps_service_account(api, app_for, google):
    game, request = pushed_turn(api, app_for("fcm"))
    assertion = parse_qs(google.requests[0].body.decode())["assertion"][0]
    claims = jwt.decode(assertion, RSA_KEY.public_key(), ["RS256"], options={"verify_aud": False})
    assert claims["iss"] == "push@example.test" and claims["scope"].endswith("/auth/firebase.messaging")
    assert request.path == "/v1/projects/example-1/messages:send"
    assert request.headers["authorization"] == "Bearer google-access-token"
    message = request.json()["message"]
    assert (message["token"], message["notification"]["title"]) == (TOKEN, "Your turn")
    assert (message["data"]["table_id"], message["data"]["turn"]) == (game.id, "1")
    assert 0 < int(message["android"]["ttl"].removesuffix("s")) < 700


def test_apns_gets_an_alert_over_http2_with_a_signed_token(api, app_for):
    game, request = pushed_turn(api, app_for("apns"))
    token = request.headers["authorization"].removeprefix("bearer ")
    assert jwt.decode(token, EC_KEY.public_key(), ["ES256"])["iss"] == "TEAM123456"
    assert jwt.get_unverified_header(token)["kid"] == "KEY1234567"
    assert (request.path, request.headers["apns-topic"]) == (f"/3/device/{TOKEN}", "test.example.whist")
    assert (request.headers["apns-push-type"], request.headers["apns-collapse-id"]) == ("alert", game.id)
    assert 0 < int(request.headers["apns-expiration"]) - time.time() < 700
    assert (request.json()["aps"]["alert"]["title"], request.json()["table_id"]) == ("Your turn", game.id)


def test_apns_keeps_its_connection_and_its_token_and_knows_the_sandbox(api, app_for):
    app, player = app_for("apns"), api.guest()
    for path in (app.register(player), app.register(player, "cd" * 32, sandbox=True)):
        player.post(f"{path}/ping", status=201)
        work()
    assert [request.path.split("/")[1] for request in app.server.requests] == ["3", "sandbox"]
    assert (
        len({request.headers["authorization"] for request in app.server.requests}) == len(app.server.connections) == 1
    )


def test_web_push_is_encrypted_for_the_browser_and_signed_by_the_app(api, app_for):
    app = app_for("web_push")
    game, request = pushed_turn(api, app)
    vapid = dict(part.split("=") for part in request.headers["authorization"].removeprefix("vapid ").split(","))
    public = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), from_base64url(app.identity))
    claims = jwt.decode(vapid["t"], public, ["ES256"], audience=f"https://receiver.test:{app.server.port}")
    assert (vapid["k"], claims["sub"]) == (app.identity, "https://example.test/contact")
    assert request.headers["content-encoding"] == "aes128gcm" and 0 < int(request.headers["ttl"]) < 700
    assert (decrypt(request.body)["title"], decrypt(request.body)["data"]["table_id"]) == ("Your turn", game.id)
    path = f"/apps/{app.id}/push/web-push"
    assert app.developer.call("PUT", path, {"subject": "mailto:a@example.test"})["identity"] == app.identity
    given = app.developer.call("PUT", path, {"subject": "mailto:a@example.test", "private_key": pem_of(BROWSER_KEY)})
    assert given["identity"] == KEYS["p256dh"]


def test_the_operator_sets_up_web_push_for_play_with_one_command(api, app_for):
    def key():
        return api.get("/service/web-push")["public_key"]

    assert key() is None
    with pytest.raises(CommandError, match="neither an email address"):
        call_command("web_push", "the operator")
    call_command("web_push", "operator@example.test")
    app, first = app_for("web_push"), key()
    call_command("web_push", "https://example.test/contact")
    app.id = api.get("/service/web-push")["app_id"]
    game, request = pushed_turn(api, app)
    assert f"k={first}" in request.headers["authorization"]
    assert decrypt(request.body)["data"]["table_id"] == game.id

    call_command("web_push", "--off")
    assert (key(), game.mover.get("/me/push-devices")["items"]) == (None, [])


def test_the_ssrf_guard_covers_web_push_endpoints(api, app_for, settings):
    app, player = app_for("web_push"), api.guest()
    path = app.register(player)
    settings.DELIVER_TO_PUBLIC, settings.DELIVER_TO_NETWORKS = True, []
    player.post(f"{path}/ping", status=201)
    work()
    assert player.get(f"{path}/deliveries")["items"][0]["attempts"][0]["error"].startswith("Refused")
    literal = app.device() | {"subscription": {"endpoint": app.server.url, "keys": KEYS}}
    assert player.refused("POST", "/me/push-devices", literal)["field"] == "subscription.endpoint"
    assert not app.server.connections


ANSWERS = {
    "fcm": [
        (fcm_error(404, "UNREGISTERED"), "dropped"),
        (fcm_error(400, "INVALID_ARGUMENT", field="message.token"), "dropped"),
        (fcm_error(400, "INVALID_ARGUMENT", "The registration token is not valid"), "dropped"),
        (fcm_error(400, "INVALID_ARGUMENT", field="message.data[0].value"), "failed"),
        (fcm_error(403, "SENDER_ID_MISMATCH"), "failed"),
        (Reply(403, {"error": {"status": "PERMISSION_DENIED"}}), "failed"),
        (fcm_error(401, "THIRD_PARTY_AUTH_ERROR"), "failed"),
        (Reply(404, {"error": {"status": "NOT_FOUND"}}), "failed"),
        (fcm_error(500, "INTERNAL"), "pending"),
        (fcm_error(503, "UNAVAILABLE"), "pending"),
    ],
    "apns": [
        (Reply(410, {"reason": "Unregistered", "timestamp": 1}), "dropped"),
        (Reply(400, {"reason": "BadDeviceToken"}), "dropped"),
        (Reply(400, {"reason": "DeviceTokenNotForTopic"}), "failed"),
        (Reply(410, {"reason": "ExpiredToken", "timestamp": 1}), "dropped"),
        (Reply(403, {"reason": "Forbidden"}), "failed"),
        (Reply(404, {"reason": "BadPath"}), "failed"),
        (Reply(400, {"reason": "IdleTimeout"}), "pending"),
        (Reply(403, {"reason": "InvalidProviderToken"}), "pending"),
        (Reply(429, {"reason": "TooManyProviderTokenUpdates"}), "pending"),
        (Reply(429, {"reason": "TooManyRequests"}), "pending"),
    ],
    "web_push": [(Reply(404), "dropped"), (Reply(410), "dropped"), (Reply(413), "failed"), (Reply(503), "pending")],
}


@pytest.mark.parametrize("provider", ANSWERS)
def test_dead_tokens_are_dropped_and_an_apps_own_mistake_drops_none(api, app_for, caplog, provider):
    caplog.set_level(logging.INFO)
    app = app_for(provider)
    for app.server.reply, outcome in ANSWERS[provider]:
        player = api.guest()
        path = app.register(player)
        player.post(f"{path}/ping", status=201)
        work()
        is_kept = player.get("/me/push-devices")["items"]
        assert (player.get(f"{path}/deliveries")["items"][0]["status"] if is_kept else "dropped") == outcome
        (shown,) = app.developer.get(f"/apps/{app.id}/push-credentials")
        assert shown["last_error"].startswith(f"Answered {app.server.reply.status}")
    assert TOKEN not in caplog.text and "google-access-token" not in caplog.text


def test_fcm_recovers_from_a_refused_account_and_a_spent_access_token(api, app_for, google, later):
    app, player = app_for("fcm"), api.guest()
    path, granted = app.register(player), google.reply
    player.post(f"{path}/ping", status=201)
    spent = Reply(401, {"error": {"status": "UNAUTHENTICATED"}})
    for google.reply, app.server.reply in [
        (Reply(400, {"error": "invalid_grant"}), None),
        (granted, spent),
        (granted, Reply(200)),
    ]:
        work()
        later(minutes=1)
    assert [each["status"] for each in player.get(f"{path}/deliveries")["items"][0]["attempts"]] == [None, 401, 200]
    assert len(google.requests) == 3


@pytest.mark.parametrize(
    ("reply", "seconds"),
    [
        (fcm_error(503, "UNAVAILABLE"), 10),
        (fcm_error(503, "UNAVAILABLE")._replace(headers=[("Retry-After", "1")]), 10),
        (fcm_error(429, "QUOTA_EXCEEDED"), 60),
        (fcm_error(429, "QUOTA_EXCEEDED")._replace(headers=[("Retry-After", "30")]), 30),
    ],
)
def test_nothing_cuts_short_the_wait_that_fcm_asks_for(api, app_for, monkeypatch, reply, seconds):
    app, player = app_for("fcm"), api.guest()
    path, app.server.reply = app.register(player), in_turn(reply, Reply(200))
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    ping(player, path)
    now += timedelta(seconds=seconds - 0.1)
    leave(player)
    notices.send([Notice(NoticeKind.GAME_OVER, player.id, now, table_id="example")])
    work()
    ping(player, app.register(player))
    assert len(app.server.requests) == 1
    now += timedelta(seconds=1.2)
    leave(player)
    work()
    assert [each.status for each in Delivery.objects.all()] == ["delivered"] * 3


def test_fcm_is_left_alone_for_ten_seconds_when_it_cannot_be_reached(api, app_for, settings):
    app, player = app_for("fcm"), api.guest()
    path, settings.FCM_URL = app.register(player), "https://unknown.test"
    before = timezone.now()
    assert ping(player, path)["status"] == "pending"
    assert Destination.objects.get().due_at >= before + timedelta(seconds=10)


@pytest.mark.parametrize(
    ("provider", "reply"),
    [
        ("fcm", Reply(401, {"error": {"status": "UNAUTHENTICATED"}})),
        ("apns", Reply(403, {"reason": "InvalidProviderToken"})),
        ("web_push", Reply(403)),
    ],
)
def test_refused_credentials_are_tried_twice_and_the_device_is_kept(api, app_for, later, provider, reply):
    app, player = app_for(provider), api.guest()
    path, app.server.reply = app.register(player), reply
    ping(player, path)
    later(minutes=1)
    work()
    (delivery,) = player.get(f"{path}/deliveries")["items"]
    assert (delivery["status"], len(app.server.requests)) == ("failed", 2)


def test_apns_gets_a_push_at_the_first_attempt_after_a_connection_went_silent(api, app_for, settings, impatient):
    app, player = app_for("apns"), api.guest()
    with Proxy(app.server.url) as proxy:
        path, settings.APNS_URL = app.register(player), proxy.url
        ping(player, path)
        proxy.forget()
        assert [each["status"] for each in ping(player, path)["attempts"]] == [200]
    assert len(app.server.requests) == len(app.server.connections) == 2


def test_apns_faults_of_a_connection_or_a_token_are_mended_within_the_attempt(api, app_for, monkeypatch):
    monkeypatch.setattr(apns, "_tokens", TokenCache(2400))
    app, player = app_for("apns"), api.guest()
    path, expired = app.register(player), Reply(403, {"reason": "ExpiredProviderToken"})
    for fault in (Reply(400, {"reason": "IdleTimeout"}), Reply(503, {"reason": "Shutdown"}), expired):
        app.server.reply = in_turn(fault, Reply(200))
        assert [each["status"] for each in ping(player, path)["attempts"]] == [200]
    assert len(app.server.connections) == 4

    # A wrong clock makes every token look expired, and Apple allows no flood of new ones.
    app.server.reply = expired
    assert ping(player, path)["status"] == "pending"
    sent = [request.headers["authorization"] for request in app.server.requests]
    assert [sent.index(each) for each in sent] == [0, 0, 0, 0, 0, 5, 5]


def test_a_server_error_at_apns_puts_off_that_push_for_fifteen_minutes_and_no_other(api, app_for, later):
    app, player = app_for("apns"), api.guest()
    path, app.server.reply = app.register(player), in_turn(Reply(500, {"reason": "InternalServerError"}), Reply(200))
    ping(player, path)
    assert ping(player, path)["status"] == "delivered"
    for minutes, requests in ((14, 2), (3, 3)):
        later(minutes=minutes)
        work()
        assert len(app.server.requests) == requests


def test_web_push_keeps_one_signature_for_each_origin_for_an_hour(api, app_for, monkeypatch):
    app, player, real_time = app_for("web_push"), api.guest(), time.time
    by_address = app.device() | {"subscription": {"endpoint": f"{app.server.url}/other", "keys": KEYS}}
    first, second = app.register(player), app.register(player, "cd" * 32)
    elsewhere = "/me/push-devices/" + player.post("/me/push-devices", by_address, 201)["id"]
    for path, minutes in ((first, 0), (elsewhere, 0), (second, 59), (first, 61)):
        monkeypatch.setattr(tokens, "time", SimpleNamespace(time=lambda minutes=minutes: real_time() + 60 * minutes))
        ping(player, path)
    signatures = [request.headers["authorization"] for request in app.server.requests]
    assert [signatures.index(each) for each in signatures] == [0, 1, 0, 3]


def test_threads_that_want_a_token_or_its_replacement_at_once_share_one():
    def sign(_):
        time.sleep(0.01)
        return secrets.token_hex()

    cache = TokenCache(60)
    with ThreadPoolExecutor(8) as threads:
        (first,) = set(threads.map(lambda _: cache.get("key", sign), range(8)))
        (second,) = set(threads.map(lambda _: cache.replace("key", sign, first, 0), range(8)))
    assert first != second == cache.get("key", sign)


def test_a_push_is_in_the_language_that_the_device_last_registered(api, app_for):
    app, player = app_for("apns"), api.guest()
    norwegian, english = ("nb-NO", "nb_NO", "no", "NN", "no_NO_NY"), ("en-GB", "", "nl", "nov", "zh-Hans-CN", "æ")
    for language in (*norwegian, *english):
        ping(player, app.register(player, language=language))
    bodies = [request.json()["aps"]["alert"]["body"] for request in app.server.requests]
    assert bodies == ["Varsler når fram til denne enheten."] * 5 + ["Notifications reach this device."] * 6
    for language in ("nb\0", "x" * 101):
        assert player.refused("POST", "/me/push-devices", app.device() | {"language": language})["field"] == "language"
    query = """mutation($app: ID!, $token: String!) {
        registerPushDevice(provider: APNS, appId: $app, token: $token, language: "nb_NO", localizationKeys: true) {
            language localizationKeys
        }
    }"""
    device = player.graphql(query, app=app.id, token=TOKEN)["registerPushDevice"]
    assert device == {"language": "nb_NO", "localizationKeys": True}


def test_a_device_that_asks_for_keys_gets_them_where_its_platform_looks(api, app_for):
    player, sent = api.guest(), {}
    for provider in ANSWERS:
        app = app_for(provider)
        ping(player, app.register(player, language="nb", localization_keys=True))
        (sent[provider],) = app.server.requests
    keys = {"title_loc_key": "whist_ping_title", "body_loc_key": "whist_ping_body"}
    text = {"title": "Test", "body": "Varsler når fram til denne enheten."}
    fcm, apple = sent["fcm"].json()["message"], {"title-loc-key": "whist_ping_title", "loc-key": "whist_ping_body"}
    assert sent["apns"].json()["aps"]["alert"] == fcm["apns"]["payload"]["aps"]["alert"] == apple
    assert fcm["android"]["notification"] == keys | {"tag": ANY}
    assert "notification" not in fcm and fcm["webpush"] == {"notification": text}
    assert decrypt(sent["web_push"].body) == text | keys | {"tag": ANY, "data": {"kind": "ping"}}


def test_every_text_is_in_both_languages_and_its_keys_are_documented():
    manual = (Path(__file__).parents[2] / "docs/notifications.md").read_text()
    assert alerts.TEXTS["nb"].keys() == alerts.TEXTS["en"].keys() >= set(NoticeKind) - {"table_finished"}
    for kind, (title, body) in alerts.TEXTS["en"].items():
        assert f"| `whist_{kind}_title` | {title} | `whist_{kind}_body` | {body} |" in manual


def test_nested_fields_become_flat_text():
    fields = {"winner": "ns", "round": None, "score": {"ns": 7, "ew": 0}}
    assert dict(alerts.flatten(fields)) == {"winner": "ns", "score_ns": "7", "score_ew": "0"}


@pytest.mark.parametrize(("leaves", "moves", "pushes"), [(False, False, 0), (True, False, 1), (True, True, 0)])
def test_a_connected_player_gets_a_push_only_by_leaving_their_turn_untaken(api, app_for, later, leaves, moves, pushes):
    app = app_for("web_push")
    game, player, _ = turn_of_a_player_with_a_device(api, app)
    work()
    assert not app.server.requests
    if moves:
        game.play(1)
    if leaves:
        leave(player)
    later(minutes=1)
    work()
    assert len(app.server.requests) == pushes
    assert Delivery.objects.count() == (not moves)


@pytest.mark.parametrize(("turn_seconds", "seconds_connected"), [(30, 0), (86_400, 300)])
def test_a_turn_is_pushed_whenever_its_player_goes(api, app_for, later, turn_seconds, seconds_connected):
    app = app_for("web_push")
    _, player, _ = turn_of_a_player_with_a_device(api, app, turn_seconds=turn_seconds)
    work()
    later(seconds=seconds_connected)
    work()
    assert not app.server.requests
    leave(player)
    later(seconds=15 + seconds_connected / 4)
    work()
    assert len(app.server.requests) == 1


def test_a_turn_that_a_connected_player_overlooks_is_pushed_once(api, app_for, later):
    app = app_for("web_push")
    turn_of_a_player_with_a_device(api, app, turn_seconds=86_400)
    for minutes, pushes in ((0, 0), (9, 0), (3, 1), (60, 1)):
        later(minutes=minutes)
        work()
        assert len(app.server.requests) == pushes


@pytest.mark.parametrize(("seconds_connected", "pushes"), [(20, 1), (70, 0)])
def test_a_round_is_pushed_to_one_who_only_seemed_connected(api, app_for, later, seconds_connected, pushes):
    app, player = app_for("web_push"), api.guest()
    app.register(player)
    notices.send([Notice(NoticeKind.ROUND_STARTED, player.id, timezone.now(), tournament_id="example", round=2)])
    work()
    later(seconds=seconds_connected)
    work()
    leave(player)
    later(minutes=1)
    work()
    assert len(app.server.requests) == Delivery.objects.count() == pushes


def test_a_player_who_keeps_playing_piles_up_nothing(api, app_for):
    game, *_ = turn_of_a_player_with_a_device(api, app_for("web_push"))
    for _ in range(3):
        game.play(12)
        work()
        assert Delivery.objects.count() == 1


def test_a_device_follows_whoever_is_signed_in_on_it(api, app_for):
    app, first, second = app_for("apns"), api.account(), api.account()
    assert app.register(first) == app.register(first, TOKEN.upper())
    grant = credential(second, app_id=app.id)
    grant.post("/me/push-devices", {"provider": "apns", "token": TOKEN}, 201)
    assert [len(each.get("/me/push-devices")["items"]) for each in (first, second)] == [0, 1]
    assert grant.refused("POST", "/me/push-devices", app.device() | {"app_id": "another"})["code"] == "forbidden"
    revoke(grant)
    for number in range(21):
        app.register(first, f"{number:064}")
    assert Destination.objects.count() == 20
    first.post("/auth/logout", status=204)
    assert not Destination.objects.exists()


def test_keys_and_tokens_are_stored_encrypted_and_belong_to_the_apps_developer(api, app_for):
    apps, player = [app_for(provider) for provider in ANSWERS], api.account()
    for app in apps:
        app.register(player)
    stored = str([*PushCredentials.objects.values(), *Destination.objects.values()])
    assert not any(secret in stored for secret in (TOKEN, KEYS["auth"], "PRIVATE KEY", pem_of(EC_KEY).split("\n")[1]))
    path = f"/apps/{app.id}/push-credentials"
    assert player.refused("GET", path)["code"] == player.refused("DELETE", f"{path}/web_push")["code"] == "not_found"
    app.developer.call("DELETE", f"{path}/web_push", status=204)
    assert {each["provider"] for each in player.get("/me/push-devices")["items"]} == {"fcm", "apns"}


def test_bad_keys_and_tokens_are_refused_by_field(api, app_for):
    app, player = app_for("web_push"), api.guest()
    for provider, body, field in [
        ("fcm", {"service_account": {}}, "service_account.project_id"),
        ("fcm", {"service_account": SERVICE_ACCOUNT | {"project_id": "a/../b"}}, "service_account.project_id"),
        ("fcm", {"service_account": SERVICE_ACCOUNT | {"private_key": 1}}, "service_account.private_key"),
        ("fcm", {"service_account": SERVICE_ACCOUNT | {"private_key": pem_of(EC_KEY)}}, "service_account.private_key"),
        ("apns", APNS | {"private_key": "ä"}, "private_key"),
        ("apns", APNS | {"bundle_id": "a\r\nb: c"}, "bundle_id"),
        ("web-push", {"subject": "me"}, "subject"),
        ("web-push", {"subject": "mailto:a@example.test", "private_key": "A" * 43}, "private_key"),
        ("web-push", {"subject": "mailto:a@example.test", "private_key": "_" * 43}, "private_key"),
    ]:
        assert app.developer.refused("PUT", f"/apps/{app.id}/push/{provider}", body)["field"] == field
    subscription = app.device()["subscription"]
    for body, field in [
        ({"provider": "apns", "token": "../" + TOKEN}, "token"),
        ({"provider": "fcm"}, "token"),
        ({"provider": "fcm", "token": TOKEN}, "app_id"),
        ({"provider": "fcm", "token": TOKEN, "app_id": app.id}, "provider"),
        (app.device() | {"app_id": app.developer.get(f"/apps/{app.id}")["client_id"]}, "app_id"),
        (app.device() | {"token": TOKEN}, "subscription"),
        (app.device() | {"subscription": subscription | {"endpoint": "http://receiver.test"}}, "subscription.endpoint"),
        (app.device() | {"subscription": subscription | {"keys": KEYS | {"p256dh": "ä"}}}, "subscription.keys"),
        (app.device() | {"subscription": subscription | {"keys": KEYS | {"auth": ""}}}, "subscription.keys"),
    ]:
        assert player.refused("POST", "/me/push-devices", body)["field"] == field


def test_graphql_names_a_faulty_key_of_a_service_account_as_the_file_spells_it(api):
    developer = api.account()
    query = "mutation($id: ID!, $file: JSON!) { setFcmCredentials(appId: $id, serviceAccount: $file) { identity } }"
    error = developer.graphql_error(query, id=app_of(developer), file=SERVICE_ACCOUNT | {"private_key": "none"})
    assert error["extensions"]["field"] == "serviceAccount.private_key"
