import re
from datetime import date

import pytest

from tests.support.organiser_admin import Organiser


def test_a_tournament_has_its_own_language_unless_the_reader_picks_one(olga, settings):
    pages = olga.sets_up(4, language="nb")
    saved = pages.open("edit", 1).send(seed="1")
    assert '<html lang="nb"' in saved.html and "Deltakeren er lagret." in saved.text
    assert olga.client.get(pages.url("run"))["Content-Language"] == "nb"
    assert "Your tournaments" in olga.open("/admin/").text
    olga.client.cookies[settings.LANGUAGE_COOKIE_NAME] = "en-gb"
    assert "Draw round 1" in pages.open().text


@pytest.mark.parametrize("language", ["nb", "en-gb"])
@pytest.mark.parametrize(("typed", "score"), [("1,5", 16.5), ("1.5", 16.5), ("−0,5", 18.5)])
def test_a_penalty_takes_either_decimal_mark(olga, language, typed, score):
    pages = olga.sets_up(2, language=language)
    pages.play(1)
    page = pages.open("penalty", 1).send(amount=typed, reason="Revoke")
    if "confirmed" in page.fields:
        page.send()
    assert pages.scores()[1] == score


@pytest.mark.parametrize("typed", ["1,5,0", "nan", "inf"])
def test_a_penalty_must_be_a_number(drive, typed):
    assert "Enter a number" in drive.open("penalty", 1).send(amount=typed, reason="Revoke").text


def test_totals_are_shown_with_a_comma_and_saved_again_unchanged(olga):
    pages = olga.sets_up(4, individuals=True, self_scored=True, round_count=2, language="nb")
    pages.open("totals").send({"e1-half": "12.5"})
    sheet = pages.open("totals")
    assert sheet.fields["e1-half"] == "12,5"
    page = sheet.send({"e1-final": "26,5", "e2-final": "26", "e3-final": "26", "e4-final": "26"})
    assert pages.scores()[1] == 26.5 and "til sammen 0,5 for mye" in page.text


def test_the_score_sheet_names_the_bidder_in_norwegian(olga):
    pages = olga.sets_up(2, variant="norwegian", language="nb")
    pages.click("start", 1)
    pages.open("scores", 1).send({"t1-1-bid": "E", "t1-1-ns": "8", "t1-2-bid": "v", "t1-2-ns": "4"})
    sheet = pages.open("scores", 1)
    assert (sheet.fields["t1-1-bid"], sheet.fields["t1-2-bid"]) == ("Ø", "V")
    assert sheet.send().url == pages.url("run") and not pages.logged("result_corrected")


def test_organisers_are_in_the_order_of_the_norwegian_alphabet(olga):
    pages = olga.sets_up(language="nb")
    for number, name in enumerate(["Åse", "Zara", "Øyvind", "Ærle", "anne"]):
        pages.tournament.organisers.add(Organiser(f"user{number}", name).user)
    assert re.findall("Åse|Zara|Øyvind|Ærle|anne", pages.open("share").text) == [
        "anne",
        "Zara",
        "Ærle",
        "Øyvind",
        "Åse",
    ]


def test_every_list_has_the_date(olga):
    pages = olga.sets_up(4, held_on=date(2026, 3, 5))
    pages.play(1)
    lists = [("run",), ("entrants",), ("round", 1), ("scores", 1), ("standings",), ("log",)]
    for url in ["/admin/", "/admin/tournaments/tournament/", *(pages.url(*page) for page in lists)]:
        assert "5 Mar 2026" in olga.open(url).text, url
        assert "5. mars 2026" in olga.client.get(url, headers={"Accept-Language": "nb"}).text, url
