import pytest

from tests.clients.generated.answers import EventfulGame


@pytest.fixture(scope="session")
def game(service):
    return EventfulGame(service)
