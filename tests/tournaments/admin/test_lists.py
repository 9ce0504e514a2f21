"""What the standings, the seating and the bracket say, on the public page, in the admin and on paper."""

import html
import re

import pytest
from django.test import Client

from games.rules.bidding import Bid
from games.rules.seats import Seat, Team
from games.tournaments.links import organiser_url
from games.tournaments.public.tables import decimals_for, written
from games.tournaments.services import adjustments, rounds, scoring
from games.tournaments.services.scoring import Line
from tests.support.tournaments import Evening

pytestmark = pytest.mark.django_db


def text(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def room(evening, show):
    return Client().get(f"/room/{evening.id}/{show}/").text


def admin(evening, *address, **query):
    client = Client()
    client.force_login(evening.organiser)
    return client.get(organiser_url(address[0], evening.id, *address[1:]), query).text


def standings_everywhere(evening):
    return [room(evening, "standings"), *(admin(evening, *a) for a in (["run"], ["standings"], ["print", "standings"]))]


def cells(page, table="standings"):
    found = re.search(rf'<table class="{table}">.*?</table>', page, re.DOTALL)[0]
    rows = re.findall(r"<tr.*?</tr>", found, re.DOTALL)[1:]
    return [[text(cell) for cell in re.findall(r"<t[dh].*?</t[dh]>", row, re.DOTALL)] for row in rows]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ([53.125, 46.875, 62.5, 50], ["53.13", "46.88", "62.50", "50.00"]),
        ([84.5, 84, -3], ["84.5", "84.0", "-3.0"]),
        ([100, 20.0, -0.001], ["100", "20", "0"]),
        ([2.675, 1 / 3], ["2.68", "0.33"]),
    ],
)
def test_a_column_has_the_same_decimals_all_the_way_down(column, expected):
    assert [written(value, decimals_for(column)) for value in column] == expected


def test_each_column_of_every_list_has_its_own_decimals():
    evening = Evening("drive", 3)
    evening.play(1)
    for page in standings_everywhere(evening):
        assert [row[2:4] for row in cells(page)] == [["8.0", "1"], ["6.5", "0"], ["5.0", "0"]]
    assert set(re.findall(r'score">(.*?)<', room(evening, "prizes"))) == {"8.0", "6.5", "5.0"}
    assert [row[2] for row in cells(admin(evening, "standings", q="1"))] == ["8.0"]


def test_those_who_win_no_prize_are_told_why():
    evening = Evening("drive", 4, round_count=3)
    evening.play(1, 2)
    evening.enter(1, "Late")
    evening.do(adjustments.withdraw, entry_number=1)
    for page in standings_everywhere(evening):
        remarks = [row[1].partition("Bo Example")[2].strip() for row in cells(page)]
        assert remarks == ["", "", "", "Missed 2 of 3 rounds. No prize.", "Withdrew. No prize."]
        assert text(page).count("miss more than half of the rounds") == 1


def test_a_mitchell_with_two_winners_has_two_lists_and_no_overall_place():
    evening = Evening("mitchell", 6)
    evening.play(1, 2, 3)
    for page in standings_everywhere(evening):
        assert [row[0] for row in cells(page)] == ["North-South", "1", "2", "3", "East-West", "1=", "1=", "1="]
        assert "Overall" not in page


def test_the_room_is_shown_a_norwegian_tables_bids():
    evening = Evening("drive", 2, variant="norwegian", hands_per_round=2)
    evening.start(1)
    evening.score(1, {1: [Line(9, 4, Bid.GRAND, Seat.E), Line(5, 8, Bid.PASS)]})
    assert "grand by E 9–4 ; pass 5–8" in text(room(evening, "seating"))


def test_the_bracket_shows_walkovers_and_the_winner_when_a_finalist_withdraws(olga):
    pages = olga.sets_up(4, "Pair {} with a name that is far longer than forty letters", format="knockout")
    pages.click("start", 1)
    run = {"tournament_id": pages.id, "by": olga.user}
    scoring.award(**run, round_number=1, table_number=1, winner=Team.EW, reason="Did not come")
    scoring.record_results(**run, round_number=1, sheets={2: [Line(9, 4)] * 2})
    assert "Winner:" not in pages.open("print", "bracket").text
    adjustments.withdraw(**run, entry_number=2)
    rounds.finish(**run)
    for page in (olga.open(f"/room/{pages.id}/"), pages.open("standings"), pages.open("print", "bracket")):
        drawn = page.text.replace(" with a name that is far longer than forty letters", "")
        semi_finals = "Semi-finals Pair 1 Pair 4 Walkover Pair 2 6 Pair 3 0"
        assert f"Winner: Pair 4 {semi_finals} Final Pair 4 Walkover Pair 2 Withdrawn" in drawn


def test_a_norwegian_tables_history_and_log_have_the_bids():
    evening = Evening("drive", 2, variant="norwegian")
    evening.start(1)
    evening.score(1, {1: [Line(9, 4, Bid.GRAND, Seat.N)]})
    evening.score(1, {1: [Line(9, 4, Bid.GRAND, Seat.S)]}, "South bid it")
    assert re.findall(r"grand by . 9–4", admin(evening, "table", 1, 1)) == ["grand by N 9–4", "grand by S 9–4"]
    assert "3-0 in points (grand by N 9–4) became 3-0 in points (grand by S 9–4)." in admin(evening, "log")
    assert "grand by S 9–4" in admin(evening, "round", 1)


def test_an_arrow_switch_is_announced_in_its_round_only():
    evening = Evening("mitchell", 6, arrow_switch=True)

    def pages():
        printed = [admin(evening, "print", name) for name in ("seating", "table-cards")]
        return [room(evening, "seating"), *printed, admin(evening, "run")]

    evening.play(1, 2)
    assert [page.count("Arrow switch") for page in pages()] == [0, 0, 0, 0]
    evening.start(3)
    assert [page.count("Arrow switch") for page in pages()] == [1, 1, 3, 3]
    assert "Arrow switch at every table: the moving pair sits North-South" in room(evening, "seating")


def test_an_arrow_switch_at_one_table_names_it():
    evening = Evening("mitchell", 4, arrow_switch=True)
    evening.start(1)
    assert "Arrow switch at table 1:" in room(evening, "seating")
    assert admin(evening, "print", "table-cards").count("Arrow switch") == 1
