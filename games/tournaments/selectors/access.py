"""Which tournaments someone may see or manage."""

from collections.abc import Collection
from typing import Any, TypeVar

from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext as _

from accounts.communities import in_community
from accounts.models import User
from accounts.services import user_of
from games.tournaments.models import Entry, Tournament
from whist_service.kernel.callers import Caller
from whist_service.kernel.errors import Code, Refusal

_Row = TypeVar("_Row", bound=Model)

MAY_CREATE, MAY_RUN = "tournaments.add_tournament", "tournaments.change_tournament"
"""The permissions of the Organiser role."""


def no_such_tournament() -> Refusal:
    return Refusal(Code.NOT_FOUND, _("There is no such tournament."))


def get_tournament(tournament_id: str) -> Tournament:
    """Return a tournament by id, listed or not. Anyone who has the id may follow it."""
    if (tournament := Tournament.objects.filter(pk=tournament_id).first()) is None:
        raise no_such_tournament()
    return tournament


def organised_by(user: User) -> QuerySet[Tournament]:
    """Return the tournaments that the user may run: none without the Organiser role, and all for a superuser."""
    if not user.has_perm(MAY_RUN):
        return Tournament.objects.none()
    return Tournament.objects.all() if user.is_superuser else Tournament.objects.filter(organisers=user)


def run_only_by(rows: QuerySet[_Row], user: User, leaving: Collection[str]) -> list[_Row]:
    """Return those of the user's tournaments or clubs that would have no organiser once `leaving` have gone.

    An organiser who is suspended, or has lost the role, can't run one or hand it over, and so doesn't count.
    """
    if not user.has_perm(MAY_RUN):
        return []
    own: QuerySet[Any] = rows.filter(organisers=user).prefetch_related("organisers")
    return [
        row
        for row in own
        if not any(each.pk not in leaving and each.has_perm(MAY_RUN) for each in row.organisers.all())
    ]


def may_organise(user: User, tournament: Tournament) -> bool:
    return organised_by(user).filter(pk=tournament.pk).exists()


def require_organiser(user: User, tournament: Tournament) -> None:
    if not may_organise(user, tournament):
        raise Refusal(Code.FORBIDDEN, _("Only this tournament's organisers may do that."))


def organiser_for(caller: Caller, tournament_id: str) -> User:
    """Return the user behind an organising request. One app's token never runs a tournament made through another."""
    if caller.app_id and Tournament.objects.filter(pk=tournament_id).exclude(within_reach(caller.app_id)).exists():
        raise Refusal(Code.FORBIDDEN, _("This tournament was made through another app."))
    return user_of(caller)


def within_reach(app_id: str) -> Q:
    return Q(app=None) | Q(app=app_id) if app_id else Q()


def listed_in(community: str) -> QuerySet[Tournament]:
    return Tournament.objects.filter(in_community(community), listed=True)


def made_through(app_id: str) -> QuerySet[Tournament]:
    return Tournament.objects.filter(app=app_id)


def entries_of(user_id: str) -> QuerySet[Entry]:
    return Entry.objects.filter(players__user_id=user_id, players__replaced_at=None)


def tournaments_of(user_id: str, app_id: str = "") -> QuerySet[Tournament]:
    entered = entries_of(user_id).order_by().values("tournament")
    organised = Tournament.objects.filter(within_reach(app_id), organisers=user_id).order_by().values("pk")
    return Tournament.objects.filter(pk__in=entered.union(organised))
