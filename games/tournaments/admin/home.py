"""The tournaments on the admin's home page."""

from typing import Any

from django.db.models import Count, Q
from django.http import HttpRequest

from games.tournaments.admin.pages import current_user
from games.tournaments.models import Entry, EntryStatus, TournamentStatus
from games.tournaments.public.wording import entry_count
from games.tournaments.selectors.access import MAY_RUN, organised_by

_MAX_OPEN, _MAX_PAST = 12, 5


def tournaments_at_home(request: HttpRequest) -> dict[str, Any]:
    user = current_user(request)
    if not user.has_perm(MAY_RUN):
        return {}
    over = Q(status__in=(TournamentStatus.FINISHED, TournamentStatus.CANCELLED))
    current = list(organised_by(user).exclude(over)[:_MAX_OPEN])
    playing = Entry.objects.filter(tournament__in=current, status=EntryStatus.ACTIVE).order_by()
    counts = dict(playing.values_list("tournament").annotate(Count("pk")))
    alone = dict(playing.exclude(partner_code="").values_list("tournament").annotate(Count("pk")))
    return {
        "runs_tournaments": True,
        "current": [(each, entry_count(each, counts.get(each.pk, 0), alone.get(each.pk, 0))) for each in current],
        "past": organised_by(user).filter(over)[:_MAX_PAST],
    }
