import re

import pytest
from django.test import Client

from games.tournaments.formats.plan import FormatName
from tests.support.organiser_admin import Organiser

MARKUP = "<img src=x onerror=alert(1)>"


def visit_all(pages):
    """Follows every link from the tournament's page and its public page, once for each kind of address."""
    client, waiting, seen = pages.organiser.client, [pages.url("run"), f"/room/{pages.id}/"], {}
    while waiting:
        url = waiting.pop()
        if (kind := re.sub(r"/\d+/", "/n/", url.replace(pages.id, "id"))) in seen:
            continue
        answer = client.get(url, follow=True)
        assert answer.status_code == 200, url
        seen[kind] = page = answer.content.decode(errors="replace") if "html" in answer["Content-Type"] else ""
        assert "<img src=x" not in page.lower(), url
        assert not re.search(r'(?:src|<link[^>]* href)="(?:https?:)?//', page), url
        waiting += re.findall(rf'href="([^"]*{pages.id}[^"]*)"', page)
    return {kind.partition("/id/")[2]: page for kind, page in seen.items()}


@pytest.mark.parametrize(("format", "variant"), list(zip(FormatName, ["classic", "norwegian"] * 3, strict=True)))
@pytest.mark.slow
def test_a_hall_tournament_is_run_to_its_end_and_every_page_opens(olga, format, variant):
    pages = olga.sets_up(7, format=format, variant=variant, round_count=None if format == "knockout" else 3)
    for number in (1, 2):
        assert f"Round {number} has all its scores" in pages.play(number).text
    pages.click("start", 3)
    assert {"print/table-cards/", "rounds/n/undo/", "entrants/n/withdraw/"} <= visit_all(pages).keys()
    assert "Finish the tournament" in pages.play(3).text
    assert "Hand out the prizes" in pages.open("finish").send().text
    assert "Final standings" in Client().get(f"/room/{pages.id}/standings/").text
    assert ("East-West" if format == "mitchell" else "Overall") in pages.open("print", "prizes").text


def test_names_stay_text_on_every_page_at_every_stage(db):
    pages = Organiser(name=MARKUP).sets_up(3, MARKUP + "{}", name=MARKUP, description=MARKUP, format="knockout")
    assert "entrants/n/remove/" in visit_all(pages)
    pages.play(1)
    assert "<img src=x" not in pages.open("substitute", 1).send(name=MARKUP, reason=MARKUP).html
    assert "<img src=x" not in pages.open("table", 1, 1).send({"t1-1-ns": MARKUP}).html
    assert "<img src=x" not in pages.open("import").send(names=f"{MARKUP}\n{MARKUP}").html
    pages.play(2)
    pages.open("finish").send()
    visited = visit_all(pages)
    assert all("&lt;img src=x" in visited[page] for page in ("log/", "print/bracket/", "print/score-cards/"))
    for url in ("/admin/", "/admin/tournaments/tournament/", "/room/"):
        page = pages.organiser.open(url)
        assert MARKUP in page.text and MARKUP not in page.html


def test_an_online_round_is_drawn_started_watched_and_settled(olga):
    pages = olga.sets_up(4, venue="online", format="swiss")
    assert "Not started" in pages.click("draw", 1).text
    assert "Hand 1" in pages.click("start", 1).text
    assert "rounds/n/tables/n/award/" in visit_all(pages)
    assert "Scores are in from 1 of 2 tables" in pages.open("award", 1, 2).send(winner="EW", reason="Gone").text


def test_the_last_table_of_four_is_shown_as_slow(olga):
    pages = olga.sets_up(8)
    assert "Slow" not in pages.click("start", 1).text
    page = pages.open("scores", 1).send({f"t{table}-{hand}-ns": "7" for table in (1, 2, 4) for hand in (1, 2)})
    assert re.findall(r'<tr class="slow">\s*<td class="key">(\d)', page.html) == ["3"]


def test_the_bracket_tells_the_room_where_to_sit(olga):
    pages = olga.sets_up(5, format="knockout")
    pages.play(1)
    pages.click("start", 2)
    drawn = olga.open(f"/room/{pages.id}/").text
    assert "Player 4 6 Player 5 0" in drawn and "Table no. 1 Player 1 Player 4 Table no. 2 Player 2 Player 3" in drawn


def test_the_room_page_is_kept_until_something_changes(drive, django_assert_max_num_queries):
    phone, url = Client(), f"/room/{drive.id}/"
    assert "18–8" not in phone.get(url).text
    with django_assert_max_num_queries(3):
        assert "Round 1 of 2" in phone.get(url).text
    drive.play(1)
    assert "18–8" in phone.get(url).text
    drive.open("table", 1, 1).send({"t1-1-ns": "8", "t1-1-ew": "5"}, reason="Misread").send()
    assert "17–9" in phone.get(url).text


def test_tie_breaks_are_stated_to_the_room(drive):
    drive.play(1)
    page = Client().get(f"/room/{drive.id}/").text
    assert "Ties are broken in this order" in page and "Rounds with more than the opponents" in page


@pytest.mark.parametrize("address", [("scores", 9), ("table", 1, 9), ("award", 1, 9), ("withdraw", 10**30)])
def test_a_link_to_what_is_gone_leads_back_with_a_word(drive, address):
    page = drive.open(*address)
    assert page.url == drive.url("run")
    assert re.search("has not been paired|has no table|There is no entry", page.text)
