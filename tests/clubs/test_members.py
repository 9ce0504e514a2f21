"""Adding, merging and erasing members."""

import re

import pytest

from accounts.models import User
from accounts.services import delete_account
from games.clubs.services import clubs, erasure, evenings, members
from games.clubs.services.members import NewMember
from games.tournaments.models import Player
from games.tournaments.selectors.access import may_organise
from games.tournaments.services import adjustments, entries
from tests.support.organiser_admin import Organiser
from tests.support.tournaments import example_user, refused

pytestmark = pytest.mark.django_db
MISSPELT = ["Adda", "Bjørn", "Cleo", "Dag"]


def test_a_name_in_another_case_or_spacing_is_the_same_member(club):
    club.played(["  ADA ", "bjørn", "Cleo", "A\N{COMBINING RING ABOVE}se"])
    club.do(
        members.add_members, rows=[NewMember("Åse", "Juniors"), NewMember("ada"), NewMember("Eva"), NewMember("EVA")]
    )
    assert [(m.number, m.is_guest) for m in club.club.members.all()] == [(n, False) for n in range(1, 7)]
    assert club.club.members.get(number=5).category == "Juniors"
    assert all(rank for rank, *_ in club.table().values())


def test_a_bad_row_adds_nobody(club):
    for row, saying in [
        (NewMember("Finn", username="nobody", line=3), "Line 3: No account has the username"),
        (NewMember(" "), "A name is missing"),
        (NewMember("Deleted Player"), "kept for those who have been erased"),
    ]:
        with refused(saying):
            club.do(members.add_members, rows=[NewMember("Eva"), row])
    assert club.club.members.count() == 4


def test_a_merge_lasts_through_a_correction_and_can_be_undone(club):
    club.played()
    second = club.played(MISSPELT)
    assert (club.table()["Ada"], club.table()["Adda"]) == ((4, 61.54, 1), (None, 61.54, 1))
    club.merge("Ada", "Adda")
    assert second.number_of("Ada") == 1
    second.score(1, {1: second.sheet(13)}, "Misread")
    club.played(MISSPELT)
    assert club.table()["Ada"] == (1, 223.08, 3)
    club.change("Ada", other_spellings=[])
    assert (club.table()["Ada"][2], club.table()["Adda"][2]) == (2, 1)


def test_two_who_played_in_one_evening_are_not_merged(club):
    club.evening()
    with refused("so they are two people"):
        club.merge("Ada", "Dag")
    with refused("two different"):
        club.merge("Ada", "Ada")


def test_a_renamed_member_keeps_their_results(club):
    evening = club.played()
    club.change("Ada", name="Ada Berg")
    evening.score(1, {1: evening.sheet(13)}, "Misread")
    club.do(members.add_members, rows=[NewMember("Ada")])
    assert (club.table()["Ada Berg"], evening.number_of("Ada Berg")) == ((1, 100, 1), 1)
    assert not club.member("Ada").results.exists()
    with refused("“Dag” is on the list already"):
        club.change("Cleo", name="Dag")


def test_a_spelling_corrected_in_the_evening_leaves_no_guest_behind(club):
    evening = club.played(MISSPELT)
    evening.do(entries.edit_entry, entry_number=1, names=["Ada"], category="", seed=None)
    assert set(club.table()) == {m.name for m in club.club.members.all()} == {"Ada", "Bjørn", "Cleo", "Dag"}


