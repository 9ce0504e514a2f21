import re

import pytest

from games.tables import store
from games.tournaments.models import Penalty
from games.tournaments.services import automatic
from tests.support.organiser_admin import TournamentPages
from tests.support.tournaments import Evening


def leader(pages):
    return max(pages.scores(), key=pages.scores().get)


def test_a_penalty_that_moves_a_prize_is_shown_first_and_given_once(drive):
    drive.play(1)
    number = leader(drive)
    score = drive.scores()[number]
    asked = drive.open("penalty", number).send(amount="20", reason="Revoke")
    assert f"1st {score} no prize {score - 20}" in asked.text
    assert not Penalty.objects.exists() and drive.logged("penalty") == []
    for _ in range(2):
        assert "The penalty is in the standings" in asked.send().text
    assert drive.scores()[number] == score - 20


def test_figures_that_have_changed_are_shown_again(drive):
    drive.play(1)
    number = leader(drive)
    score = drive.scores()[number]
    mine, theirs = (drive.open("penalty", number).send(amount=amount, reason="Revoke") for amount in ("20", "0.5"))
    theirs.send()
    again = mine.send()
    assert "changed since you looked" in again.text and drive.scores()[number] == score - 0.5
    again.send()
    assert drive.scores()[number] == score - 20.5


def test_a_setting_that_changes_the_winner_is_shown_needs_a_reason_and_logs_the_old_value(drive):
    drive.play(1)
    drive.play(2)
    drive.open("finish").send()
    (resting,) = drive.tournament.rounds.first().byes
    before = drive.scores()[resting]
    asked = drive.open("settings").send(sit_out_credit="14")
    # Two hands sat out earn 13 by default, and now 28. Nobody who played both rounds has more than 36.
    assert re.search(rf"Player {resting} (no prize|\S+) {before} 1st\S* {before + 15}", asked.text)
    assert "changes who won" in asked.text
    without_reason = asked.send()
    assert "Say why" in without_reason.text and drive.tournament.sit_out_credit is None
    for _ in range(2):
        without_reason.send(reason="The club's rule")
    assert drive.logged("settings_changed") == [("Olga", "The club's rule")]
    assert "Sit out credit: empty became 14." in drive.open("log").text


def test_a_setting_asks_only_if_it_changes_a_score_or_a_prize(drive):
    drive.play(1)
    assert "The settings are saved" in drive.open("settings").send(name="Saturday", minutes_per_hand="7").text
    asked = drive.open("settings").send(sit_out_credit="7")
    assert (
        "This changes 1 score" in asked.text
        and "from 13 to 14" in asked.text
        and "prize lists as they stand" not in asked.text
    )
    assert "The settings are saved" in asked.send().text


def test_a_category_shows_the_list_that_it_joins_and_a_spelling_asks_nothing(drive):
    drive.play(1)
    number = leader(drive)
    assert "The entry is saved" in drive.open("edit", number).send(name0="Åse").text
    asked = drive.open("edit", number).send(category="Ladies")
    assert "Ladies Now Score After Score Åse no prize 1st 18" in asked.text
    assert drive.tournament.entries.get(number=number).category != "Ladies"


def test_card_totals_ask_only_when_a_correction_moves_a_prize(olga):
    pages = olga.sets_up(4, individuals=True, self_scored=True, prize_places=1)
    pages.click("start", 1)
    assert "Saved: 2" in pages.open("totals").send({"e1-half": "80", "e2-half": "70"}).text
    assert "Saved: 1" in pages.open("totals").send({"e3-half": "90"}).text
    assert "Saved: 1" in pages.open("totals").send({"e2-half": "71"}, reason="Misread").text
    asked = pages.open("totals").send({"e3-half": "60"}, reason="Misread")
    assert "Player 3 1st 90 no prize 60" in asked.text and pages.scores()[3] == 90
    asked.send()
    assert pages.scores()[3] == 60


@pytest.fixture
def online(olga):
    """An online Swiss of four pairs, after its first round, with the organiser's pages."""
    evening = Evening("swiss", 4, venue="online", round_count=3, auto_advance=False, break_seconds=0)
    evening.tournament.organisers.add(olga.user)
    evening.play(1)
    return evening, TournamentPages(olga, evening.id)


def test_a_withdrawal_is_shown_as_its_dialog_opens_and_nothing_escapes(online, django_capture_on_commit_callbacks):
    evening, pages = online
    number = leader(pages)
    evening.start(2)
    table_id = evening.match_of(number, 2).table_id
    with django_capture_on_commit_callbacks() as sent:
        dialog = pages.open("withdraw", number)
        dialog.send(reason="Unwell", confirmed=None)
    assert "1st 1 no prize" in dialog.text
    assert sent == [] and not store.load(table_id).state.status.is_over and pages.logged("withdrawn") == []
    with django_capture_on_commit_callbacks() as sent:
        dialog.send(reason="Unwell")
    assert sent and store.load(table_id).state.status.is_over


def test_a_setting_that_would_start_or_end_play_at_once_asks_first(online):
    _, pages = online
    assert "will finish at once, after 1 round" in pages.open("settings").send(round_count="1").text
    assert "The settings are saved" in pages.open("settings").send(auto_advance="on", break_seconds="600").text
    asked = pages.open("settings").send(break_seconds="0")
    assert "Round 2 of 3 will start at once, for 4 pairs" in asked.text and not automatic.due()
    asked.send()
    assert automatic.due()


@pytest.mark.slow
@pytest.mark.parametrize("by_list", [False, True])
def test_a_late_pair_that_strikes_out_a_round_robins_results_is_asked_about(olga, by_list):
    pages = olga.sets_up(4, format="round_robin")
    for number in (1, 2, 3):
        pages.play(number)
    pages.open("withdraw", 4).send(reason="Unwell")
    if by_list:
        asked = pages.open("import").send(names="Ann & Bo").send(reason="Came late")
    else:
        asked = pages.open("add-one").send(name="Ann & Bo", reason="Came late")
    assert "Nothing is saved yet" in asked.text and pages.tournament.entries.count() == 4
    assert "They play from round" in asked.send().text and pages.tournament.entries.count() == 5
