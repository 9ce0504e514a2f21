from datetime import date

import pytest

from games.daily import days


@pytest.fixture
def set_day(monkeypatch):
    def set_day(text):
        monkeypatch.setattr(days, "today", lambda: date.fromisoformat(text))

    return set_day
