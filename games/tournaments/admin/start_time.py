"""The start time on the settings form, which is typed as the tournament's own clocks show it."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from games.tournaments.models import Tournament

_FORMAT = "%Y-%m-%dT%H:%M"


def shown_start(tournament: Tournament) -> str:
    return tournament.starts_at.astimezone(tournament.zone).strftime(_FORMAT) if tournament.starts_at else ""


def read_start(typed: str, zone: ZoneInfo, stored: Tournament) -> datetime | None:
    """Read a start time in `zone`. Of a time that the clocks show twice, take the first."""
    now = timezone.now()
    # An untouched time keeps its seconds. As a new time, it would be acted on again.
    if stored.starts_at and typed == shown_start(stored) and (zone == stored.zone or stored.starts_at <= now):
        return stored.starts_at
    if not typed:
        return None
    try:
        start = datetime.strptime(typed, _FORMAT).replace(tzinfo=zone)
    except ValueError:
        raise ValidationError(_("Give a date and a time, such as 2030-01-31T19:30.")) from None
    if start <= now:
        passed = _(
            "That time has passed: it is now %(time)s on %(day)s in %(zone)s. Give a later one. "
            "To start now, leave this empty, and choose “Start round 1 now” on the Run page once the entrants are in."
        )
        here = now.astimezone(zone)
        raise ValidationError(passed % {"time": f"{here:%H:%M}", "day": date_format(here, _("j F")), "zone": zone})
    # In a gap, fold 0 has the offset from before the clocks went forward, and fold 1 the one from after.
    if start.timestamp() > start.replace(fold=1).timestamp():
        skipped = _("The clocks go forward in %(zone)s then, and skip %(time)s. Give another time.")
        raise ValidationError(skipped % {"zone": zone, "time": f"{start:%H:%M}"})
    return start
