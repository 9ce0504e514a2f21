"""The time zones that a tournament may have."""

from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings


@cache
def zone_names() -> frozenset[str]:
    return frozenset(available_timezones() - {"Factory", "localtime"})


def zone_named(name: str) -> ZoneInfo:
    """Return a zone, or the service's own if the name is blank or unknown to this machine."""
    return ZoneInfo(name if name and name in zone_names() else settings.TIME_ZONE)