def test_an_erased_member_is_named_nowhere_and_nobody_moves(club):
    first, _ = club.played(), club.played(MISSPELT)
    club.merge("Ada", "Adda")
    first.do(adjustments.penalise, entry_number=2, amount=1, reason="Ada saw it")
    first.do(adjustments.penalise, entry_number=3, amount=1, reason="So did adda")
    coming, before = club.evening(), club.table()
    erasure.erase_member(member_id=club.member("Ada").pk, by=club.user)
    assert club.table() == {"Deleted player" if name == "Ada" else name: row for name, row in before.items()}
    first.score(1, {1: first.sheet(9)}, "Misread")
    coming.play_to_the_end()
    assert club.table()["Deleted player"][2] == 2
    stored = [*Player.objects.values(), *club.club.members.values(), *first.tournament.audit_log.values()]
    assert not [row for row in stored if re.search(r"\badd?a\b", str(row), re.IGNORECASE)]
    assert not club.do(members.add_members, rows=[NewMember("Ada")])[0].results.exists()


def test_results_online_stay_with_their_member_and_a_merge_keeps_the_account_that_will_come_again(club):
    old, new = example_user("Ada One"), example_user("Ada Two")
    User.objects.filter(pk__in=[old.pk, new.pk]).update(username=None)
    for user in old, new:
        evening = club.evening([], venue="online", open_registration=True)
        entries.add_own_entry(tournament_id=evening.id, user=user)
        evening.play(1)
        evening.play_to_the_end()
    assert club.merge("Ada One", "Ada Two").user == new
    club.change("Ada One", username="")
    evening.change(name="Renamed")
    assert {name: row[2] for name, row in club.table().items()} == {"Ada One": 2}
    club.change("Ada One", other_spellings=[])
    assert {name: row[2] for name, row in club.table().items()} == {"Ada One": 1, "Ada Two": 1}


def test_a_member_is_not_erased_in_the_middle_of_an_evening_online(club):
    club.change("Ada", username=example_user().username)
    club.evening(["Ada"], venue="online")
    with refused("They are entered in “Friday”"):
        erasure.erase_member(member_id=club.member("Ada").pk, by=club.user)


def test_deleting_an_account_erases_a_guest_and_only_unties_a_member(club):
    ada, stranger = example_user(), example_user("Stranger")
    club.change("Ada", username=ada.username)
    evening = club.evening(["Ada"], venue="online", open_registration=True)
    entries.add_own_entry(tournament_id=evening.id, user=stranger)
    evening.play(1)
    evening.play_to_the_end()
    delete_account(user=ada), delete_account(user=stranger)
    assert set(club.table()) == {"Ada", "Deleted player"}
    assert not club.club.members.exclude(user=None).exists()


def test_ticking_twice_enters_once_and_keeps_a_seat(club):
    club.change("Cleo", kept_table=1), club.change("Dag", kept_table=1, category="Seniors")
    evening = club.evening(["Ada", "Cleo", "Guest"])
    again = [["ADA"], [club.member("Dag")], ["guest"]]
    (warning,) = evenings.set_attendance(evening_id=evening.evening.pk, by=club.user, came=again)
    assert warning.startswith("No seat is kept for Dag.")
    entered = [(each.name, each.category, each.kept_table) for each in evening.tournament.entries.all()]
    assert entered == [("Ada", "", None), ("Cleo", "", 1), ("Guest", "", None), ("Dag", "Seniors", None)]


def test_nobody_is_in_two_pairs_or_in_none(club):
    for came, saying in [
        ([["Ada", "Dag"], ["Cleo", "ada"]], "Ada is in two places"),
        ([["Ada", "Ada"]], "Ada is in two places"),
        ([["Ada", "Dag"], ["Cleo"]], "Cleo has no partner"),
    ]:
        with refused(saying):
            club.evening(came, individuals=False)


def test_a_clubs_organisers_run_all_its_evenings(club):
    earlier, other = club.played(), Organiser("odd", "Odd").user
    club.do(clubs.set_organiser, user=other, organises=True)
    later = club.played()
    assert [may_organise(other, each.tournament) for each in (earlier, later)] == [True, True]
    club.do(clubs.set_organiser, user=other, organises=False)
    assert [may_organise(other, each.tournament) for each in (earlier, later)] == [False, False]
    with refused("A club needs an organiser"):
        club.do(clubs.set_organiser, user=club.user, organises=False)
