import pytest

from tests.slips.hall import two_phones
from tests.support.organiser_admin import Organiser


@pytest.fixture
def olga(db):
    return Organiser()


@pytest.fixture
def drive(olga):
    """Twelve players in a hall, seated for the first of two rounds of two hands."""
    pages = olga.sets_up(12, individuals=True, round_count=2)
    pages.click("start", 1)
    return pages


@pytest.fixture
def phones(drive):
    """North's and East's, both open at table 1."""
    return two_phones(drive)
