"""Who may run a club, and who may see its members' names. Anyone who has a club's id may read the rest."""

from typing import TypeVar

from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext as _
from msgspec import Struct

from accounts.models import User
from accounts.services import user_of
from games.clubs.models import Club, Evening, Member, Season
from games.tournaments.selectors.access import MAY_RUN, within_reach
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal

_Row = TypeVar("_Row", bound=Model)


class Reader(Struct, frozen=True):
    """Whoever is looking at a club."""

    club: Club
    organises: bool = False
    user_id: str = ""

    @property
    def sees_names(self) -> bool:
        return self.organises or self.club.shows_names

    def knows(self, member: Member) -> bool:
        return self.organises or (bool(self.user_id) and member.user_id == self.user_id)


def reader_for(caller: Caller, club: Club) -> Reader:
    may_ask = Scope.ORGANISE in caller.scopes and not caller.is_server
    organises = may_ask and organised_by(user_of(caller)).filter(within_reach(caller.app_id), pk=club.pk).exists()
    return Reader(club, organises, caller.user_id)


def organiser_for(caller: Caller, club: Club) -> User:
    """Return the user behind an organising request. One app's token never runs a club made through another."""
    if caller.app_id and club.app_id not in (None, caller.app_id):
        raise Refusal(Code.FORBIDDEN, _("This club was made through another app."))
    return user_of(caller)


def organised_by(user: User) -> QuerySet[Club]:
    """Return the clubs that the user may run: none without the Organiser role, and all for a superuser."""
    if not user.has_perm(MAY_RUN):
        return Club.objects.none()
    return Club.objects.all() if user.is_superuser else Club.objects.filter(organisers=user)


def require_organiser(user: User, club: Club) -> None:
    if not organised_by(user).filter(pk=club.pk).exists():
        raise Refusal(Code.FORBIDDEN, _("Only this club's organisers may do that."))


def clubs_of(user_id: str, app_id: str = "") -> QuerySet[Club]:
    organised = Club.objects.filter(within_reach(app_id), organisers=user_id).values("pk")
    return Club.objects.filter(Q(pk__in=organised) | Q(pk__in=Member.objects.filter(user=user_id).values("club")))


def get_club(club_id: str, rows: QuerySet[Club] | None = None) -> Club:
    return _get(Club.objects.all() if rows is None else rows, club_id, _("There is no such club."))


def get_member(member_id: str) -> Member:
    return _get(Member.objects.select_related("club"), member_id, _("There is no such member."))


def get_season(season_id: str) -> Season:
    return _get(Season.objects.select_related("club"), season_id, _("There is no such season."))


def get_evening(evening_id: str) -> Evening:
    return _get(Evening.objects.select_related("club", "tournament"), evening_id, _("There is no such evening."))


def _get(rows: QuerySet[_Row], pk: str, missing: str) -> _Row:
    if not pk.isalnum() or (row := rows.filter(pk=pk).first()) is None:
        raise Refusal(Code.NOT_FOUND, missing)
    return row
