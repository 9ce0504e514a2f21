"""Clubs' part in a change to a tournament, and in deleting and exporting an account."""

from typing import Any

from django.dispatch import receiver

from accounts import signals
from accounts.models import User
from games.clubs.models import Club, Member
from games.clubs.services import members, results
from games.tournaments.models import Tournament
from games.tournaments.signals import tournament_changed


@receiver(tournament_changed)
def follow_tournament(tournament: Tournament, **_: Any) -> None:
    results.follow(tournament)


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
