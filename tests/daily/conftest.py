from datetime import date

import pytest

from games.daily import days


@pytest.fixture
def set_day(monkeypatch):
    def set_day(text):
        monkeypatch.setattr(days, "today", lambda: date.fromisoformat(text))

    return set_day


@pytest.fixture(autouse=True)
def one_day(set_day):
    """So that no test in the process meets a real midnight."""
    set_day("2026-03-30")
