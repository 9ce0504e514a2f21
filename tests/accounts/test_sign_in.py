from datetime import timedelta

import pytest
from django.core import signing
from django.utils import timezone

from accounts import credentials, services, tokens
from accounts.authentication import authenticate
from accounts.models import BannedWord, Token, User
from tests.support.accounts import App, with_key
from tests.support.api import PASSWORD, Api
from tests.support.games import Game


def log_in(api, username, password=PASSWORD, **more):
    return Api(api.http, **api.post("/auth/login", {"username": username, "password": password} | more))


def test_a_guest_becomes_an_account_and_keeps_its_games(api):
    guest = api.guest("North")
    table = guest.post("/tables", {"variant": "classic"}, 201)
    made = guest.post("/auth/register", {"username": "North_1", "password": PASSWORD}, 201)["user"]
    assert (made["id"], made["name"], made["is_guest"]) == (guest.id, "North", False)
    assert log_in(api, " NORTH_1 ").view(table["id"])["my_seat"] == "N"


def test_a_guest_that_registers_keeps_its_one_sign_in(api):
    guest = api.guest()
    made = guest.post("/auth/register", {"username": "north", "password": PASSWORD, "device": "Phone"}, 201)
    assert made["token"] == guest.token
    assert [each["name"] for each in guest.get("/me/devices")["items"]] == ["Phone"]


def test_a_token_is_in_neither_a_ticket_nor_a_printed_caller(api):
    me = api.guest()
    ticket = me.post("/stream-tickets", status=201)["ticket"]
    readable = str(signing.loads(ticket, salt="games.live.tickets"))
    assert me.id in readable
    assert me.token not in readable + repr(authenticate(f"Bearer {me.token}"))


def test_a_dead_token_stands_in_the_way_of_no_login(api):
    api.account("north")
    stale = Api(api.http, "whist_stale")
    stale.post("/auth/login", {"username": "north", "password": PASSWORD})
    assert stale.graphql("mutation { createGuest { token } }")["createGuest"]["token"]
    assert (
        "no Authorization" in stale.refused("POST", "/auth/register", {"username": "s", "password": PASSWORD})["detail"]
    )
    assert "revoked" in stale.refused("GET", "/me")["detail"]


def test_any_token_can_log_itself_out(api):
    me = api.account()
    app = App(me)
    pair = app.pair(me)
    for caller in (with_key(me, "play"), app.caller(pair)):
        assert [caller.send("POST", "/auth/logout").status_code for _ in range(2)] == [204, 401]
    assert app.refresh(pair).json()["error"] == "invalid_grant"
    assert me.get("/me")["id"] == me.id


@pytest.mark.parametrize("name", ["Club bot", "EXPERT-BOT", "Deleted  player.", "Ｃlub bot"])
def test_nobody_is_named_as_the_service_names_a_seat(api, name):
    assert "service itself" in api.refused("POST", "/auth/guest", {"name": name})["detail"]


def test_a_guest_with_no_name_is_named_by_its_username(api):
    guest = Api(api.http, **api.post("/auth/guest", None, 201))
    assert guest.post("/auth/register", {"username": "Åse", "password": PASSWORD}, 201)["user"]["name"] == "Åse"


def test_a_guests_key_cannot_take_the_guest_over(api):
    key = with_key(api.guest(), "read", "play")
    assert key.refused("POST", "/auth/register", {"username": "thief", "password": PASSWORD})["code"] == "forbidden"


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("username", "TAKEN"),
        ("username", "two words"),
        ("username", "   "),
        ("username", "taken\ufe0f"),
        ("username", "\u0301taken"),
        ("username", "ﬃ" * 30),
        ("password", "short"),
        ("password", "password123"),
        ("email", "not an address"),
        ("email", "a@example.org\nBcc: b@example.org"),
    ],
)
def test_a_bad_registration_names_its_field_and_changes_nothing(api, field, value):
    api.account("taken")
    guest = api.guest()
    refusal = guest.refused("POST", "/auth/register", {"username": "fine", "password": PASSWORD, field: value})
    assert (refusal["code"], refusal["field"]) == ("invalid", field)
    assert guest.get("/me")["is_guest"]


@pytest.mark.parametrize("name", [" ", "\u200b\u200b", "\u3164", "a\x07", "North\u202e"])
def test_a_name_must_be_visible(api, name):
    assert api.refused("POST", "/auth/guest", {"name": name})["field"] == "name"


@pytest.mark.parametrize("name", ["Bjørn Ødegård", "李雷", "نور\u200cالدین", "👩\u200d🚀", "<b>O'Neil</b>"])
def test_a_name_may_be_in_any_script(api, name):
    assert api.guest(name).get("/me")["name"] == name


@pytest.mark.parametrize("username", ["हिन्दी", "தமிழ்", "สมศักดิ์", "İpek", "J\u030cane", "李雷"])
def test_a_username_may_be_in_any_script(api, username):
    me = api.account(username)
    assert {log_in(api, typed).id for typed in (username, me.user["username"])} == {me.id}
    User.objects.get(id=me.id).full_clean()


def test_names_pass_the_word_filter(api, settings):
    settings.BANNED_WORDS = ["grot"]
    BannedWord.objects.create(word="spam*")
    me = api.account()
    for name in ("Grot", "big GR0T", "grót", "Spammer"):
        assert api.refused("POST", "/auth/guest", {"name": name})["field"] == "name"
        assert me.refused("PATCH", "/me", {"name": name})["field"] == "name"
    assert api.refused("POST", "/auth/register", {"username": "grot_7", "password": PASSWORD})["field"] == "username"
    assert me.call("PATCH", "/me", {"name": "Grotto"})["name"] == "Grotto"


