import re

import pytest
from django.db import OperationalError, connection

from games.rules.deals import Deal, deal_out, shuffle
from games.rules.seats import Seat, Team
from games.tournaments.services import adjustments, scoring, setup
from games.tournaments.services.common import locked

ONE = {"t1-1-ns": "7", "t1-1-ew": "6", "t1-2-ew": "9"}
TWO = {"t2-1-ns": "13", "t2-2-ns": "0"}


@pytest.mark.parametrize(
    ("ns", "ew", "error"),
    [
        ("7", "7", "Hand 2: 7 and 7 make 14 tricks, and there are 13."),
        ("15", "", "Hand 2: 15 and 0 make 15 tricks"),
        ("", "", "Hand 2: The tricks are missing."),
        ("-1", "14", "Hand 2: “-1” is not a whole number."),
        ("²", "9" * 5000, "Hand 2: “²” is not a whole number."),
    ],
    ids=["14", "15", "missing", "negative", "odd"],
)
def test_a_table_that_does_not_add_up_is_kept_as_typed_and_the_rest_are_saved(drive, ns, ew, error):
    page = drive.open("scores", 1).send(ONE | {"t2-1-ns": "8", "t2-2-ns": ns, "t2-2-ew": ew})
    assert error in page.text and "Not saved: table 2" in page.text
    assert [page.fields[name] for name in ("t2-1-ns", "t2-2-ns", "t2-2-ew")] == ["8", ns, ew]
    assert drive.results() == {1: [(7, 6), (4, 9)]}
    page.send({"t2-2-ns": "7", "t2-2-ew": "6"})
    assert drive.results() == {1: [(7, 6), (4, 9)], 2: [(8, 5), (7, 6)]}


def test_a_double_click_stores_one_result(drive):
    sheet = drive.open("scores", 1)
    sheet.send(ONE)
    assert sheet.send(ONE).url == drive.url("run")
    assert len(drive.logged("result_entered")) == 1


def test_two_people_enter_scores_at_once(drive):
    drive.open("scores", 1).send(ONE)
    mine, theirs = drive.open("scores", 1), drive.open("scores", 1)
    theirs.send(TWO | {"t1-1-ns": "8", "t1-1-ew": "5"}, reason="Misread")
    assert "while you were typing: tricks 13–0, 0–13." in mine.send(TWO | {"t2-1-ns": "12"}).text
    assert mine.send().url == drive.url("run")
    assert drive.results() == {1: [(8, 5), (4, 9)], 2: [(13, 0), (0, 13)]}


@pytest.fixture
def held(drive):
    """A sheet with both tables, saved after a colleague had entered table 1."""
    mine = drive.open("scores", 1)
    drive.open("scores", 1).send(ONE)
    return mine.send(TWO | {"t1-1-ns": "2", "t1-2-ns": "3"}, reason="Meant for something else")


def test_a_table_that_a_colleague_has_just_entered_is_held_back_alone(drive, held):
    for page in (held, held.send()):
        assert "while you were typing: tricks 7–6, 4–9." in page.text and "Nothing is saved" not in page.text
        assert page.fields["t1-1-ns"] == "2"
    assert drive.results() == {1: [(7, 6), (4, 9)], 2: [(13, 0), (0, 13)]}
    assert held.send({"t1-1-ns": "", "t1-2-ns": ""}).url == drive.url("run")
    assert drive.results()[1] == [(7, 6), (4, 9)]


def test_a_table_that_was_held_back_is_replaced_with_a_reason(drive, held):
    held.send(reason="Mine is from the paper")
    assert drive.results()[1] == [(2, 11), (3, 10)]


@pytest.mark.parametrize("page", [("scores", 1), ("table", 1, 1)])
def test_a_walkover_given_while_a_save_waits_for_the_lock_is_kept(drive, monkeypatch, page):
    def after_a_colleague(tournament_id):
        by = drive.organiser.user
        scoring.award(tournament_id=tournament_id, by=by, round_number=1, table_number=1, winner=Team.NS, reason="Late")
        return locked(tournament_id)

    monkeypatch.setattr("games.tournaments.admin.scores.locked", after_a_colleague)
    assert "while you were typing: E-W forfeit." in drive.open(*page).send(ONE, reason="From the paper").text
    assert drive.results() == {1: []}


