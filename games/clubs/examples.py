"""An example club with a season, made through the same services as a real one."""

from datetime import timedelta
from random import Random

from django.db import transaction
from django.utils import timezone

from games.clubs.models import Club
from games.clubs.services import clubs, evenings, members
from games.tournaments.examples import FIRST_NAMES, play_at_random

_CLUB = {"name": "Example: village whist club", "shows_names": True}
_WEEKS, _BEST_OF, _MIN_EVENINGS = 8, 6, 3


@transaction.atomic
def example_club() -> Club:
    """Return the example, and create it if it is missing."""
    if club := Club.objects.filter(name=_CLUB["name"], organisers=None).first():
        return club
    club, random = clubs.create_club(by=None, settings=_CLUB), Random(1)
    rules = {"name": "This winter", "best_of": _BEST_OF, "min_evenings": _MIN_EVENINGS}
    clubs.change_season(season_id=club.seasons.get().pk, by=None, settings=rules)
    rows = [members.NewMember(f"{name} Example") for name in FIRST_NAMES]
    listed = members.add_members(club_id=club.pk, by=None, rows=rows)
    for week in range(1, _WEEKS + 1):
        day = timezone.localdate() - timedelta(weeks=_WEEKS + 1 - week)
        drive = {"individuals": True, "shuffle": True, "round_count": random.choice((2, 3)), "listed": False}
        settings = drive | {"name": f"Example: club evening {week}", "held_on": day}
        evening = evenings.create_evening(club_id=club.pk, by=None, settings=settings)
        came: list[evenings.Person] = [*random.sample(listed, random.randint(12, 18))]
        came += ["Zoe Example"] if week % 4 == 0 else []
        evenings.set_attendance(evening_id=evening.pk, by=None, came=[[person] for person in came])
        play_at_random(evening.tournament, random)
    return club
