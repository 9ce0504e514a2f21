"""Operations on a club's evenings."""

from typing import Annotated

from django.utils.translation import gettext as _
from msgspec import Meta

from games.clubs.api.inputs import Attendee
from games.clubs.selectors import overview
from games.clubs.selectors.access import Reader, get_club, get_evening, organiser_for, reader_for
from games.clubs.selectors.roster import Roster
from games.clubs.selectors.views import EveningRowView, EveningView
from games.clubs.services import evenings
from games.tournaments.api.inputs import Reason
from games.tournaments.formats.base import MAX_ENTRIES
from games.tournaments.selectors import access as tournaments
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal, invalid
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, paginate


@operation("GET", "/clubs/{club_id}/evenings", Scope.READ, servers="too")
def club_evenings(
    caller: Caller, club_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[EveningView]:
    """A club's evenings, the latest first."""
    reader = reader_for(caller, get_club(club_id))
    rows = reader.club.evenings.select_related("tournament")
    return paginate(rows, "-day", cursor, limit, lambda each: overview.evening_view(reader, each))


@operation(
    "POST",
    "/clubs/{club_id}/evenings",
    Scope.ORGANISE,
    status=201,
    cost=5,
    slow=True,
    example={"tournament_id": "<the id of a tournament that you organise>"},
)
def add_club_evening(caller: Caller, club_id: Id, tournament_id: Id) -> EveningView:
    """Make a tournament, at any stage, one of the club's evenings. A repeat changes nothing."""
    tournaments.organiser_for(caller, tournament_id)
    by = organiser_for(caller, club := get_club(club_id))
    added = evenings.add_evening(club_id=club_id, by=by, tournament_id=tournament_id)
    return overview.evening_view(Reader(club, True), added)


@operation("GET", "/evenings/{id}", Scope.READ, servers="too")
def evening(caller: Caller, id: Id) -> EveningView:
    """One of a club's evenings."""
    found = get_evening(id)
    return overview.evening_view(reader_for(caller, found.club), found)


@operation("GET", "/evenings/{evening_id}/results", Scope.READ, servers="too")
def evening_results(
    caller: Caller, evening_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[EveningRowView]:
    """What the evening was worth to each member, the winner first. It is empty until the evening is finished."""
    reader = reader_for(caller, (found := get_evening(evening_id)).club)
    return paginate(overview.results_in(found), "rank", cursor, limit, lambda r: overview.evening_row_view(reader, r))


@operation("PATCH", "/evenings/{id}", Scope.ORGANISE, example={"counts": False})
def change_evening(caller: Caller, id: Id, counts: bool) -> EveningView:
    """Say whether an evening counts in the league table. Its name and date are its tournament's."""
    by = organiser_for(caller, club := get_evening(id).club)
    return overview.evening_view(Reader(club, True), evenings.change_evening(evening_id=id, by=by, counts=counts))


@operation("DELETE", "/evenings/{id}", Scope.ORGANISE, status=204)
def remove_evening(caller: Caller, id: Id) -> None:
    """Take an evening out of its club. The tournament stays."""
    evenings.remove_evening(evening_id=id, by=organiser_for(caller, get_evening(id).club))


@operation(
    "POST",
    "/evenings/{evening_id}/attendees",
    Scope.ORGANISE,
    cost=5,
    slow=True,
    errors=(Code.WRONG_PHASE, Code.ALREADY_SEATED),
    example={"attendees": [{"name": "Ada Example", "partner": "Finn Example"}]},
)
def add_evening_attendees(
    caller: Caller,
    evening_id: Id,
    attendees: Annotated[list[Attendee], Meta(max_length=MAX_ENTRIES)],
    reason: Reason = "",
) -> EveningView:
    """Enter those who came in the evening's tournament, all or none. Those who are in already are left as they are."""
    organiser_for(caller, (found := get_evening(evening_id)).club)
    by, roster = tournaments.organiser_for(caller, found.tournament_id), Roster(found.club)

    def person(member_id: str, name: str) -> list[evenings.Person]:
        if member_id and name:
            raise invalid("attendees", "give a member's id or a name, not both.")
        if member_id and (member_id not in roster.by_id or roster.by_id[member_id].is_erased):
            raise Refusal(Code.NOT_FOUND, _("There is no such member."), "attendees")
        return [roster.by_id[member_id]] if member_id else [name] if name else []

    came = [person(each.member_id, each.name) + person(each.partner_member_id, each.partner) for each in attendees]
    if not all(came):
        raise invalid("attendees", "one has neither a member's id nor a name.")
    evenings.set_attendance(evening_id=evening_id, by=by, came=came, reason=reason, app_id=caller.app_id)
    return overview.evening_view(Reader(found.club, True), get_evening(evening_id))
