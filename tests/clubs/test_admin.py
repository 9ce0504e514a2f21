"""A club's pages in the admin, sent as a browser would send them."""

import csv
import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from games.clubs.admin.model_admin import _PAGES
from games.clubs.models import Club
from games.tournaments.models import Tournament
from tests.support.clubs import FOUR, ExampleClub
from tests.support.organiser_admin import Organiser

pytestmark = pytest.mark.django_db


def ids(club, *names):
    return [club.member(name).pk for name in names]


def entered(evening):
    return [entry.name for entry in evening.tournament.entries.all()]


def names(club):
    return [member.name for member in club.club.members.all()]


def test_a_double_click_makes_one_club():
    form = Organiser().open("/admin/clubs/club/add/")
    for _ in range(2):
        assert "0 members in the club" in form.send(name="Ours", time_zone="Europe/Oslo").text
    assert [(club.name, club.seasons.count()) for club in Club.objects.all()] == [("Ours", 1)]


def test_members_are_imported_like_entrants(club):
    listed = "2026\n\nMedlemsnr.;FORNAVN;ETTERNAVN;Kategori\n101;Åse;Øien;Damer\n;Per;Berg;\n7;Ikke;Med;\n;Ada;;\n"
    preview = club.open("import").send(file=SimpleUploadedFile("a.csv", listed.encode("cp1252")))
    assert "3 members found" in preview.text
    assert names(club) == list(FOUR)
    for _ in range(2):
        assert "6 members in the club" in preview.send({"line-6": None}).text
    assert names(club)[4:] == ["Åse Øien", "Per Berg"]
    assert [(m.number, m.category) for m in club.club.members.all()[4:]] == [(101, "Damer"), (102, "")]
    assert "were not used" not in preview.text
    assert "Number 1 belongs to Ada" in club.open("import").send(names="Name;Member no\nGro;1").text
    assert "Gro is on lines 1 and 3" in club.open("import").send(names="Gro\nHugo\nGro").text
    club.open("import").send(names="Eva & Finn\nada").send()
    assert names(club)[6:] == ["Eva", "Finn"]
    assert "a member already" in club.open("import").send(names="Eva").text


def test_a_new_evening_starts_like_the_last(club):
    club.played(hands_per_round=3, name="Friday drive")
    form = club.open("new-evening")
    assert (form.fields["name"], form.fields["hands_per_round"], form.fields["held_on"]) == ("Friday drive", "3", "")
    for _ in range(2):
        who_came = form.send()
    assert club.club.evenings.count() == 2
    assert "Friday drive is set up already" in club.open("new-evening").text
    assert "Ada is ticked already" in who_came.send(came=ids(club, "Ada"), guests="Ada").text
    assert "Draw round 1" in who_came.send(came=ids(club, *FOUR[:3]), guests="Eva\n\n eva \nDAG").text
    new = club.club.evenings.first().tournament
    assert [entry.name for entry in new.entries.all()] == [*FOUR, "Eva"]


def test_another_like_a_clubs_evening_is_the_clubs_too(club):
    run = club.organiser.open(f"/admin/tournaments/tournament/add/?like={club.played().id}").send()
    assert "Tick who came" in run.text
    assert club.club.evenings.count() == 2


def test_two_organisers_tick_at_once_and_a_wrong_tick_is_taken_back(club):
    evening = club.evening([])
    one, other = (club.open("attendance", evening.evening.pk) for _ in range(2))
    one.send(came=ids(club, "Ada", "Bjørn"))
    other.send(came=ids(club, "Bjørn", "Cleo"))
    assert entered(evening) == ["Ada", "Bjørn", "Cleo"]
    one.send(was=ids(club, "Ada", "Bjørn", "Cleo"), came=ids(club, "Ada", "Cleo", "Dag"), guests="Eva")
    assert entered(evening) == ["Ada", "Cleo", "Dag", "Eva"]
    evening.change(round_count=3), evening.start(1)
    one.send(was=ids(club, "Ada", "Cleo", "Dag"), came=ids(club, "Bjørn"))
    assert entered(evening) == ["Ada", "Cleo", "Dag", "Eva", "Bjørn"]
    assert [line.reason for line in evening.logged("late_entry")] == ["Came late"]


def test_pairs_are_proposed_as_last_time_and_can_be_changed(club):
    pairs = {"format": "swiss", "individuals": False}
    club.played([["Ada", "Dag"], ["Bjørn", "Cleo"]], **pairs)
    evening = club.evening([], **pairs)
    page, everyone = club.open("attendance", evening.evening.pk), ids(club, *FOUR)
    assert "without a partner" in page.send(came=everyone[:3]).text
    proposal = page.send(came=everyone, guests="Eva\nFinn")
    seats = re.findall(r'value="([^"]*)" selected', proposal.html)
    assert seats == [*ids(club, "Ada", "Dag", "Bjørn", "Cleo"), "guest:Eva", "guest:Finn"]
    assert "Ada is in two places" in proposal.send(came=everyone, seat=[seats[0], *seats[:5]]).text
    for _ in range(2):
        proposal.send(came=everyone, seat=[*seats[:3], seats[4], seats[3], seats[5]])
    assert entered(evening) == ["Ada & Dag", "Bjørn & Eva", "Cleo & Finn"]
    again = page.send(was=everyone, came=ids(club, "Ada", "Cleo", "Dag"), guests="Gro")
    seats = re.findall(r'value="([^"]*)" selected', again.html)
    assert seats == [*ids(club, "Ada", "Dag", "Cleo"), "guest:Finn", "guest:Eva", "guest:Gro"]
    again.send(was=everyone, came=ids(club, "Ada", "Cleo", "Dag"), seat=[*seats[:3], *seats[:2:-1]])
    assert entered(evening) == ["Ada & Dag", "Cleo & Gro", "Eva & Finn"]


