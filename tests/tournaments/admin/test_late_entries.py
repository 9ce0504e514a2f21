"""What the organiser is told about a late entry comes true."""

import pytest

from games.tournaments.admin.late_entries import about_entries, about_newcomers
from games.tournaments.services import adjustments, entries, rounds
from tests.support.tournaments import Evening, example_user, refused

pytestmark = pytest.mark.django_db
slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("format", "pairs", "venue"),
    [
        ("swiss", 4, "hall"),
        ("round_robin", 4, "hall"),
        ("howell", 5, "hall"),
        pytest.param("drive", 4, "hall", marks=slow),
        pytest.param("mitchell", 5, "hall", marks=slow),
        pytest.param("swiss", 2, "online", marks=slow),
        pytest.param("round_robin", 3, "online", marks=slow),
    ],
)
@pytest.mark.parametrize("undoes", [False, pytest.param(True, marks=slow)])
def test_a_late_pair_plays_in_the_round_that_was_named(format, pairs, venue, undoes):
    evening = Evening(format, pairs, venue=venue, round_count=3)
    evening.play(1)
    evening.do(rounds.pair_round, number=2)
    before = about_newcomers(evening.progress)
    (late,) = evening.enter(1)
    assert about_entries(evening.progress, [late]) == before
    assert before[0] == "They play from round 3." and "To have them in round 2" in before[1]
    if undoes:
        evening.do(rounds.undo_pairing, number=2)
    else:
        evening.play(2)
    assert evening.match_of(late.number, evening.start(2 if undoes else 3).number)


def test_nobody_is_let_in_after_the_last_draw_and_each_way_out_works(drive):
    assert "They play from round 2." in drive.open("add-one").text
    drive.play(1)
    drive.click("start", 2)
    dialog = drive.open("add-one")
    page = dialog.send(name="Late Lars", reason="Came late")
    for text in (dialog.text, page.text):
        assert "No round that is left" in text and "undo its draw" in text and "raise the number of rounds" in text
    assert drive.tournament.entries.count() == 9
    drive.open("undo", 2).send(reason="Lars came")
    assert "They play from round 2." in drive.open("add-one").send(name="Late Lars", reason="Came late").text


def test_a_refusal_names_no_way_out_that_is_closed():
    evening = Evening("howell", 6)
    evening.play(1)
    evening.do(rounds.pair_round, number=2)
    (full,) = about_newcomers(evening.progress)
    assert full.endswith("an empty position in it. They can still take another pair's place, as substitutes.")
    evening = Evening("mitchell", 3)
    evening.play(1, 2)
    with refused(r"has a seat for them\.$"):
        evening.enter(1)


@pytest.mark.parametrize(("played", "too_late"), [(2, False), (3, True)])
def test_a_pair_that_misses_more_than_half_is_told_that_it_wins_no_prize(played, too_late):
    evening = Evening("drive", 2, round_count=4)
    evening.play(*range(1, played + 1))
    assert ("can't win a prize" in about_newcomers(evening.progress)[-1]) == too_late


def test_a_pair_may_come_back_to_its_results_after_the_last_draw():
    evening = Evening("drive", 3, round_count=2)
    evening.play(1)
    evening.do(adjustments.withdraw, entry_number=1)
    evening.play(2)
    assert "No round is left" in about_entries(evening.progress, [evening.progress.entries[1]])[0]
    evening.do(entries.admit, entry_number=1)
    assert evening.progress.is_active(1)


def test_a_player_alone_in_a_hall_is_not_promised_a_seat():
    evening = Evening("swiss", 2, round_count=3, open_registration=True, late_registration=True)
    evening.play(1)
    alone = entries.add_own_entry(tournament_id=evening.id, user=example_user())
    evening.play(2)
    alone.refresh_from_db()
    assert alone.status == "waiting"
    assert about_entries(evening.progress, [alone])[0].startswith("A player who has no partner plays only if")
