"""The address for the players' phones, and a score sheet that is open while a table sends its own score."""

import html

import pytest
import segno

from games.tournaments.services import scoring
from games.tournaments.services.scoring import Line


def run_page(pages, host):
    return html.unescape(pages.organiser.client.get(pages.url("run"), headers={"Host": host}).text)


@pytest.mark.parametrize(("venue", "path"), [("hall", "/room/{}/"), ("online", "/play?tournament={}")])
def test_the_run_page_gives_the_address_for_phones_and_its_code(olga, settings, venue, path):
    settings.PUBLIC_URL = "http://192.168.1.20:8000"
    pages = olga.sets_up(venue=venue, open_registration=False)
    page, link = run_page(pages, "localhost:8000"), settings.PUBLIC_URL + path.format(pages.id)
    assert f'href="{link}"' in page and segno.make_qr(link).svg_data_uri(light="white") in page
    assert "--host" not in page


def test_with_no_address_for_phones_the_run_page_says_how_to_get_one(drive):
    page = run_page(drive, "localhost:8000")
    assert "whist serve --host 0.0.0.0" in page and "QR code of this address" not in page


def arrives(pages, table, *tricks):
    sheets = {table: [Line(ns, 13 - ns) for ns in tricks]}
    scoring.record_results(tournament_id=pages.id, by=None, round_number=1, sheets=sheets)


@pytest.mark.parametrize(
    ("query", "typed", "saved"),
    [("", {"t2-1-ns": "7", "t2-2-ns": "8"}, [(7, 6), (8, 5)]), ("?by=total", {"t2-total-ns": "15"}, [(15, 11)])],
)
def test_an_empty_table_leaves_alone_a_score_that_has_arrived(drive, query, typed, saved):
    sheet = drive.open("scores", 1, query=query)
    arrives(drive, 1, 3, 4)
    assert sheet.send(typed).url == drive.url("run")
    assert drive.results() == {1: [(3, 10), (4, 9)], 2: saved}


def test_a_sheet_that_comes_back_with_an_error_shows_the_score_that_has_arrived(drive):
    sheet = drive.open("scores", 1)
    arrives(drive, 1, 3, 4)
    again = sheet.send({"t2-1-ns": "14", "t2-2-ns": "8"})
    assert again.fields["t1-1-ns"] == "3"
    assert again.send({"t2-1-ns": "7"}).url == drive.url("run")
    assert drive.results()[1] == [(3, 10), (4, 9)]


@pytest.mark.parametrize(
    ("query", "typed"), [("", {"t1-1-ns": "3", "t1-2-ns": "4"}), ("?by=total", {"t1-total-ns": "7"})]
)
def test_typing_the_score_that_has_arrived_asks_nothing(drive, query, typed):
    sheet = drive.open("scores", 1, query=query)
    arrives(drive, 1, 3, 4)
    assert sheet.send(typed).url == drive.url("run")
    assert drive.results() == {1: [(3, 10), (4, 9)]} and not drive.logged("result_corrected")


def test_what_the_organiser_typed_wins_once_the_other_score_is_shown(drive):
    sheet = drive.open("scores", 1)
    arrives(drive, 1, 3, 4)
    arrives(drive, 2, 6, 6)
    held = sheet.send({"t1-1-ns": "2", "t1-2-ns": "4"})
    assert "while you were typing: tricks 3–10, 4–9." in held.text and drive.results()[1] == [(3, 10), (4, 9)]
    assert held.send(reason="From the paper").url == drive.url("run")
    assert drive.results() == {1: [(2, 11), (4, 9)], 2: [(6, 7), (6, 7)]}
