"""Clubs' part in a change to a tournament, and in deleting and exporting an account."""

from typing import Any

from django.dispatch import receiver

from accounts import signals
from accounts.models import User
from games.clubs.models import Club, Member
from games.clubs.selectors.access import organised_by
from games.clubs.services import evenings, members, results
from games.tournaments.models import Tournament
from games.tournaments.signals import tournament_changed, tournament_copied


@receiver(tournament_changed)
def follow_tournament(tournament: Tournament, **_: Any) -> None:
    results.follow(tournament)


@receiver(tournament_copied)
def keep_in_the_club(earlier: Tournament, tournament: Tournament, by: User, **_: Any) -> None:
    if club := organised_by(by).filter(evenings__tournament=earlier).first():
        evenings.add_evening(club_id=club.pk, by=by, tournament_id=tournament.pk)


@receiver(signals.account_erasing)
def erase_guests(user: User, **_: Any) -> None:
    """A guest's name came from the account. A member's is on the club's own list, and only loses the account."""
    for guest in Member.objects.filter(user=user, is_guest=True):
        members.erase_member(member_id=guest.pk, by=None)


@receiver(signals.export_requested)
def export_memberships(user: User, **_: Any) -> dict[str, Any]:
    shown = ("club_id", "club__name", "number", "name", "other_spellings", "category", "is_guest", "has_left")
    return {
        "club_memberships": list(Member.objects.filter(user=user).values(*shown)),
        "clubs_organised": list(Club.objects.filter(organisers=user).values("id", "name", "created_at")),
    }
