import pytest

from tests.support.organiser_admin import Organiser


@pytest.fixture
def olga(db):
    return Organiser()


@pytest.fixture
def drive(olga):
    """Nine players in a hall, seated for round 1: two tables, and one who sits out."""
    pages = olga.sets_up(9, individuals=True, round_count=2)
    pages.click("start", 1)
    return pages
