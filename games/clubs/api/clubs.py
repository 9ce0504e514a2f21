"""Operations on a club itself."""

from django.utils.translation import gettext as _

from accounts.services import user_of
from games.clubs.api.inputs import ClubSettings, NewClub
from games.clubs.selectors.access import Reader, clubs_of, get_club, organiser_for, reader_for
from games.clubs.selectors.overview import club_view
from games.clubs.selectors.views import ClubView
from games.clubs.services import clubs
from games.tournaments.selectors.access import MAY_CREATE
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate


@operation(
    "POST",
    "/clubs",
    Scope.ORGANISE,
    status=201,
    body="club",
    example={"name": "Village whist club", "time_zone": "Europe/Oslo", "language": "nb"},
)
def create_club(caller: Caller, club: NewClub) -> ClubView:
    """Create a club, with a first season that has no dates. This needs the Organiser role."""
    if not (user := user_of(caller)).has_perm(MAY_CREATE):
        raise Refusal(Code.FORBIDDEN, _("Only an organiser may make a club. An admin can give you that role."))
    created = clubs.create_club(by=user, settings=club.given(), app_id=caller.app_id)
    return club_view(Reader(created, True, user.pk))


@operation("GET", "/clubs", Scope.READ, cost=2)
def my_clubs(caller: Caller, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT) -> Page[ClubView]:
    """The clubs that I organise or belong to, oldest first."""
    rows = clubs_of(caller.user_id, caller.app_id)
    return paginate(rows, "created_at", cursor, limit, lambda each: club_view(reader_for(caller, each)))


@operation("GET", "/clubs/{id}", Scope.READ, servers="too")
def club(caller: Caller, id: Id) -> ClubView:
    """A club, and my part in it."""
    return club_view(reader_for(caller, get_club(id)))


@operation("PATCH", "/clubs/{id}", Scope.ORGANISE, body="settings", example={"shows_names": True})
def change_club(caller: Caller, id: Id, settings: ClubSettings) -> ClubView:
    """Change some settings."""
    by = organiser_for(caller, get_club(id))
    return club_view(Reader(clubs.change_club(club_id=id, by=by, settings=settings.given()), True, by.pk))


@operation("DELETE", "/clubs/{id}", Scope.ORGANISE, status=204, cost=5, slow=True)
def delete_club(caller: Caller, id: Id) -> None:
    """Delete a club with its members and seasons. Its evenings stay, as tournaments of no club."""
    clubs.delete_club(club_id=id, by=organiser_for(caller, get_club(id)))
