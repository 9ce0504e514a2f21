import pytest

from games.tournaments.services import entries
from tests.support.tournaments import example_user


@pytest.mark.parametrize(
    ("address", "answers", "action"),
    [
        (("add-one",), {"name": "Late Lars"}, "late_entry"),
        (("withdraw", 1), {}, "withdrawn"),
        (("substitute", 1), {"name": "Sub Siv"}, "substituted"),
        (("bye", 1), {}, "bye"),
        (("penalty", 1), {"amount": "2"}, "penalty"),
        (("award", 1, 1), {"winner": "neither"}, "result_entered"),
        (("undo", 1), {}, "pairing_undone"),
        (("pause",), {}, "paused"),
        (("finish",), {}, "finished"),
        (("cancel",), {}, "cancelled"),
    ],
)
def test_an_adjustment_asks_first_needs_a_reason_and_is_logged_once(drive, address, answers, action):
    dialog = drive.open(*address)
    assert "This field is required" in dialog.send(answers).text
    assert drive.logged(action) == []
    dialog.send(answers, reason="The urn boiled over")
    assert "errorlist" not in dialog.send(answers, reason="The urn boiled over").html
    assert drive.logged(action) == [("Olga", "The urn boiled over")]
    assert "The urn boiled over" in drive.open("log").text


def test_a_form_that_is_sent_again_with_other_answers_counts_again(drive):
    before, dialog = drive.scores()[1], drive.open("penalty", 1)
    for amount in ("2", "2", "0.5"):
        dialog.send(amount=amount, reason="Revoke")
    assert drive.scores()[1] == before - 2.5


def test_a_double_click_draws_one_round(drive):
    drive.play(1)
    drive.click("start", 2)
    assert "Round 2 of 2" in drive.click("start", 2).text
    assert len(drive.logged("paired")) == 2


def test_a_step_out_of_turn_is_explained(drive):
    assert "Round 1 is not over" in drive.click("start", 2).text
    undo = drive.open("undo", 1)
    assert drive.url("undo", 1) not in drive.play(1).links
    assert "has begun" in undo.send(reason="Too late").text
    drive.open("pause").send(reason="Interval")
    assert "Resume it first" in drive.click("start", 2).text
    assert "Draw round 2" in drive.click("resume").text


def test_a_tournament_that_was_finished_by_mistake_is_reopened(drive):
    drive.play(1)
    assert drive.url("reopen") in drive.open("finish").send(reason="Out of time").links
    assert "Draw round 2" in drive.open("reopen").send(reason="There is time").text


def test_a_withdrawal_names_the_table_that_it_leaves_short(drive):
    seated = drive.tournament.rounds.get().matches.get(table_number=2).ns[0]
    assert "They are at table 2 now" in drive.open("withdraw", seated).text


def test_a_withdrawal_and_a_bye_can_be_taken_back(drive):
    assert drive.url("admit", 1) in drive.open("withdraw", 1).send(reason="Unwell").links
    assert drive.url("no-bye", 2) in drive.open("bye", 2).send(reason="Tea").links
    drive.open("admit", 1).send(reason="Better")
    page = drive.open("no-bye", 2).send(reason="Tea is made")
    assert "9 players" in page.text and "Sits out the next round" not in page.text


def test_an_entry_is_respelled_found_and_removed(olga):
    pages = olga.sets_up(3)
    pages.open("edit", 2).send(name0="Åse", category="Ladies")
    found = pages.open("entrants", query="?q=åS")
    assert "Åse Ladies" in found.text and "Player 1" not in found.text
    assert "Åse" not in pages.open("remove", 2).send().text


def test_the_log_names_those_who_played_at_the_time(olga):
    pages = olga.sets_up()
    pages.open("add-one").send(name="Ann", partner="Bo")
    pages.open("add-one").send(name="Ed", partner="Flo")
    pages.click("start", 1)
    pages.open("penalty", 1).send(amount="2", reason="Revoke")
    for position, name in ((1, "Cy"), (0, "Di"), (1, "Gus")):
        pages.open("substitute", 1).send(position=position, name=name, reason="Had to leave")
    pages.open("withdraw", 1).send(reason="Last pubsub")
    log = pages.open("log").text
    for told in ("Penalty: Ann & Bo.", ": Cy for Bo.", ": Di for Ann.", ": Gus for Cy.", "Withdrawn: Di & Gus."):
        assert told in log


def test_one_who_comes_back_is_not_entered_a_second_time(drive):
    drive.open("withdraw", 1).send(reason="Unwell")
    refused = drive.open("add-one").send(name="player  1", reason="Came back")
    assert "on the list already. If they withdrew, choose Let in" in refused.text
    assert drive.tournament.entries.count() == 9


def test_a_pair_typed_in_one_box_is_two_players(olga):
    pages = olga.sets_up()
    pages.open("add-one").send(name="Ada & Finn")
    assert [player.name for player in pages.tournament.entries.get().current_players] == ["Ada", "Finn"]
    assert "on the list already" in pages.open("add-one").send(name="Finn", partner="Ada").text


def test_no_bye_is_offered_once_the_last_round_is_drawn(drive):
    assert drive.url("bye", 1) in drive.open("entrants").links
    drive.play(1)
    drive.click("start", 2)
    assert drive.url("bye", 1) not in drive.open("entrants").links


def test_no_late_entry_is_offered_once_a_bracket_is_drawn(olga):
    pages = olga.sets_up(4, format="knockout")
    assert pages.url("add-one") not in pages.click("start", 1).links + pages.open("entrants").links


@pytest.mark.parametrize(("venue", "needed"), [("hall", 4), ("online", 3)])
def test_the_start_is_offered_only_once_those_who_came_alone_fill_a_table(olga, venue, needed):
    pages = olga.sets_up(format="swiss", venue=venue, open_registration=True, fill_with_bots=False)
    for _ in range(needed):
        assert pages.url("start", 1) not in pages.open().html
        entries.add_own_entry(tournament_id=pages.id, user=example_user())
    assert pages.url("start", 1) in pages.open().html
    pages.click("start", 1)
    assert pages.tournament.has_begun


def test_a_table_is_not_settled_from_a_page_of_an_earlier_draw(drive):
    stale = drive.open("award", 1, 1)
    drive.open("undo", 1).send(reason="Someone came late")
    drive.click("start", 1)
    fresh = stale.send(winner="NS", reason="Did not come")
    assert "drawn again" in fresh.text and drive.results() == {}
    fresh.send(winner="NS", reason="Did not come")
    assert drive.results() == {1: []}


def test_undoing_a_draw_warns_that_the_partners_it_found_stay_together(olga):
    pages = olga.sets_up(1, open_registration=True)
    for _ in range(2):
        entries.add_own_entry(tournament_id=pages.id, user=example_user())
    pages.click("start", 1)
    dialog = pages.open("undo", 1)
    assert "keep the partner" in dialog.text
    dialog.send(reason="Someone came late")
    assert pages.tournament.entries.count() == 2
