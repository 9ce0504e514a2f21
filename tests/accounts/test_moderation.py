"""What staff read on a report's page, and how far a name that they change reaches."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib import admin as django_admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission
from django.utils import timezone

from accounts import services
from accounts.models import User
from games.clubs.services.members import NewMember, add_members
from games.live import admin as chat_admin
from games.live.models import ChatLine
from games.rules import play
from games.tables.changes import change
from games.tables.models import EventRow
from games.tournaments.services import adjustments, entries
from tests.support.accounts import browser_of
from tests.support.clubs import ExampleClub
from tests.support.games import Game
from tests.support.tournaments import Evening, example_user
from whist_service.kernel import admin_paging

USERS, REPORTS = "/admin/accounts/user/", "/admin/accounts/report/"
SUSPEND = {"status": "open", "accounts_report_suspend_reported": ""}


@pytest.fixture
def boss(db):
    return User.objects.create_superuser("boss")


@pytest.fixture
def admin(boss):
    return browser_of(boss)


def staff_with(*codenames):
    user = User.objects.create(username="staff", name="Staff", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
    return browser_of(user)


def table_of(host, *others):
    made = host.post("/tables", {"variant": "classic"}, 201)
    for player in others:
        player.post(f"/tables/{made['id']}/join", {"invite_code": made["invite_code"]})
    return made["id"]


def say(player, table_id, text):
    assert player.send("POST", f"/tables/{table_id}/chat", {"text": text}).is_success


def report(reporter, reported, **more):
    made = reporter.post("/reports", {"user_id": reported.id, "reason": "abuse"} | more, 201)
    return f"{REPORTS}{made['id']}/change/"


def rename(admin, user, name):
    return admin.post(f"{USERS}{user.id}/change/", {"name": name, "is_active": "on"})


def test_a_report_shows_its_tables_chat_as_text(api):
    rude, polite = api.guest("<i>Rude</i>"), api.guest()
    table_id = table_of(rude, polite)
    say(polite, table_id, "Good evening")
    say(rude, table_id, "<script>boo</script>")
    say(rude, table_of(rude), "Elsewhere")
    page = staff_with("view_report").get(report(polite, rude, table_id=table_id)).text
    assert page.index("Good evening") < page.index("&lt;script&gt;boo")
    assert not any(each in page for each in ("<script>boo", "<i>Rude", "Elsewhere", "Uphold and suspend"))


@pytest.mark.parametrize("names_a_silent_table", [False, True])
def test_otherwise_it_shows_where_the_player_wrote_the_reporters_tables_first(api, admin, names_a_silent_table):
    rude, polite = api.guest(), api.guest()
    say(rude, table_of(rude, polite), "At our table")
    say(polite, table_of(polite), "Not about them")
    for number in range(chat_admin.MAX_TABLES):
        say(rude, table_of(rude), f"Later {number}")
    page = admin.get(report(polite, rude, **{"table_id": table_of(rude)} if names_a_silent_table else {})).text
    assert page.index("At our table") < page.index("Later 4") < page.index("Later 1")
    assert "Later 0" not in page and "Not about them" not in page


def test_a_flood_after_the_report_hides_nothing(api, admin):
    rude, polite = api.guest(), api.guest()
    say(rude, table_id := table_of(rude, polite), "The insult")
    path, later = report(polite, rude), timezone.now() + timedelta(seconds=1)
    ChatLine.objects.bulk_create(
        ChatLine(table_id=table_id, author_id=rude.id, text="la", at=later) for _ in range(600)
    )
    page = admin.get(path).text
    assert "The insult" in page and "not shown: 550" in page


def test_the_chat_of_a_sealed_board_is_withheld(api, admin):
    rude, polite = api.guest(), api.guest()
    say(rude, table_id := table_of(rude, polite), "North has the ace")
    change(table_id, lambda table: table.with_setup(sealed=True))
    page = admin.get(report(polite, rude, table_id=table_id)).text
    assert "hidden until" in page and "the ace" not in page


def test_a_player_is_suspended_from_the_reports_page(api, admin):
    path = report(api.guest(), rude := api.guest())
    staff_with("change_report").post(path, SUSPEND)
    assert rude.send("GET", "/me").status_code == 200
    assert "Uphold and suspend" in admin.get(path).text
    admin.post(path, SUSPEND)
    assert rude.send("GET", "/me").status_code == 403
    assert User.objects.get(pk=rude.id).reports.get().status == "upheld"


def test_a_report_suspends_no_superuser_for_a_moderator(api, boss):
    page = staff_with("change_report", "change_user").post(report(api.guest(), boss), SUSPEND, follow=True)
    assert "only a superuser can suspend staff" in page.text
    assert (User.objects.get(pk=boss.pk).is_active, boss.reports.get().status) == (True, "open")


@pytest.mark.parametrize("by", ["staff", "the player", "the player, then staff"])
def test_only_a_staff_rename_reaches_games_and_chat(api, admin, by, django_capture_on_commit_callbacks):
    players = [rude := api.guest("Rude"), *(api.guest() for _ in range(3))]
    say(rude, past := table_of(*players), "Hello")
    rude.post(f"/tables/{past}/start")
    change(past, lambda table: table.with_events(play.abandon(table.state)))
    running, events = Game(api, players=players), list(EventRow.objects.values_list("data", flat=True))
    deadline = running.view()["turn"]
    with django_capture_on_commit_callbacks(execute=True):
        if by == "staff":
            rename(admin, rude, "Polite")
        else:
            rude.call("PATCH", "/me", {"name": "Polite"})
        if by == "the player, then staff":
            admin.post(USERS, {"action": "replace_old_names", "_selected_action": rude.id})
    shown = [str(players[1].get(f"/tables/{path}")) for path in (past, running.id)] + [ChatLine.objects.get().name]
    kept = by == "the player"
    assert [("Rude" in each, "Polite" in each) for each in shown] == [(kept, not kept)] * 3
    assert (list(EventRow.objects.values_list("data", flat=True)), running.view()["turn"]) == (events, deadline)


def test_a_staff_rename_reaches_a_tournaments_cached_page_and_its_log(api, admin, client):
    evening, rude = Evening("drive", 3, venue="online", individuals=True, open_registration=True), example_user("Rude")
    entries.add_own_entry(tournament_id=evening.id, user=rude)
    evening.start(1)
    services.update_profile(user=rude, name="Ruder")
    evening.do(adjustments.penalise, entry_number=4, amount=1, reason="rude, now Ruder, was not prudent")

    def shown():
        return [client.get(f"/room/{evening.id}/").text, str(api.guest().get(f"{evening.path}/standings"))]

    assert all("Rude" in each for each in shown())
    rename(admin, rude, r"Polite \1")
    assert all("Polite" in each and "Rude" not in each for each in shown())
    assert evening.logged("penalty")[0].reason == r"Polite \1, now Polite \1, was not prudent"


@pytest.mark.parametrize(
    ("typed", "new", "listed"), [("", "Eve", "Eve"), ("", "Ada", "Ada (2)"), ("Eli", "Eve", "Eli")]
)
def test_a_club_keeps_only_a_name_that_it_typed(admin, typed, new, listed):
    club, rude = ExampleClub(), example_user("Rude")
    club.do(add_members, rows=[NewMember(typed, username=rude.username)])
    evening = club.played([typed or "Rude", "Ada", "Cleo", "Dag"])
    rename(admin, rude, new)
    assert set(club.table()) == {listed, "Ada", "Cleo", "Dag"}
    assert "Rude" not in [entry.name for entry in evening.tournament.entries.all()]


def test_staff_choose_a_name_by_the_players_rules(api, admin):
    guest = api.guest("Rude")
    assert "service itself uses that name" in rename(admin, guest, "Deleted player").text
    admin.post(USERS, {"action": "reinstate", "_selected_action": guest.id})
    rename(admin, guest, "Polite")
    assert set(LogEntry.objects.values_list("object_repr", flat=True)) == {"Polite (guest)"}


def test_every_history_counts_its_entries(api, admin, rf):
    rename(admin, guest := api.guest(), "Polite")
    assert "1 entry" in admin.get(f"{USERS}{guest.id}/history/").text
    admins = map(django_admin.site.get_model_admin, filter(django_admin.site.is_registered, apps.get_models()))
    assert {each.get_paginator(rf.get("/"), LogEntry.objects.all(), 100).count for each in admins} == {1}


def test_the_list_of_users_shows_no_made_up_count(api, admin, monkeypatch):
    for _ in range(3):
        api.guest()
    assert "9999999999" not in admin.get(USERS).text
    monkeypatch.setattr(admin_paging, "MAX_COUNTED", 2)
    page = admin.get(USERS)
    assert (len(page.context["cl"].result_list), "9999999999 results" in page.text) == (User.objects.count(), False)
