"""Operations on a club's members."""

from typing import Annotated

from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from msgspec.structs import asdict

from games.clubs.api.inputs import MemberChanges, MemberToAdd
from games.clubs.models import Member
from games.clubs.selectors import overview
from games.clubs.selectors.access import Reader, get_club, get_member, organiser_for, reader_for
from games.clubs.selectors.views import MemberResultView, MemberView
from games.clubs.services import erasure
from games.clubs.services import members as services
from whist_service.kernel.api.operations import operation
from whist_service.kernel.callers import Caller, Scope
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.ids import Id
from whist_service.kernel.paging import DEFAULT_LIMIT, Cursor, Limit, Page, page_of_numbers, paginate

MAX_ADDED_AT_ONCE = 1000


class AddedMembers(Struct, frozen=True):
    """The member for each one that was sent, in the same order."""

    members: list[MemberView]


@operation("GET", "/clubs/{club_id}/members", Scope.READ, servers="too")
def club_members(
    caller: Caller, club_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[MemberView]:
    """The members and guests, by number. An organiser gets them all, and others get those who have a result."""
    reader = reader_for(caller, get_club(club_id))
    rows = overview.visible_members(reader)
    return paginate(rows, "number", cursor, limit, lambda each: overview.member_view(reader, each))


@operation(
    "POST",
    "/clubs/{club_id}/members",
    Scope.ORGANISE,
    cost=5,
    slow=True,
    example={"members": [{"name": "Ada Example"}, {"name": "Finn Example"}]},
)
def add_club_members(
    caller: Caller, club_id: Id, members: Annotated[list[MemberToAdd], Meta(max_length=MAX_ADDED_AT_ONCE)]
) -> AddedMembers:
    """Add members, all or none. Someone whose name or account the club knows is not added again."""
    by = organiser_for(caller, club := get_club(club_id))
    rows = [services.NewMember(**asdict(each)) for each in members]
    added = services.add_members(club_id=club_id, by=by, rows=rows, app_id=caller.app_id)
    return AddedMembers([overview.member_view(Reader(club, True), each) for each in added])


@operation("GET", "/members/{id}", Scope.READ, servers="too")
def member(caller: Caller, id: Id) -> MemberView:
    """A member or a guest of a club."""
    return overview.member_view(*_visible(caller, id))


@operation("GET", "/members/{member_id}/results", Scope.READ, servers="too", cost=2)
def member_results(
    caller: Caller, member_id: Id, cursor: Cursor | None = None, limit: Limit = DEFAULT_LIMIT
) -> Page[MemberResultView]:
    """A member's result in each finished evening, oldest first."""
    reader, found = _visible(caller, member_id)
    rows = overview.results_of(found)
    page = page_of_numbers(rows.count(), cursor, limit)
    shown = rows[page.items[0] - 1 : page.items[-1]] if page.items else []
    return Page([overview.member_result_view(reader, each) for each in shown], page.next_cursor)


@operation("PATCH", "/members/{id}", Scope.ORGANISE, body="changes", slow=True, example={"category": "Juniors"})
def change_member(caller: Caller, id: Id, changes: MemberChanges) -> MemberView:
    """Change a member.

    A new name also replaces the old in their evenings. Removing a spelling undoes its merge.
    """
    by = organiser_for(caller, club := get_member(id).club)
    changed = services.change_member(member_id=id, by=by, app_id=caller.app_id, **changes.given())
    return overview.member_view(Reader(club, True), changed)


@operation(
    "POST", "/members/{member_id}/merge", Scope.ORGANISE, slow=True, example={"other_id": "<the other member's id>"}
)
def merge_members(caller: Caller, member_id: Id, other_id: Id) -> MemberView:
    """Merge two spellings of one person. This member gets the other's results, and the other is gone."""
    by = organiser_for(caller, club := get_member(member_id).club)
    merged = services.merge_members(member_id=member_id, by=by, other_id=other_id)
    return overview.member_view(Reader(club, True), merged)


@operation("DELETE", "/members/{id}", Scope.ORGANISE, status=204, cost=5, slow=True, errors=(Code.WRONG_PHASE,))
def erase_member(caller: Caller, id: Id) -> None:
    """Erase a member's name and account from the club and all its evenings. Their scores stay, without a name."""
    erasure.erase_member(member_id=id, by=organiser_for(caller, get_member(id).club))


def _visible(caller: Caller, member_id: str) -> tuple[Reader, Member]:
    reader = reader_for(caller, (found := get_member(member_id)).club)
    if not overview.visible_members(reader).contains(found):
        raise Refusal(Code.NOT_FOUND, _("There is no such member."))
    return reader, found
