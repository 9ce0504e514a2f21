"""The code on a table card: where it works, and for how long."""

import re

import pytest
import segno
from django.test import Client
from django.urls import reverse

from games.tournaments.models import Action
from tests.slips.hall import Phone, links


def test_the_picture_is_the_tables_address(drive, settings):
    settings.PUBLIC_URL = "http://192.0.2.7:8000"
    cards = drive.open("print", "table-cards").html
    drawn = re.findall(r'<svg.*?stroke="#000" d="([^"]+)"', cards)
    for path, picture in zip(links(drive).values(), drawn, strict=True):
        assert picture in segno.make_qr(f"http://192.0.2.7:8000{path}", error="m").svg_inline()


def test_no_code_is_printed_that_phones_cannot_reach(drive):
    advice = {drive.url("print", "table-cards"): "cards have no code", drive.url("run"): "cards get their codes once"}
    for url, saying in advice.items():
        page = drive.organiser.client.get(url, headers={"Host": "localhost:8000"}).content.decode()
        assert saying in page
        assert "/t/" not in page


def test_a_code_opens_only_its_own_table_and_evening(olga, drive):
    other = olga.sets_up(2)
    other.click("start", 1)
    evening, _, signature = links(drive)[1].split("-")
    other_evening = links(other)[1].split("-")[0]
    for path in (f"{evening}-2-{signature}", f"{other_evening}-1-{signature}", f"/t/{'9' * 30}-1-a", "/t/x"):
        phone = Phone(path)
        assert phone.screen.status == phone.post({"do": "send"}).status == 404
        assert "This code does not work" in phone.screen.text


def test_a_form_from_one_table_is_refused_at_another(drive, phones):
    form = {name.replace("t1-", "t2-"): value for name, value in phones[0].filled(9, 5).items()}
    assert Phone(links(drive)[2]).post(form).status == 409


def test_a_code_does_not_rest_on_the_services_secret_key(drive, phones, settings):
    north, east = phones
    north.send(9, 5)
    settings.SECRET_KEY = "another laptop's"
    assert (north.look().state, east.look().state) == ("sent", "to-confirm")


def test_nothing_public_shows_a_code(drive, api):
    signatures = [path.rpartition("-")[2] for path in links(drive).values()]
    pages = [Client().get(f"/room/{drive.id}/{show}").content.decode() for show in ("", "seating/", "standings/")]
    guest = api.guest()
    pages += [str(guest.get(f"/tournaments/{drive.id}{part}")) for part in ("", "/rounds/1")]
    assert not [signature for signature in signatures for page in pages if signature in page]
    at_table_1 = Phone(links(drive)[1]).screen.html
    assert not [signature for signature in signatures[1:] if signature in at_table_1]


def test_phones_are_turned_off_and_on(drive, phones):
    north, _ = phones
    form, switch = north.filled(9, 5), reverse("slips:switch", args=[drive.id])
    drive.organiser.client.post(switch, {"phones": "off"})
    assert "Give your result to the organiser" in north.post(form).text
    assert links(drive) == {}
    drive.organiser.client.post(switch, {"phones": "on"})
    assert north.look().state == "open"
    assert len(drive.logged(Action.SETTINGS_CHANGED)) == 2


def test_the_codes_are_replaced(drive, phones):
    north, _ = phones
    drive.organiser.open(reverse("slips:replace-codes", args=[drive.id])).send()
    assert north.send(9, 5).status == 404
    assert Phone(links(drive)[1]).send(9, 5).state == "sent"


@pytest.mark.parametrize("settings_", [{"venue": "online"}, {"self_scored": True}])
def test_tables_with_no_result_to_send_have_no_code(olga, settings_):
    pages = olga.sets_up(4, **settings_)
    pages.click("draw", 1)
    assert links(pages) == {}
    assert "phones off" not in pages.open().text
