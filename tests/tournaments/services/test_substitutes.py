"""A seat comes with its cards, so a substitution must show nobody a hand that is hidden from them."""

import pytest

from accounts.models import User
from games.tables import store
from games.tournaments.services import adjustments
from tests.support.tournaments import Evening, example_user, refused

pytestmark = pytest.mark.django_db


def seat(evening, position, user=None):
    evening.do(adjustments.substitute, entry_number=1, position=position, username=user.username if user else "")


@pytest.mark.parametrize("format", ["swiss", "howell"])
def test_nobody_who_runs_the_tournament_takes_a_seat_in_play(format):
    evening, admin = Evening(format, 4, venue="online"), example_user()
    User.objects.filter(pk=admin.pk).update(is_superuser=True)
    evening.start(1)
    for user in (evening.organiser, admin):
        with refused("organises this tournament"):
            seat(evening, 0, user)


@pytest.mark.parametrize("format", ["swiss", "howell"])
def test_one_who_was_replaced_comes_back_only_to_the_same_seat(format):
    evening = Evening(format, 4, venue="online")
    evening.start(1)
    first = evening.users(1)[0]
    seat(evening, 0)
    with refused("other seat"):
        seat(evening, 1, first)
    seat(evening, 0, first)
    assert store.load(evening.match_of(1, 1).table_id).seat_of(first.id) in ("N", "E")


def test_an_organiser_may_step_in_between_rounds_and_come_back_to_that_seat():
    evening = Evening("swiss", 4, venue="online")
    evening.play(1)
    first = evening.users(1)[0]
    seat(evening, 0, evening.organiser)
    evening.start(2)
    seat(evening, 0)
    seat(evening, 0, evening.organiser)
    seat(evening, 1, first)
    assert evening.users(1) == [evening.organiser, first]


def test_in_duplicate_an_organiser_does_not_step_in_even_between_rounds():
    evening = Evening("howell", 4, venue="online")
    evening.play(1)
    with refused("organises this tournament"):
        seat(evening, 0, evening.organiser)
