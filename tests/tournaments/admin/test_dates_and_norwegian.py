"""The room, the print-outs and the downloads: their date, their language, and the points on a score card."""

import datetime
import io
import re

import pytest
from django.test import Client
from openpyxl import load_workbook

from games.tournaments.files import EntrantRow
from games.tournaments.public.printouts import PRINTOUTS
from games.tournaments.services import draw, entries
from tests.tournaments.admin.test_duplicate_printouts import groups

DAY = datetime.date(2031, 3, 7)


@pytest.mark.slow
@pytest.mark.parametrize(("language", "written"), [("en-gb", "7 Mar 2031"), ("nb", "7. mars 2031")])
@pytest.mark.parametrize("format", ["howell", "knockout"])
def test_every_page_and_download_has_the_date(olga, format, language, written):
    pages = olga.sets_up(4, format=format, held_on=DAY, language=language)
    pages.play(1)
    offered = [link for link in pages.open().links if "/print/" in link or "/download/" in link]
    printed = [link for link in offered if "/print/" in link]
    assert len(printed) == sum(name != "hand-records" for name in PRINTOUTS) - (1 if format == "howell" else 3)
    for url in (*printed, f"/room/{pages.id}/", f"/room/{pages.id}/prizes/"):
        page = olga.open(url).html
        assert f'<html lang="{language}">' in page
        assert page.partition("<body>")[2].count(written) == max(1, page.count('<section class="card')), url
    assert written in Client().get("/room/", headers={"Accept-Language": language}).text
    for name in ("standings.csv", "standings.xlsx"):
        assert 'filename="2031-03-07-friday-' in olga.client.get(pages.url("download", name))["Content-Disposition"]


def test_the_room_follows_the_readers_pick_then_the_tournament_then_the_browser(olga):
    either, norwegian = (olga.sets_up(4, language=language) for language in ("", "nb"))

    def heading(pages, browser, reader=None):
        answer = (reader or Client()).get(f"/room/{pages.id}/", headers={"Accept-Language": browser})
        assert {"Cookie", "Accept-Language"} <= set(answer["Vary"].split(", "))
        return answer["Content-Language"], re.search("<h2>(.*?)</h2>", answer.text)[1]

    assert [heading(either, browser) for browser in ("en", "no")] == [("en-gb", "Entrants"), ("nb", "Deltakere")]
    assert heading(norwegian, "en") == ("nb", "Deltakere")
    for visitor in (Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)):
        form = re.search('<form.* action="(.*?)".*?</form>', visitor.get(f"/room/{norwegian.id}/").text, re.DOTALL)
        visitor.post(form[1], dict(re.findall(r'name="(\w+)" value="(.*?)"', form[0])))
        assert heading(norwegian, "nb", visitor) == ("en-gb", "Entrants")


@pytest.fixture
def kveld(olga):
    """A drive in Norwegian, in which one of five has sat out three hands at 6½ tricks each."""
    pages = olga.sets_up(individuals=True, hands_per_round=3, language="nb")
    rows = [EntrantRow(0, name) for name in ("Åse", "Øyvind", "Zara", "Ærling", "Berit")]
    entries.add_entries(tournament_id=pages.id, by=olga.user, rows=rows)
    pages.click("start", 1)
    pages.open("scores", 1).send({f"t1-{hand}-ns": "9" for hand in (1, 2, 3)})
    return pages


def test_norwegian_lists_have_its_alphabet_seats_and_decimal_commas(olga, kveld):
    finder = re.findall(r'<li><span class="name">(.*?)</span><b>(.*?)</b>', kveld.open("print", "seating").html)
    assert [name for name, _ in finder] == ["Berit", "Zara", "Ærling", "Øyvind", "Åse"]
    assert {place for _, place in finder} == {*(f"Bord 1, {seat}" for seat in "NØSV"), "Står over"}
    for page in (olga.open(f"/room/{kveld.id}/"), kveld.open("print", "standings"), kveld.open("print", "prizes")):
        assert "19,5" in page.text and "19.5" not in page.text


def test_norwegian_downloads_suit_a_norwegian_excel(olga, kveld):
    answer = olga.client.get(kveld.url("download", "standings.csv"))
    header, *rows = (line.split(";") for line in answer.content.decode().splitlines())
    assert header[0] == "\ufeffPlass" and answer["Content-Disposition"].endswith('friday-stilling.csv"')
    assert [row[header.index("Stikk")] for row in rows] == ["27", "27", "19,5", "12", "12"]
    book = load_workbook(io.BytesIO(olga.client.get(kveld.url("download", "standings.xlsx")).content))
    assert book.sheetnames == ["Friday", "Premier"]
    header, *prizes = book["Premier"].values
    assert header[:3] == ("Premieliste", "Plass", "Navn")
    assert [(row[1], row[3]) for row in prizes[:3]] == [(1, 27), (1, 27), (3, 19.5)]


def test_the_lists_tell_of_a_kept_seat_and_of_one_prize_each(olga):
    pages = olga.sets_up(8, individuals=True, one_prize_each=True)
    draw.keep_seat(tournament_id=pages.id, by=olga.user, entry_number=3, table_number=2)
    pages.play(1)
    for page in (olga.open(f"/room/{pages.id}/"), pages.open("print", "seating"), pages.open("print", "table-cards")):
        assert page.text.count("Player 3 stays at table 2") == 1
    for page in (olga.open(f"/room/{pages.id}/prizes/"), pages.open("print", "prizes")):
        assert "One prize each" in page.text


OVER_SIX = "0 0 0 0 0 0 0 1 2 3 4 5 6 7"
GRANDS = [f"Points, our grand {OVER_SIX}", "Points, their grand 0 0 0 0 0 0 0 2 4 6 8 10 12 14"]


@pytest.mark.parametrize(
    ("settings", "rows", "sentence"),
    [
        ({}, [], "Each trick that your side takes scores 1."),
        ({"format": "swiss"}, [f"Points {OVER_SIX}"], "wins the match. Match points: 1 for a win"),
        ({"format": "howell"}, [f"Points {OVER_SIX}"], "2 matchpoints for each that you beat"),
        (
            {"variant": "norwegian"},
            ["Points, all pass 6 5 4 3 2 1 0 0 0 0 0 0 0 0", *GRANDS],
            "Add up your side's points.",
        ),
        (
            {"variant": "norwegian", "pass_book": 7, "format": "knockout"},
            ["Points, all pass 7 6 5 4 3 2 1 0 0 0 0 0 0 0", *GRANDS],
            "wins the match, and goes on.",
        ),
    ],
)
def test_a_score_card_explains_the_points(olga, settings, rows, sentence):
    page = olga.sets_up(2, **settings).open("print", "score-cards")
    tables = [[" ".join(row) for row in table[1:]] for _, table in groups(page.html, "table") if len(table[0]) == 15]
    assert tables == ([rows] * 2 if rows else [])
    assert page.text.count(sentence) == 2
