"""Adds, changes and merges members."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import formats
from django.utils.translation import gettext as _
from msgspec import UNSET, Struct, UnsetType

from accounts.fields import DELETED_NAME
from accounts.models import User
from games.clubs.models import Club, Member, MemberResult
from games.clubs.selectors.access import get_member
from games.clubs.selectors.roster import Roster
from games.clubs.services.clubs import lock_tournaments
from games.clubs.services.common import organising
from games.clubs.services.results import recount
from games.tournaments.models import Player
from games.tournaments.selectors.naming import Directory
from games.tournaments.services.entries import clean_text
from games.tournaments.services.renaming import rename_players
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.languages import folded

MAX_MEMBERS = 5000
MAX_SPELLINGS = 50


class NewMember(Struct, frozen=True):
    name: str
    category: str = ""
    username: str = ""
    user_id: str = ""
    is_guest: bool = False
    number: int | None = None
    line: int = 0
    """Its line in a file, which an error then names."""


def add_members(*, club_id: str, by: User | None, rows: Sequence[NewMember], app_id: str = "") -> list[Member]:
    """Add members, all or none, and return one for each row.

    Someone whom the club knows is not added again. A guest or one who left becomes a member, and gains what they lack.
    """
    with organising(club_id, by) as club:
        members = check_members(club, by, rows, app_id)
        known = set(club.members.values_list("pk", flat=True))
        new = dict.fromkeys(member for member in members if member.pk not in known)
        Member.objects.bulk_create(new)
        again = {member for member in members if member.pk in known}
        Member.objects.bulk_update(again, ["category", "user", "is_guest", "has_left"], batch_size=200)
        return members


def check_members(club: Club, by: User | None, rows: Sequence[NewMember], app_id: str = "") -> list[Member]:
    """Return each row's member as `add_members` would store it."""
    roster, members = Roster(club), []
    directory = Directory(by, app_id, [row.username for row in rows], [row.user_id for row in rows])
    roster.last_number = max([roster.last_number, *(row.number or 0 for row in rows)])
    limit = max(MAX_MEMBERS, len(roster.by_id))  # Guests of an evening are never turned away.
    for row in rows:
        try:
            members.append(_member_for(roster, row, directory.find(row.username, row.user_id)))
        except Refusal as refusal:
            where = _("Line %(line)d: %(problem)s") % {"line": row.line, "problem": refusal.detail}
            raise Refusal(refusal.code, where if row.line else refusal.detail, refusal.field) from None
    if len(roster.by_id) > limit:
        raise Refusal(Code.CONFLICT, _("A club has at most %(count)d members and guests.") % {"count": MAX_MEMBERS})
    return members


@transaction.atomic
def change_member(
    *,
    member_id: str,
    by: User | None,
    name: str | None = None,
    number: int | None = None,
    other_spellings: Sequence[str] | None = None,
    category: str | None = None,
    is_guest: bool | None = None,
    has_left: bool | None = None,
    kept_table: int | UnsetType | None = UNSET,
    username: str | None = None,
    user_id: str | None = None,
    app_id: str = "",
) -> Member:
    """Change what is given. An empty username or user id unties the account. Removing a spelling undoes its merge."""
    lock_tournaments(club_id := get_member(member_id).club_id)
    with organising(club_id, by) as club:
        roster = Roster(club)
        member = _living(roster, member_id)
        old_spellings = member.spellings
        member.name = member.name if name is None else _clean_name(name)
        kept = member.other_spellings if other_spellings is None else other_spellings
        _set_spellings(member, [_clean_name(each, "other_spellings") for each in kept])
        for spelling in member.spellings:
            if (other := roster.named(spelling)) and other != member:
                detail = _("“%(name)s” is on the list already. Merge the two, or add an initial to one of them.")
                field = "name" if spelling == member.name else "other_spellings"
                raise Refusal(Code.CONFLICT, detail % {"name": spelling}, field)
        players = roster.players_of(member) if member.spellings != old_spellings else []
        if username is not None or user_id is not None:
            directory = Directory(by, app_id, [username or ""], [user_id or ""])
            _tie(roster, member, directory.find(username or "", user_id or ""))
        if number is not None and number != member.number:
            member.number = _free_number(roster, number)
        member.category = member.category if category is None else clean_text(category, "category")
        member.is_guest = member.is_guest if is_guest is None else is_guest
        member.has_left = member.has_left if has_left is None else has_left
        member.kept_table = member.kept_table if kept_table is UNSET else kept_table
        released = _undo_merges(member, players, by)
        member.save()
        rename_players([player for player in players if player not in released], member.name, by)
        recount(club, {player.entry.tournament.evening.pk for player in released})
        return member


