"""No account leaves behind something that nobody else can look after."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, connections

from accounts import departures, services
from accounts.models import User
from games.clubs.services import clubs
from games.tournaments.admin import role
from games.tournaments.models import Tournament
from games.tournaments.services import setup
from tests.support.accounts import App, browser_of
from tests.support.api import PASSWORD
from tests.support.clubs import ExampleClub
from tests.support.tournaments import Evening, example_user, refused, signed_in
from whist_service.kernel.errors import Refusal

USERS = "/admin/accounts/user/"


@pytest.fixture
def boss(db):
    return User.objects.create_superuser("boss", PASSWORD)


def organiser():
    role.grant(user := example_user())
    return user


def exists(user):
    return User.objects.filter(pk=user.pk).exists()


def act(admin, action, *users, **more):
    chosen = {"action": action, "_selected_action": [user.pk for user in users]}
    return browser_of(admin).post(USERS, chosen | more, follow=True)


def test_the_last_superuser_is_refused_everywhere(api, boss):
    me, browser = signed_in(api, boss), browser_of(boss)
    problem = me.refused("DELETE", "/me")
    assert problem["code"] == "conflict"
    told = [
        problem["detail"],
        me.graphql_error("mutation { deleteMe }")["message"],
        browser.get("/account/delete").text,
        browser.post("/account/delete", {"password": PASSWORD}).text,
        browser.post(f"{USERS}{boss.pk}/delete/", {"post": "yes"}).text,
        act(boss, "delete_selected", boss, post="yes").text,
        act(boss, "suspend", boss).text,
        browser.get(f"{USERS}{boss.pk}/change/").text,
    ]
    assert ["last superuser" in each and "make another" in each for each in told] == [True] * len(told)
    browser.post(f"{USERS}{boss.pk}/change/", {"name": "Unticked"})
    assert User.objects.filter(name="Unticked", is_active=True, is_staff=True, is_superuser=True).exists()
    with refused("last superuser"):
        services.set_suspended(user=boss, suspended=True)


@pytest.mark.parametrize("lacks", [{"is_active": False}, {"is_staff": False}, {"username": None}])
def test_another_superuser_counts_only_if_they_can_sign_in(api, boss, lacks):
    able = {"username": "other", "is_active": True, "is_staff": True, "is_superuser": True}
    other = User.objects.create(**able | lacks)
    signed_in(api, boss).call("DELETE", "/me", status=409)
    User.objects.filter(pk=other.pk).update(**able)
    signed_in(api, boss).call("DELETE", "/me", status=204)


def test_nobody_deletes_themselves_in_the_admin(boss):
    User.objects.create_superuser("other")
    assert "only on its page" in browser_of(boss).post(f"{USERS}{boss.pk}/delete/", {"post": "yes"}).text
    assert exists(boss)


@pytest.mark.parametrize("untick", ["is_active", "is_staff", "is_superuser"])
def test_two_superusers_do_not_demote_each_other_at_once(boss, monkeypatch, untick):
    other, take_turns = User.objects.create_superuser("other"), departures._take_turns

    def other_came_first(user):
        User.objects.filter(pk=boss.pk).update(is_superuser=False)
        take_turns(user)

    monkeypatch.setattr(departures, "_take_turns", other_came_first)
    ticked = dict.fromkeys({"is_active", "is_staff", "is_superuser"} - {untick}, "on")
    assert browser_of(boss).post(f"{USERS}{other.pk}/change/", {"name": "other"} | ticked).status_code == 409
    assert getattr(User.objects.get(pk=other.pk), untick)


@pytest.mark.parametrize(
    ("status", "answer"),
    [("registration", 409), ("running", 409), ("paused", 409), ("finished", 204), ("cancelled", 204)],
)
def test_the_only_organiser_stays_until_the_tournament_is_over(api, status, answer):
    evening = Evening()
    Tournament.objects.update(status=status)
    signed_in(api, evening.organiser).call("DELETE", "/me", status=answer)


def test_only_an_organiser_who_can_run_it_takes_over(api):
    evening, suspended, dismissed = Evening(), organiser(), organiser()
    evening.tournament.organisers.add(suspended, dismissed)
    services.set_suspended(user=suspended, suspended=True)
    role.revoke(dismissed)
    me = signed_in(api, evening.organiser)
    assert "“Example evening” would have no organiser" in me.refused("DELETE", "/me")["detail"]
    evening.do(setup.set_organiser, user=organiser(), organises=True)
    me.call("DELETE", "/me", status=204)


def test_one_who_can_no_longer_hand_over_is_not_trapped(api):
    role.revoke(user := Evening().organiser)
    signed_in(api, user).call("DELETE", "/me", status=204)


def test_the_only_organiser_of_a_club_is_led_to_its_settings(api):
    club = ExampleClub(name="<b>Aces</b>")
    page = (browser := browser_of(club.user)).get("/account/delete").text
    assert "&lt;b&gt;Aces" in page and f'href="{club.url("settings")}"' in page and "password" not in page
    assert "Who runs it" in browser.get(club.url("settings")).text
    signed_in(api, club.user).call("DELETE", "/me", status=409)
    club.do(clubs.set_organiser, user=organiser(), organises=True)
    signed_in(api, club.user).call("DELETE", "/me", status=204)


def test_the_admin_deletes_nobody_if_all_the_organisers_are_selected(boss):
    evening, second, player = Evening(), organiser(), example_user()
    evening.tournament.organisers.add(second)
    assert "no organiser" in act(boss, "delete_selected", evening.organiser, second, player, post="yes").text
    assert all(map(exists, (evening.organiser, second, player)))
    act(boss, "delete_selected", second, player, post="yes")
    assert not exists(second)


def test_the_admin_does_not_delete_an_apps_players_with_their_developer(api, boss):
    App(developer := api.account()).player("ext-1")
    assert "has players" in browser_of(boss).post(f"{USERS}{developer.id}/delete/", {"post": "yes"}).text
    developer.get("/me")


def test_a_long_list_of_obstacles_is_cut_short(api):
    user = organiser()
    for number in range(7):
        clubs.create_club(by=user, settings={"name": f"Club {number}"})
    detail = signed_in(api, user).refused("DELETE", "/me")["detail"]
    assert (detail.count("The club"), detail.endswith("Others like these: 2.")) == (5, True)


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_of_two_organisers_who_leave_at_once_one_stays():
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has one writer at a time.")

    def leave(user):
        try:
            services.delete_account(user=user)
        except Refusal:
            return "stays"
        finally:
            connections.close_all()
        return "gone"

    for _attempt in range(5):
        evening, second = Evening(), organiser()
        evening.tournament.organisers.add(second)
        with ThreadPoolExecutor(2) as pool:
            assert sorted(pool.map(leave, [evening.organiser, second])) == ["gone", "stays"]