def test_a_vowel_sign_makes_another_word(api, settings):
    settings.BANNED_WORDS = ["कुल"]
    assert api.refused("POST", "/auth/guest", {"name": "कुल"})["field"] == "name"
    assert [api.guest(name).user["name"] for name in ("कल", "कुली")] == ["कल", "कुली"]


def test_an_email_address_that_grows_in_lower_case_is_refused(api):
    address = "a" * 60 + "@" + ".".join(["İ" * 20] * 8) + ".example"
    refusal = api.refused("POST", "/auth/register", {"username": "north", "password": PASSWORD, "email": address})
    assert refusal["field"] == "email" and "at most 254" in refusal["detail"]


def test_a_wrong_password_and_an_unknown_user_look_alike(api):
    api.account("north")
    wrong, unknown = (
        api.refused("POST", "/auth/login", {"username": each, "password": "x"}) for each in ("north", "s")
    )
    assert wrong == unknown
    assert wrong["code"] == "unauthenticated"


def test_logging_out_ends_that_token_alone(api):
    first = api.account("north")
    second = log_in(api, "north")
    first.post("/auth/logout", status=204)
    assert first.refused("GET", "/me")["code"] == "unauthenticated"
    assert second.get("/me")["id"] == first.id


def test_one_sign_in_too_many_ends_the_idlest(api, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_SESSION_TOKENS", 2)
    held = [api.account("north"), log_in(api, "north", device="Idle")]
    Token.objects.filter(label="Idle").update(last_used_at=timezone.now() - timedelta(days=1))
    held += [with_key(held[0], "read"), log_in(api, "north")]
    assert [each.send("GET", "/me").status_code for each in held] == [200, 401, 200, 200]


def test_devices_are_listed_and_revoked(api):
    me = api.account("north", device="Laptop")
    phone, tablet = log_in(api, "north", device="Phone"), log_in(api, "north", device="Tablet")
    app = App(api.account())
    in_app, key = app.caller(app.pair(me)), with_key(me, "read")
    devices = {each["name"]: each for each in me.get("/me/devices")["items"]}
    assert list(devices) == ["Example app", "Tablet", "Phone", "Laptop"]
    assert [name for name, each in devices.items() if each["is_current"]] == ["Laptop"]

    assert api.account().refused("DELETE", f"/me/devices/{devices['Phone']['id']}")["code"] == "not_found"
    me.call("DELETE", f"/me/devices/{devices['Phone']['id']}", status=204)
    assert [each.send("GET", "/me").status_code for each in (phone, tablet)] == [401, 200]
    assert me.refused("DELETE", "/me/devices/")["code"] == "method_not_allowed"
    me.post("/auth/logout-others", status=204)
    assert [each.send("GET", "/me").status_code for each in (me, tablet, in_app, key)] == [200, 401, 200, 200]


def test_a_key_has_scopes_and_an_end(api):
    me = api.account(email="north@example.org")
    key = with_key(me, "read", expires_in_days=1)
    assert key.get("/me")["email"] is None
    assert key.refused("POST", "/tables", {"variant": "classic"})["code"] == "forbidden"
    assert me.refused("POST", "/me/keys", {"name": "All", "scopes": ["account"]})["field"] == "scopes[0]"
    (listed,) = me.get("/me/keys")["items"]
    assert (listed["scopes"], listed["token"]) == (["read"], None)

    Token.objects.filter(id=listed["id"]).update(expires_at=timezone.now())
    assert "expired" in key.refused("GET", "/me")["detail"]
    credentials.delete_expired()
    assert len(me.get("/me/keys")["items"]) == 1
    Token.objects.filter(id=listed["id"]).update(expires_at=timezone.now() - timedelta(days=181))
    credentials.delete_expired()
    assert me.get("/me/keys")["items"] == []


def test_a_revoked_key_stops_at_once(api):
    me = api.account()
    key = with_key(me, "read", expires_in_days=None)
    key.get("/me")
    me.call("DELETE", f"/me/keys/{me.get('/me/keys')['items'][0]['id']}", status=204)
    assert key.refused("GET", "/me")["code"] == "unauthenticated"


def test_keys_are_bounded(api, monkeypatch):
    monkeypatch.setattr(credentials, "MAX_KEYS", 1)
    with_key(me := api.account(), "read")
    assert me.refused("POST", "/me/keys", {"name": "More", "scopes": ["read"]})["code"] == "conflict"


def test_a_bot_account_plays_by_key_and_is_shown_as_one(api):
    owner = api.account()
    assert owner.call("PATCH", "/me", {"is_bot": True})["is_bot"]
    game = Game(api, players=[with_key(owner, "read", "play"), api.guest(), api.guest(), api.guest()])
    assert [seat["user_id"] for seat in game.play(4)["seats"] if seat["is_bot"]] == [owner.id]
    assert owner.refused("PATCH", "/me", {"is_bot": False})["field"] == "is_bot"


def test_a_suspended_account_is_told_so_until_it_is_reinstated(api):
    me = api.account("north")
    services.set_suspended(user=User.objects.get(id=me.id), suspended=True)
    assert "suspended" in me.refused("GET", "/me")["detail"]
    assert api.refused("POST", "/auth/login", {"username": "north", "password": PASSWORD})["code"] == "forbidden"
    assert api.refused("POST", "/auth/login", {"username": "north", "password": "x"})["code"] == "unauthenticated"
    services.set_suspended(user=User.objects.get(id=me.id), suspended=False)
    assert me.get("/me")["id"] == me.id


def test_every_kind_of_token_costs_one_query(api, django_assert_num_queries):
    me = api.account()
    app = App(me)
    for caller in (me, with_key(me, "read"), app.caller(app.pair(me))):
        with django_assert_num_queries(1):
            caller.get("/service")
