import pytest

from games.tables import store
from games.tournaments.models import Tournament
from games.tournaments.services import setup
from tests.support.rules import random_deal
from tests.support.tournaments import play_out


def score(pages, number, table, tricks, **more):
    typed = {f"t{table}-{hand}-ns": str(tricks) for hand in (1, 2)} | {f"t{table}-{hand}-ew": "" for hand in (1, 2)}
    return pages.open("table", number, table).send(typed, **more)


@pytest.fixture
def pages(olga):
    """Pair 1 leads with 22 after round 1. In round 2, only its table is still open."""
    pages = olga.sets_up(4, round_count=3, prize_places=1)
    pages.click("start", 1)
    score(pages, 1, 1, 11)
    score(pages, 1, 2, 7)
    pages.click("start", 2)
    score(pages, 2, 1, 9)
    return pages


@pytest.mark.parametrize(
    ("choice", "scores"), [({}, {1: 22, 3: 14, 4: 12, 2: 4}), ({"open_round": "count"}, {1: 22, 3: 32, 4: 12, 2: 12})]
)
def test_finishing_early_gives_what_the_dialog_showed(pages, choice, scores):
    dialog = pages.open("finish")
    assert "Round 2 of 3 is still open at 1 of 2 tables." in dialog.text
    assert "Leave the whole round out (recommended) Overall: Player 1, with 22." in dialog.text
    assert "Count the scores that are in Overall: Player 3, with 32." in dialog.text
    assert pages.tournament.status == "running" and pages.logged("finished") == []
    done = dialog.send(choice, reason="Out of time")
    assert pages.scores() == scores
    assert ("left out at the finish" in done.text) == (not choice)
    assert "No score" in done.text and "Not played" not in done.text


def test_a_dialog_from_before_the_last_score_finishes_nothing(pages):
    dialog = pages.open("finish")
    score(pages, 2, 2, 7)
    again = dialog.send(reason="Out of time")
    assert "the figures have changed" in again.text and "2 of 3 rounds played" in again.text
    assert pages.tournament.status == "running"
    assert "Hand out the prizes" in again.send().text


def test_a_dialog_from_before_a_correction_finishes_nothing(pages):
    dialog = pages.open("finish")
    score(pages, 1, 1, 2, reason="Sides swapped")
    again = dialog.send(reason="Out of time")
    assert "the figures have changed" in again.text and "(recommended) Overall: Player 2, with 22." in again.text
    assert pages.tournament.status == "running"


def test_a_finished_tournament_is_not_said_to_be_cancelled(pages):
    cancel = pages.open("cancel")
    pages.open("finish").send(reason="Out of time")
    assert "The tournament is finished." in cancel.send(reason="Too few").text


def test_a_knockout_without_a_final_has_no_winner(olga):
    pages = olga.sets_up(4, format="knockout")
    pages.play(1)
    text = pages.open("finish").text
    assert "has no winner. First on the prize list, with 1 round won: Player 1, Player 2 (shared)." in text
    pages.play(2)
    assert "Overall: Player 1," in pages.open("finish").text


def test_a_knockouts_scores_are_never_left_out(olga):
    pages = olga.sets_up(4, format="knockout")
    pages.click("start", 1)
    score(pages, 1, 1, 9)
    text = pages.open("finish").text
    assert "Leave the whole round out" not in text and "with 1 round won: Player 1." in text


def test_a_knockout_with_one_pair_left_is_ready_to_finish(olga):
    pages = olga.sets_up(4, format="knockout")
    pages.play(1)
    pages.click("start", 2)
    pages.open("withdraw", 1).send(reason="Unwell")
    assert "There is nothing left to play" in pages.open().text
    assert "Overall: Player 2," in pages.open("finish").text


def test_a_table_that_ends_meanwhile_does_not_stop_leaving_the_round_out(olga):
    pages = olga.sets_up(6, round_count=3)
    pages.play(1)
    pages.click("start", 2)
    score(pages, 2, 1, 9)
    dialog = pages.open("finish")
    score(pages, 2, 2, 9)
    assert "Hand out the prizes" in dialog.send(reason="Out of time").text


def test_a_mitchell_that_ends_before_its_switch_says_why_it_has_two_winners(olga):
    pages = olga.sets_up(6, format="mitchell", arrow_switch=True)
    pages.play(1)
    assert "No arrow-switched board counts, so each direction has its own winner." in pages.open("finish").text


def test_reopening_under_newer_rules_shows_the_prizes_that_move(olga):
    pages = olga.sets_up(6, format="mitchell")
    pages.play(1)
    pages.open("finish").send(reason="Out of time")
    Tournament.objects.update(scoring_version=1)
    asked = pages.open("reopen").send(reason="There is time")
    assert "today's rules apply" in asked.text and "Nothing is saved yet" in asked.text and pages.tournament.is_over
    asked.send()
    assert not pages.tournament.is_over


def test_looking_at_the_dialog_stops_no_game(olga):
    pages = olga.sets_up(4, venue="online", format="howell")
    assert "Starting opens 2 tables, and tells the players." in pages.open().text
    pages.click("start", 1)
    table = play_out(pages.tournament.rounds.get().matches.first().table_id, hands=1)
    text = pages.open("finish").text
    assert "Count the scores that are in (recommended)" in text and "can't be reopened" in text
    assert store.load(table.id).state == table.state
    assert "Play then goes on at 2 tables." in pages.open("pause").send(reason="Interval").text


@pytest.mark.slow
@pytest.mark.parametrize("imported", [False, True])
def test_reopening_is_offered_only_where_it_works(olga, imported):
    pages = olga.sets_up(4, format="howell")
    if imported:
        setup.import_boards(tournament_id=pages.id, by=olga.user, deals=[random_deal(1)])
    pages.play(1)
    dialog = pages.open("finish")
    assert ("can't be reopened" in dialog.text) == imported
    assert (pages.url("reopen") in dialog.send(reason="Out of time").links) != imported
    if imported:
        assert "shown to all" in pages.open("reopen").text
    else:
        assert "Draw round 2" in pages.open("reopen").send(reason="There is time").text


@pytest.mark.slow
@pytest.mark.parametrize(("format", "is_advised"), [("drive", True), ("knockout", False), ("round_robin", False)])
def test_another_round_is_advised_only_where_settings_can_add_one(olga, format, is_advised):
    pages = olga.sets_up(2, format=format, round_count=1)
    assert ("raise Rounds in Settings" in pages.play(1).text) == is_advised
    setup.change_settings(tournament_id=pages.id, by=olga.user, settings={"round_count": 2})
    assert ("Draw round 2" in pages.open().text) == is_advised
