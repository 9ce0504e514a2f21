"""Against servers on loopback that answer as the providers document. No real provider is reached."""

import json
import logging
import secrets
import time
from contextlib import ExitStack
from urllib.parse import parse_qs

import jwt
import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils import timezone

from games.live import presence
from games.live.models import Lease
from games.notifications.keys import from_base64url, to_base64url
from games.notifications.models import Delivery, Destination, PushCredentials
from tests.support.games import Game
from tests.support.notifications import app_of, credential, revoke, work
from tests.support.receivers import Http2, Receiver, Reply, pem_of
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
        (fcm_error(403, "SENDER_ID_MISMATCH"), "pending"),
        (Reply(404, {"error": {"status": "NOT_FOUND"}}), "pending"),
        (fcm_error(503, "UNAVAILABLE"), "pending"),
    ],
    "apns": [
        (Reply(410, {"reason": "Unregistered", "timestamp": 1}), "dropped"),
        (Reply(400, {"reason": "BadDeviceToken"}), "dropped"),
        (Reply(400, {"reason": "DeviceTokenNotForTopic"}), "failed"),
        (Reply(403, {"reason": "InvalidProviderToken"}), "pending"),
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
