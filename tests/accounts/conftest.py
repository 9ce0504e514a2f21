import pytest

from whist_service.kernel import limits
from whist_service.kernel.rate_counters import RateCounters


@pytest.fixture
def limited(settings, monkeypatch):
    """Rate limits on, with nothing counted yet. Returns the settings."""
    monkeypatch.setattr(limits, "counters", RateCounters())
    settings.RATE_LIMITS, settings.REDIS_URL = True, ""
    return settings
