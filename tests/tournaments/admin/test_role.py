import pytest
from django.contrib.auth.models import Group
from django.test import Client

from accounts.models import User
from games.tournaments.admin.model_admin import _PAGES
from games.tournaments.models import Tournament
from tests.support.organiser_admin import Organiser, Page

LIST, ORGANISERS = "/admin/tournaments/tournament/", "/admin/tournaments/tournament/organisers/"
PASSWORD = "eleven trumps on Friday"


@pytest.fixture
def granting(db):
    client = Client()
    client.force_login(User.objects.create_superuser("root"))
    return Page(client, client.get(ORGANISERS))


def every_address(pages):
    for name, (route, _) in _PAGES.items():
        yield pages.url(name, *{"print": ["seating"], "download": ["standings.csv"]}.get(name, [1] * route.count("<")))
    yield from (pages.url("run"), f"{LIST}{pages.id}/history/")


def test_the_role_is_there_after_migrating(db):
    granted = Group.objects.get(name="Organiser").permissions.values_list("codename", flat=True)
    assert set(granted) == {"add_tournament", "change_tournament"}


def test_the_role_is_granted_and_taken_away(granting):
    assert "is an organiser" in granting.send(username="Olga", password=PASSWORD).text
    olga = Client()
    signed_in = olga.post("/admin/login/", {"username": "olga", "password": PASSWORD, "next": "/admin/"}, follow=True)
    assert "New tournament" in signed_in.text
    granting.send(username="olga", revoke="")
    assert olga.get(LIST).url.startswith("/admin/login/")


def test_a_stranger_who_holds_the_username_does_not_get_the_role(granting):
    stranger = User.objects.create(username="olga", name="Someone else")
    assert "This username is taken" in granting.send(username="olga", password=PASSWORD).text
    assert "No account has this username" in granting.send(username="olag").text
    assert not stranger.groups.exists()


def test_another_organisers_tournament_does_not_exist(drive):
    other, lines = Organiser("otto"), drive.tournament.audit_log.count()
    for url in every_address(drive):
        assert (other.client.get(url).status_code, other.client.post(url, {"reason": "x"}).status_code) == (404, 404)
        assert Client().post(url).url.startswith("/admin/login/")
    assert drive.id not in other.open(LIST).html + other.open("/admin/").html
    assert other.open(f"{LIST}add/?like={drive.id}").fields["name"] == ""
    assert drive.tournament.audit_log.count() == lines


def test_an_organiser_opens_nothing_else_in_the_admin(drive):
    for url in ("/admin/tables/tablerow/", "/admin/auth/group/", ORGANISERS, f"{LIST}{drive.id}/delete/"):
        assert drive.organiser.client.get(url).status_code == 403
    drive.organiser.user.groups.clear()
    assert drive.organiser.client.get(drive.url("run")).status_code == 403


def test_a_tournament_is_shared_only_with_another_organiser(drive):
    otto = Organiser("otto")
    User.objects.create(username="player", name="Player")
    assert "No organiser has this username" in drive.open("share").send(username="player").text
    drive.open("share").send(username="Otto")
    assert otto.client.get(drive.url("run")).status_code == 200
    drive.open("share").send({f"keep-{otto.user.pk}": None})
    assert otto.client.get(drive.url("run")).status_code == 404


def test_a_superuser_deletes_a_tournament_only_once_it_is_over(drive, granting):
    drive.play(1)
    url = f"{LIST}{drive.id}/delete/"
    assert granting.client.post(url, {"post": "yes"}).status_code == 403
    drive.open("cancel").send(reason="It was only a trial")
    granting.client.post(url, {"post": "yes"})
    assert not Tournament.objects.exists()