def test_a_correction_of_a_score_that_was_just_taken_out_is_held_back(drive):
    drive.play(1)
    mine = drive.open("scores", 1)
    drive.open("take-out", 1, 1).send(reason="Wrong table").send()
    page = mine.send({"t1-1-ns": "8", "t1-1-ew": "5"}, reason="Misread")
    assert "was taken out while you were typing" in page.text and 1 not in drive.results()
    page.send()
    assert drive.results()[1] == [(8, 5), (9, 4)]


def test_a_sheet_from_before_a_new_draw_saves_nothing(drive):
    old = drive.open("scores", 1)
    drive.open("undo", 1).send(reason="Someone came late")
    drive.click("start", 1)
    page = old.send(ONE)
    assert "drawn again" in page.text and page.fields["t1-1-ns"] == "7" and drive.results() == {}


def test_what_was_typed_outlives_a_database_that_is_away(drive):
    def away(execute, sql, *rest):
        if sql.startswith('INSERT INTO "tournaments_result"'):
            raise OperationalError
        return execute(sql, *rest)

    with connection.execute_wrapper(away):
        page = drive.open("scores", 1).send(ONE)
    assert "The database is not answering" in page.text
    page.send()
    assert drive.results() == {1: [(7, 6), (4, 9)]}


def test_a_correction_needs_a_reason_and_keeps_the_old_result(drive):
    drive.play(1)
    refused = drive.open("table", 1, 2).send({"t2-1-ns": "4", "t2-1-ew": "9"})
    assert "Give a reason" in refused.text and drive.results()[2] == [(9, 4), (9, 4)]
    refused.send(reason="Sides swapped").send()
    assert drive.results()[2] == [(4, 9), (9, 4)]
    assert drive.logged("result_corrected") == [("Olga", "Sides swapped")]
    assert "Olga 9–4 ; 9–4 18–8" in drive.open("table", 1, 2).text


def test_totals_for_a_table_are_checked_and_the_choice_is_remembered(drive):
    page = drive.open("scores", 1, query="?by=total").send(
        {"t1-total-ns": "15", "t2-total-ns": "15", "t2-total-ew": "12"}
    )
    assert "15 and 12 make 27 tricks, and there are 26" in page.text
    page.send({"t2-total-ew": "11"})
    drive.click("start", 2)
    assert drive.results() == {1: [(15, 11)], 2: [(15, 11)]}
    assert "t1-total-ns" in drive.open("scores", 2).fields


def test_norwegian_takes_the_contract_and_the_bidder(olga):
    pages = olga.sets_up(2, variant="norwegian")
    pages.click("start", 1)
    page = pages.open("scores", 1).send({"t1-1-bid": "ø", "t1-1-ns": "8", "t1-2-ns": "4"})
    assert "Hand 2: The bid is P for pass" in page.text
    assert re.findall(r'name="(t1[-\w]+)"[^>]*aria-invalid', page.html) == ["t1-2-bid"]
    page.send({"t1-2-bid": "p"})
    hands = pages.tournament.rounds.get().matches.get().result.outcome.hands
    assert [(h.contract, h.bidder, h.points.ns) for h in hands] == [("grand", "E", 4), ("pass", None, 2)]


def test_a_level_knockout_match_asks_for_an_extra_hand(olga):
    pages = olga.sets_up(2, format="knockout")
    pages.click("start", 1)
    page = pages.open("scores", 1).send({"t1-1-ns": "7", "t1-2-ns": "6"})
    assert "Play an extra hand" in page.text
    page.send({"t1-3-ns": "5"})
    assert pages.results() == {1: [(7, 6), (6, 7), (5, 8)]}


def test_half_time_and_final_totals(olga):
    pages = olga.sets_up(4, individuals=True, self_scored=True, round_count=2)
    assert "Enter the totals" in pages.click("start", 1).text
    opened_earlier = pages.open("totals")
    at_half_time = pages.open("totals").send({f"e{n}-half": "13" for n in (1, 2, 3, 4)})
    assert "4 have a half-time total and 0 a final one" in at_half_time.text
    page = opened_earlier.send({"e1-final": "30", "e2-final": "26", "e3-final": "26", "e4-final": "2"})
    assert "can't be less" in page.text and page.fields["e1-final"] == "30"
    assert "add up to 1 too many" in page.send({"e4-final": "23"}).text
    assert "Give a reason" in pages.open("totals").send({"e4-final": "22"}).text
    assert "too many" not in pages.open("totals").send({"e4-final": "22"}, reason="Added up wrong").text
    assert pages.scores() == {1: 30, 2: 26, 3: 26, 4: 22}
    assert "Half-time total" in pages.open("print", "score-cards").text


