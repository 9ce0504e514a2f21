import pytest

from tests.support.clubs import ExampleClub


@pytest.fixture
def club(db):
    """Ada, Bjørn, Cleo and Dag, with no evening yet."""
    return ExampleClub()
