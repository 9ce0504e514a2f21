"""Erases a member, or a name that staff have replaced. Their scores stay, since others' places rest on them."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.fields import DELETED_NAME
from accounts.models import User
from games.clubs.models import Member
from games.clubs.selectors.access import get_member
from games.clubs.selectors.roster import Roster
from games.clubs.services.clubs import lock_tournaments
from games.clubs.services.common import organising
from games.clubs.services.results import free_name
from games.tournaments.services.erasure import forget_players
from games.tournaments.services.renaming import replace_players_names
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.languages import folded


@transaction.atomic
def erase_member(*, member_id: str, by: User | None) -> None:
    """Remove a member's name and account from the club and its evenings."""
    tournaments = lock_tournaments(club_id := get_member(member_id).club_id)
    with organising(club_id, by) as club:
        players = Roster(club).players_of(member := get_member(member_id))
        for player in players:
            tournament = player.entry.tournament
            if player.user_id and tournament.is_online and not tournament.is_over:
                detail = _("They are entered in “%(name)s”. Finish it, or take them out of it, first.")
                raise Refusal(Code.WRONG_PHASE, detail % {"name": tournament.name})
        forget_players(players, member.spellings, tournaments, by)
        _blank(member)


def forget(user: User) -> None:
    """Erase the guests who were named after a deleted account. A name that the club typed only loses the account.

    Tournaments have forgotten the account by now, so this needs none of their locks.
    """
    for guest in Member.objects.filter(user=user, is_guest=True).order_by("club"):
        with organising(guest.club_id, None):
            if not guest.results.exclude(player__name=DELETED_NAME).exists():
                _blank(guest)


@transaction.atomic
def replace_name(user: User, old_names: Collection[str]) -> None:
    """Rename the guests and members who were named after an account. Another name that the club typed stays."""
    old = set(map(folded, old_names))
    club_ids = list(Member.objects.filter(user=user).order_by("club").values_list("club", flat=True))
    for club_id in club_ids:
        lock_tournaments(club_id)
    for club_id in club_ids:
        with organising(club_id, None) as club:
            roster = Roster(club)
            if (member := roster.with_account(user.pk)) is None:
                continue
            if member.is_guest or folded(member.name) in old:
                member.name = free_name(roster, user.name, member)
                in_a_hall = [each for each in roster.players_of(member) if not each.user_id]
                replace_players_names(in_a_hall, member.name, old_names)
            dropped = old | {folded(member.name)}
            member.other_spellings = [each for each in member.other_spellings if folded(each) not in dropped]
            # Undoing such a merge would bring the old name back.
            member.merged_players = {
                name: ids for name, ids in member.merged_players.items() if folded(name) not in dropped
            }
            member.save()


def _blank(member: Member) -> None:
    if member.results.exists():
        kept = {"id": member.pk, "club_id": member.club_id, "number": member.number, "is_guest": member.is_guest}
        Member(**kept, name=DELETED_NAME, has_left=True, is_erased=True).save(force_update=True)
    else:
        member.delete()
