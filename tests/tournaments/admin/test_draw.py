"""The organiser's choices on the set-up form, and the pages for swapping and keeping a seat."""

from datetime import date

from django.conf import settings
from django.urls import reverse

from games.tournaments.models import Tournament
from games.tournaments.selectors.progress import Progress

ADD = reverse("admin:tournaments_tournament_add")


def seated(evening):
    return Progress(evening.tournament).history[-1].seated


def test_a_new_tournament_shuffles_and_another_like_it_has_no_date(olga):
    olga.open(ADD).send(name="Friday", held_on="2027-01-08", prize_lowest=None, sit_out_credit="6,5")
    first = Tournament.objects.get()
    assert (first.shuffle, first.held_on, first.language, first.sit_out_credit) == (True, date(2027, 1, 8), "", 6.5)
    olga.open(f"{ADD}?like={first.pk}").send()
    second = Tournament.objects.exclude(pk=first.pk).get()
    assert (second.shuffle, second.held_on, second.prize_lowest, second.prize_overall) == (True, None, False, True)


def test_a_norwegian_organiser_makes_a_norwegian_tournament_and_can_save_it_unchanged(olga):
    olga.client.cookies[settings.LANGUAGE_COOKIE_NAME] = "nb"
    page = olga.open(ADD)
    assert "Hva slags turnering? Whistdrive" in page.text
    page.send(name="Fredag", held_on="2027-01-08", sit_out_credit="6.5", ranks_by="points")
    made = Tournament.objects.get()
    assert (made.language, made.ranks_by) == ("nb", "wins")
    page = olga.open(reverse("admin:desk-settings", args=[made.pk]))
    assert (page.fields["held_on"], page.fields["sit_out_credit"]) == ("2027-01-08", "6,5")
    assert "Innstillingene er lagret" in page.send().text
    assert not made.audit_log.filter(action="settings_changed")


def test_one_prize_each_shows_the_prizes_that_it_moves(olga):
    evening = olga.sets_up(4, prize_places=1)
    evening.play(1)
    asked = evening.open("settings").send(one_prize_each="on")
    assert "Player s Now Score After Score Player 2 no prize 8 joint 1st 8" in asked.text
    assert not evening.tournament.one_prize_each
    asked.send()
    assert evening.tournament.one_prize_each


def test_swapping_from_the_run_page_happens_once_on_a_double_click(olga):
    evening = olga.sets_up(5)
    assert evening.url("swap", 1) in evening.click("draw", 1).links
    page = evening.open("swap", 1)
    assert "Player 5 (no. 5, sits out)" in page.text
    for _ in range(2):
        assert "They have changed places" in page.send(entry_number=1, other_number=5).text
    assert seated(evening) == [5, 2, 3, 4]
    evening.play(1)
    assert "Round 1 has begun" in evening.open("swap", 1).text
    assert "Round 1 has begun" in page.send(entry_number=2, other_number=3).text


def test_a_swap_that_makes_a_rematch_asks_first(olga):
    evening = olga.sets_up(4, format="swiss")
    evening.play(1)
    evening.click("draw", 2)
    asked = evening.open("swap", 2).send(entry_number=2, other_number=3)
    assert "have met already" in asked.text and not evening.logged("swapped")
    asked.send()
    assert evening.logged("swapped") == [("Olga", "")]


def test_keeping_a_seat_and_giving_it_up(olga):
    evening = olga.sets_up(9, individuals=True)
    assert evening.url("seat", 9) in evening.open("entrants").links
    evening.open("seat", 9).send()
    assert "Player 9 stays at table 1 already" in evening.open("seat", 3).send(table_number=1).text
    evening.click("draw", 1)
    assert seated(evening)[0] == 9
    assert "Player 9 stays at table 1, so the other side always moves" in evening.open("print", "table-cards").text
    evening.open("seat", 9).send(table_number="")
    assert not Progress(evening.tournament).field.kept_tables


def test_a_kept_table_beyond_the_others_is_scored_like_any(olga):
    evening = olga.sets_up(4, format="knockout")
    evening.open("seat", 1).send(table_number=9)
    for number in (1, 2):
        evening.play(number)
    assert (list(evening.results(1)), list(evening.results(2))) == ([2, 9], [9])