@pytest.mark.parametrize("typed", ["19.5", "19,5", "19½", "19 ½", "19 1/2"])
def test_a_card_states_the_credit_for_sitting_out_and_its_half_can_be_entered(olga, typed):
    pages = olga.sets_up(5, individuals=True, self_scored=True, round_count=4, hands_per_round=1)
    assert "Each hand sat out earns 6.5." in pages.open("print", "score-cards").text
    pages.open("totals").send({"e5-half": typed, "e1-half": "14"})
    assert (pages.scores()[5], pages.scores()[1]) == (19.5, 14)
    sheet = pages.open("totals")
    assert (sheet.fields["e5-half"], sheet.fields["e1-half"]) == ("19.5", "14")
    assert sheet.send({"e5-final": "33"}).url == pages.url("run")


@pytest.mark.parametrize(
    ("typed", "error"), [("53", "4 hands give from 0 to 52, not 53."), ("nan", "“nan” is not a total.")]
)
def test_a_half_time_total_must_be_possible_by_half_time(olga, typed, error):
    pages = olga.sets_up(4, individuals=True, self_scored=True, round_count=3)
    assert error in pages.open("totals").send({"e1-half": typed}).text


def test_in_duplicate_the_slip_names_each_dealer_and_an_error_its_board(olga):
    pages = olga.sets_up(6, format="mitchell")
    deal = Deal(Seat.W, deal_out(shuffle(bytes(32), (), 1), Seat.W))
    setup.import_boards(tournament_id=pages.id, by=olga.user, deals=[deal])
    pages.click("start", 1)
    slips = re.findall(r"(\d) ([NESW]) [♠♥♦♣]", pages.open("print", "table-cards").text)
    assert slips == list(zip("123456", "WESWNE", strict=True))
    assert "Board 4: 14 and 0" in pages.open("scores", 1).send({"t2-1-ns": "7", "t2-2-ns": "14"}).text


def test_a_score_on_the_wrong_table_is_taken_out_once(drive):
    drive.open("scores", 1).send(ONE)
    emptied = drive.open("table", 1, 1).send(dict.fromkeys(("t1-1-ns", "t1-1-ew", "t1-2-ns", "t1-2-ew"), ""))
    assert "Empty boxes don't change" in emptied.text and drive.url("take-out", 1, 1) in emptied.links
    dialog = drive.open("take-out", 1, 1)
    assert "11–15" in dialog.text
    asked = dialog.send(reason="Wrong table")
    for _ in range(2):
        assert "Scores are in from 0 of 2 tables" in asked.send().text
    assert drive.logged("result_corrected") == [("Olga", "Wrong table")]
    table = drive.open("table", 1, 1)
    assert "<s>11–15</s>" in table.html and drive.url("take-out", 1, 1) not in table.links


def test_a_score_that_a_colleague_has_just_put_right_is_not_taken_out(drive):
    drive.open("scores", 1).send(ONE)
    dialog = drive.open("take-out", 1, 1)
    drive.open("table", 1, 1).send({"t1-1-ns": "8", "t1-1-ew": "5"}, reason="Misread")
    again = dialog.send(reason="Wrong table")
    assert "has changed since you looked" in again.text and "12–14" in again.text
    assert drive.results() == {1: [(8, 5), (4, 9)]}


def test_taking_out_is_not_offered_once_the_next_round_is_drawn(drive):
    drive.play(1)
    drive.click("start", 2)
    assert drive.url("take-out", 1, 1) not in drive.open("table", 1, 1).links
    assert "first undo the draw of round 2" in drive.open("take-out", 1, 1).text


@pytest.mark.parametrize(
    ("page", "answers", "after"),
    [("table", {"t1-1-ns": "1", "t1-1-ew": "12"}, 10), ("award", {"winner": "EW"}, 0), ("take-out", {}, 0)],
)
def test_a_change_that_moves_a_finished_tournaments_prize_is_shown_first(olga, page, answers, after):
    pages = olga.sets_up(4, round_count=1, prize_places=1)
    pages.play(1)
    pages.open("finish").send()
    asked = pages.open(page, 1, 1).send(answers, reason="A protest")
    assert "this changes who won its prizes" in asked.text and "Player 1 joint 1st 18 no prize" in asked.text
    assert pages.scores()[1] == 18
    asked.send()
    assert pages.scores()[1] == after


