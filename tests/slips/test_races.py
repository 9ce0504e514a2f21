"""Phones and the organiser at the same moment: real threads, each with a connection of its own."""

from functools import partial

import pytest

from games.slips.models import Slip
from games.tournaments.models import Result
from tests.slips.hall import buttons, click, type_in
from tests.tournaments.services.test_races import at_once

pytestmark = pytest.mark.django_db(transaction=True)


def test_two_phones_send_different_figures(drive, phones):
    north, east = phones
    at_once(partial(north.send, 9, 5), partial(east.send, 2, 2))
    assert sorted([north.screen.status, east.screen.status]) == [200, 409]
    assert (Slip.objects.count(), drive.results()) == (1, {})


def test_a_phone_and_the_organiser_both_confirm(drive, phones):
    north, east = phones
    north.send(9, 5)
    east.look()
    at_once(partial(east.press, "confirm"), partial(click, drive, *buttons(drive.open())))
    assert (Result.objects.count(), east.screen.state) == (1, "confirmed")


def test_the_organiser_types_while_a_phone_confirms(drive, phones):
    north, east = phones
    north.send(9, 5)
    east.look()
    at_once(partial(east.press, "confirm"), partial(type_in, drive, 1, 3, 3, reason="From the paper"))
    assert drive.results() == {1: [(3, 10), (3, 10)]}