@transaction.atomic
def merge_members(*, member_id: str, by: User | None, other_id: str) -> Member:
    """Make one of two: `member_id` stays, and gets the evenings and the spellings of `other_id`."""
    lock_tournaments(club_id := get_member(member_id).club_id)
    with organising(club_id, by) as club:
        roster = Roster(club)
        kept, other = _living(roster, member_id), _living(roster, other_id)
        if kept == other:
            raise Refusal(Code.INVALID, _("Choose two different names."), "other_id")
        players = roster.players_of(other)
        own = {player.entry.tournament for player in roster.players_of(kept)}
        if both := next((player.entry.tournament for player in players if player.entry.tournament in own), None):
            detail = _("Both played on %(day)s, so they are two people.") % {"day": formats.date_format(both.day)}
            raise Refusal(Code.CONFLICT, detail, "other_id")
        _set_spellings(kept, [*kept.other_spellings, *other.spellings])
        kept.merged_players[other.name] = [player.pk for player in players]
        # An account with no username lives in one browser, so the later one is the one that will come again.
        if other.user and not (kept.user and kept.user.username):
            kept.user = other.user
        kept.category, kept.kept_table = kept.category or other.category, kept.kept_table or other.kept_table
        kept.is_guest, kept.has_left = kept.is_guest and other.is_guest, kept.has_left and other.has_left
        other.results.update(member=kept)
        other.delete()
        kept.save()
        rename_players(players, kept.name, by)
        return kept


def _member_for(roster: Roster, row: NewMember, user: User | None) -> Member:
    name = _clean_name(row.name or (user.name if user else ""))
    member = roster.named(name) or (roster.with_account(user.pk) if user else None)
    if member is None:
        number = _free_number(roster, row.number) if row.number else roster.last_number + 1
        member = Member(club=roster.club, number=number, name=name, is_guest=row.is_guest)
    if user and member.user_id not in (None, user.pk):
        detail = _("“%(name)s” is on the list with another account. For someone else, add an initial.")
        raise Refusal(Code.CONFLICT, detail % {"name": name}, "name")
    if user:
        _tie(roster, member, user)
    member.category = member.category or clean_text(row.category, "category")
    member.is_guest, member.has_left = member.is_guest and row.is_guest, False
    roster.add(member)
    return member


def _living(roster: Roster, member_id: str) -> Member:
    if (member := roster.by_id.get(member_id)) is None or member.is_erased:
        raise Refusal(Code.NOT_FOUND, _("There is no such member."))
    return member


def _clean_name(name: str, field: str = "name") -> str:
    if folded(name) == folded(DELETED_NAME):
        raise Refusal(Code.INVALID, _("That name is kept for those who have been erased."), field)
    return clean_text(name, field, required=True)


def _set_spellings(member: Member, spellings: Sequence[str]) -> None:
    distinct = {folded(spelling): spelling for spelling in spellings}
    member.other_spellings = [spelling for key, spelling in distinct.items() if key != folded(member.name)]
    if len(member.other_spellings) > MAX_SPELLINGS:
        detail = _("A member has at most %(count)d other spellings.") % {"count": MAX_SPELLINGS}
        raise Refusal(Code.INVALID, detail, "other_spellings")


def _tie(roster: Roster, member: Member, user: User | None) -> None:
    if user and (other := roster.with_account(user.pk)) and other != member:
        detail = _("“%(name)s” has that account. If they are the same person, merge the two.") % {"name": other.name}
        raise Refusal(Code.CONFLICT, detail, "username")
    member.user = user


def _free_number(roster: Roster, number: int) -> int:
    if other := roster.by_number.get(number):
        detail = _("Number %(number)d belongs to %(name)s.") % {"number": number, "name": other.name}
        raise Refusal(Code.CONFLICT, detail, "number")
    return number


def _undo_merges(member: Member, players: Sequence[Player], by: User | None) -> list[Player]:
    """Give back the players of each merged name that is no longer a spelling, and return them."""
    released, spellings = [], set(map(folded, member.spellings))
    for name in [name for name in member.merged_players if folded(name) not in spellings]:
        ids = set(member.merged_players.pop(name))
        rename_players(theirs := [player for player in players if player.pk in ids], name, by)
        released += theirs
    if member.user_id in {player.user_id for player in released}:
        member.user = None
    MemberResult.objects.filter(player__in=released).delete()
    return released