@pytest.mark.parametrize(
    ("page", "answers", "after"),
    [("table", {"t1-1-ns": "1", "t1-1-ew": "12"}, 10), ("award", {"winner": "EW"}, 0), ("take-out", {}, 0)],
)
def test_a_change_that_moves_a_prize_during_play_is_shown_first(olga, page, answers, after):
    pages = olga.sets_up(4, round_count=2, prize_places=1)
    assert pages.play(1).url == pages.url("run")
    asked = pages.open(page, 1, 1).send(answers, reason="A protest")
    assert "This changes the prize lists as they stand" in asked.text and pages.scores()[1] == 18
    asked.send()
    assert pages.scores()[1] == after


def test_a_first_result_is_not_asked_about_even_beside_a_correction(drive):
    drive.open("scores", 1).send(ONE)
    page = drive.open("scores", 1).send({"t1-1-ns": "8", "t1-1-ew": "5", "t2-1-ns": "13", "t2-2-ns": "13"}, reason="Oh")
    assert page.url == drive.url("run") and drive.results() == {1: [(8, 5), (4, 9)], 2: [(13, 0), (13, 0)]}
    drive.click("start", 2)
    assert drive.open("award", 2, 1).send(winner="EW", reason="Did not come").url == drive.url("run")


def test_a_first_result_waits_with_a_correction_that_is_asked_about(drive):
    drive.open("scores", 1).send(ONE)
    asked = drive.open("scores", 1).send(TWO | {"t1-1-ns": "13", "t1-1-ew": "0"}, reason="Misread")
    assert "Nothing is saved yet" in asked.text and drive.results() == {1: [(7, 6), (4, 9)]}
    asked.send()
    assert drive.results() == {1: [(13, 0), (4, 9)], 2: [(13, 0), (0, 13)]}


@pytest.mark.parametrize(
    ("page", "answers"), [("table", {"t1-1-ns": "1", "t1-1-ew": "12"}), ("award", {"winner": "EW"})]
)
def test_a_new_knockout_winner_is_confirmed_and_the_next_rounds_old_sheet_saves_nothing(olga, page, answers):
    pages = olga.sets_up(4, format="knockout")
    pages.play(1)
    pages.click("start", 2)
    old = pages.open("scores", 2)
    asked = pages.open(page, 1, 1).send(answers, reason="Sides swapped")
    assert "Player 4 will be in round 2, in place of Player 1." in asked.text and pages.scores()[1] == 1
    asked.send()
    refused = old.send({"t1-1-ns": "9", "t1-2-ns": "9"})
    assert "Check the names" in refused.text and "N-S Player 4" in refused.text and pages.results(2) == {}


def withdraw(pages, entry_number):
    adjustments.withdraw(tournament_id=pages.id, by=pages.organiser.user, entry_number=entry_number, reason="Went home")


@pytest.mark.parametrize(
    ("settings", "forfeits"), [({"format": "swiss", "round_count": 2}, True), ({"individuals": True}, False)]
)
def test_online_taking_out_says_what_becomes_of_those_who_have_withdrawn(olga, settings, forfeits):
    pages = olga.sets_up(4, venue="online", **settings)
    pages.click("start", 1)
    pages.open("award", 1, 1).send(winner="NS", reason="Out of time")
    withdraw(pages, pages.tournament.rounds.get().matches.get(table_number=1).ew[0])
    text = pages.open("take-out", 1, 1).text
    assert ("forfeit this match at once. For a new game, let them in first." in text) == forfeits
    assert ("starts a new game" in text) == ("Bots play for" in text) == (not forfeits)


@pytest.mark.parametrize(
    ("venue", "has_withdrawn", "said"),
    [
        ("online", True, "If they are to play, choose Let in under Entrants, then take out that walkover."),
        ("online", False, "Their table starts a new game at once."),
        ("hall", True, "have withdrawn. If they are to play, choose Let in under Entrants."),
    ],
)
def test_a_new_knockout_winner_who_has_withdrawn_forfeits_only_online(olga, venue, has_withdrawn, said):
    pages = olga.sets_up(4, format="knockout", **({"venue": venue} if venue == "online" else {}))
    pages.click("start", 1)
    for table in (1, 2):
        pages.open("award", 1, table).send(winner="NS", reason="Out of time")
    pages.click("start", 2)
    if has_withdrawn:
        withdraw(pages, pages.tournament.rounds.first().matches.get(table_number=1).ew[0])
    text = pages.open("award", 1, 1).send(winner="EW", reason="A protest").text
    assert said in text and ("starts a new game" in text) == (not has_withdrawn)