def test_an_evening_made_by_mistake_is_deleted_and_one_that_was_played_is_not(club):
    played, mistake = club.played(), club.evening()
    assert "Play has begun" in club.open("delete-evening", played.evening.pk).send().text
    club.open("delete-evening", mistake.evening.pk).send()
    assert [each.pk for each in Tournament.objects.all()] == [played.id]


def test_a_new_season_asks_about_the_last_and_mixed_kinds_are_pointed_out(club):
    club.played(held_on=timezone.localdate())
    club.played([["Ada", "Dag"], ["Bjørn", "Cleo"]], format="swiss", individuals=False, held_on=timezone.localdate())
    assert "different kinds of evening" in club.open().text
    form = club.open("new-season")
    assert "This field is required" in form.send(name="Spring").text
    form.send(name="Spring", follows=club.season_id)
    assert club.club.seasons.get(pk=club.season_id).ends_on == timezone.localdate()


def test_a_likely_misspelling_is_offered_for_merging():
    club = ExampleClub(["Kari Hansen", "Karl Hansen", "Cleo", "Dag"])
    club.played(["Karl Hanssen", "Kari Hansen", "Cleo", "Dag"])
    page = club.open()
    assert "Is “Karl Hanssen” the same person as “Karl Hansen”?" in page.text
    merge = club.organiser.open(next(link for link in page.links if "/merge/" in link))
    assert "The two are now one: Karl Hansen." in merge.send().text
    assert "has been removed or merged" in merge.send().text
    assert club.table()["Karl Hansen"] == (1, 61.54, 1)


def test_the_clubs_data_is_downloaded_whole_and_its_members_can_be_imported_again(club):
    club.change("Dag", category="Juniors", number=40)
    club.played(hands_per_round=2)
    archive = zipfile.ZipFile(io.BytesIO(club.organiser.client.get(club.url("download")).content))
    sheets = {
        name: list(csv.reader(archive.read(name).decode("utf-8-sig").splitlines())) for name in archive.namelist()
    }
    assert {name: len(rows) - 1 for name, rows in sheets.items()} == {
        **{
            "members.csv": 4,
            "guests-and-former-members.csv": 0,
            "seasons.csv": 1,
            "evenings.csv": 1,
            "results.csv": 4,
            "hands.csv": 2,
        },
        "league-table-1-first-season.csv": 4,
    }
    assert sheets["hands.csv"][2] == ["2026-01-02", "Friday", "1", "1", "Ada & Bjørn", "Cleo & Dag", "2", "", *"8520"]
    other = ExampleClub([], organiser=club.organiser)
    other.open("import").send(file=SimpleUploadedFile("members.csv", archive.read("members.csv"))).send()
    assert (names(other), other.member("Dag").category, other.member("Dag").number) == (list(FOUR), "Juniors", 40)


def test_every_page_opens_for_its_organiser_alone(club):
    evening, stranger = club.played(), Organiser("odd", "Odd")
    things = {"season_id": club.season_id, "member_id": club.member("Ada").pk, "evening_id": evening.evening.pk}
    for name, (route, _) in _PAGES.items():
        url = club.url(name, *((things | {"kind": "csv"})[each] for each in re.findall(r":(\w+)>", route)))
        assert club.organiser.client.get(url, follow=True).status_code == 200, name
        assert {stranger.client.get(url).status_code, stranger.client.post(url).status_code} == {404}, name
    assert "Example club" not in stranger.open("/admin/clubs/club/").text + stranger.open("/admin/").text


def test_the_settings_the_rules_and_deleting(club):
    evening = club.played()
    club.open("settings").send(shows_names="on", name="Renamed")
    assert (club.club.name, club.club.shows_names) == ("Renamed", True)
    assert "Only your best evening counts." in club.open("rules", club.season_id).send(best_of="1").text
    assert "season of that name" in club.open("new-season").send(name="First season", follows="-").text
    assert "Evenings outside every season" in club.open("rules", club.season_id).send(starts_on="2026-06-01").text
    assert "has no season" in club.open("delete-season", club.season_id).send().text
    assert "not the club's name" in club.open("delete").send(name="Another").text
    club.open("delete").send(name="renamed")
    assert (Club.objects.count(), evening.tournament.entries.count()) == (0, 4)
