from ipaddress import ip_network

import httpx
import pytest
from django.test import Client

from accounts import backends
from tests.support.accounts import App
from tests.support.api import PASSWORD, Api
from tests.support.service import Service
from whist_service.kernel import limits
from whist_service.kernel.addresses import client_address, network_of

HALL, HOME = "203.0.113.1", "203.0.113.2"


@pytest.fixture
def at(api, limited):
    """A caller behind the trusted proxy on loopback."""
    limited.TRUSTED_PROXIES = [ip_network("127.0.0.1")]

    def from_address(address, caller=api):
        http = httpx.Client(transport=api.http._transport, base_url=api.http.base_url)
        http.headers["X-Forwarded-For"] = address
        return Api(http, caller.token, caller.user)

    return from_address


def statuses(caller, times, method="GET", path="/me", body=None):
    return [caller.send(method, path, body).status_code for _ in range(times)]


def log_in(caller, username, password=PASSWORD):
    return caller.send("POST", "/auth/login", {"username": username, "password": password}).status_code


def test_rest_and_graphql_share_a_users_limit(api, limited):
    me, other = api.guest(), api.guest()
    limited.USER_RATE = 5
    me.graphql("{ a: me { id } b: me { id } }")
    assert statuses(me, 4) == [200, 200, 200, 429]
    assert 1 <= int(me.send("GET", "/me").headers["Retry-After"]) <= 60
    refused = me.send("POST", "/graphql", {"query": "{ me { id } }"})
    assert refused.json()["errors"][0]["extensions"]["code"] == "rate_limited"
    assert int(refused.headers["Retry-After"]) >= 1
    assert statuses(other, 1) == [200]


def test_one_who_polls_too_hard_can_still_write(api, limited):
    me = api.guest()
    limited.USER_RATE = 2
    assert statuses(me, 3)[-1] == 429
    me.post("/tables", {"variant": "classic"}, 201)


def test_a_limit_lifts_when_its_window_ends(api, limited):
    me = api.guest()
    limited.USER_RATE = 1
    assert statuses(me, 2) == [200, 429]
    for counter in limits.counters._by_key.values():
        counter.ends_at -= 60
    assert statuses(me, 2) == [200, 429]


def test_faulty_graphql_and_bad_tokens_are_counted(api, limited):
    me = api.guest()
    limited.USER_RATE = limited.ADDRESS_RATE = 3
    assert statuses(me, 5, "POST", "/graphql", {"query": "{ nothing }"})[-2:] == [200, 429]
    assert statuses(Api(api.http, "bad"), 4) == [401, 401, 401, 429]
    assert statuses(me, 1) == [200]


def test_an_app_is_limited_across_its_players(api, limited):
    first, second = api.account(), api.account()
    app = App(first)
    one, two = (app.caller(app.pair(each)) for each in (first, second))
    limited.APP_RATE = 3
    assert statuses(one, 2) + statuses(two, 2) + statuses(second, 1) == [200, 200, 200, 429, 200]


def test_an_address_is_limited_across_its_users(api, at, limited):
    first, second = api.guest(), api.guest()
    limited.ADDRESS_RATE = 3
    assert statuses(at(HALL, first), 2) + statuses(at(HALL, second), 2) == [200, 200, 200, 429]
    assert statuses(at(HOME, second), 1) == [200]


def test_sign_ups_are_limited_by_address(at, limited):
    limited.SIGN_UP_RATE = 2
    assert statuses(at(HALL), 3, "POST", "/auth/guest") + statuses(at(HOME), 1, "POST", "/auth/guest") == [
        201,
        201,
        429,
        201,
    ]


def test_a_hall_of_a_hundred_phones_is_not_locked_out(at):
    hall = at(HALL)
    for number in range(100):
        phone = hall.guest()
        phone.post("/auth/register", {"username": f"phone{number}", "password": PASSWORD}, 201)
        assert [log_in(hall, f"phone{number}", each) for each in ("a slip", PASSWORD)] == [401, 200]
        phone.get("/me")


def test_a_guesser_locks_out_neither_the_owner_nor_the_hall(api, at):
    api.account("north"), api.account("south")
    assert [log_in(at(HALL), name, "guess") for name in ["north", "NORTH"] * 5] == [401] * 10
    assert log_in(at(HALL), "north") == 429
    assert [log_in(at(HOME), "north") for _ in range(11)] + [log_in(at(HALL), "south")] == [200] * 12


def test_guessing_from_many_addresses_is_limited_too(api, at, monkeypatch):
    monkeypatch.setattr(backends, "MAX_FAILURES_PER_ACCOUNT", 3)
    assert [log_in(at(f"203.0.113.{number}"), "north", "guess") for number in range(4)] == [401, 401, 401, 429]


@pytest.mark.parametrize("page", ["/account/login", "/admin/login/"])
def test_the_pages_share_the_limit_on_wrong_passwords(api, limited, page):
    api.account("north")
    for _ in range(9):
        log_in(api, "north", "guess")
    tenth, eleventh = (Client().post(page, {"username": "north", "password": "guess"}) for _ in range(2))
    assert (tenth.status_code, eleventh.status_code) == (200, 429)
    assert int(eleventh["Retry-After"]) > 60


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        (HOME, HALL, HOME),
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1", f"{HOME}, {HALL}", HALL),
        ("10.0.0.1", f"{HALL}:4711, 10.0.0.2", HALL),
        ("::ffff:10.0.0.1", "[2001:db8::1]:4711", "2001:db8::1"),
        ("10.0.0.1", "nonsense", "10.0.0.1"),
    ],
)
def test_only_a_trusted_proxy_is_believed(settings, peer, forwarded, address):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/8")]
    assert client_address(peer, forwarded) == address


def test_an_ipv6_subscriber_counts_as_one():
    assert network_of("2001:db8::1") == network_of("2001:db8::2") != network_of("2001:db8:0:1::1")


def test_limits_and_revocation_hold_across_processes(postgresql):
    if not postgresql:
        pytest.skip("Embedded, there is one process.")
    with Service(postgresql, webs=2, env={"WHIST_RATE_LIMITS": "on", "WHIST_USER_RATE": "100"}) as service:
        webs = [service.api(0), service.api(1)]
        me, leaver = webs[0].guest(), webs[0].guest()
        twins = [Api(web.http, me.token) for web in webs]
        allowed = [statuses(twins[number % 2], 1)[0] for number in range(160)].count(200)
        assert 100 <= allowed <= 120

        guesses = [log_in(webs[number % 2], "north", "guess") for number in range(13)]
        assert guesses[:10] == [401] * 10
        assert guesses[-1] == 429

        elsewhere = Api(webs[1].http, leaver.token)
        elsewhere.get("/me")
        leaver.post("/auth/logout", status=204)
        assert statuses(elsewhere, 1) == [401]

        service.stop("redis")
        assert webs[1].guest().get("/me")["is_guest"]
        assert statuses(twins[0], 1) == [429]
