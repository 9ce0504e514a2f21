"""Clubs' part in a change to a tournament, and in deleting and exporting an account."""

from typing import Any

from django.dispatch import receiver

from accounts import signals
from accounts.models import User
from games.clubs.models import Club, Member
from games.clubs.selectors.access import organised_by
from games.clubs.services import erasure, evenings, results
from games.tournaments.models import Tournament
from games.tournaments.signals import tournament_changed, tournament_copied


@receiver(tournament_changed)
def follow_tournament(tournament: Tournament, **_: Any) -> None:
    results.follow(tournament.pk)


@receiver(tournament_copied)
def keep_in_the_club(earlier: Tournament, tournament: Tournament, by: User, **_: Any) -> None:
    if club := organised_by(by).filter(evenings__tournament=earlier).first():
        evenings.add_evening(club_id=club.pk, by=by, tournament_id=tournament.pk)


@receiver(signals.account_erasing)
def forget_account(user: User, **_: Any) -> None:
    erasure.forget(user)


@receiver(signals.export_requested)
def export_memberships(user: User, **_: Any) -> dict[str, Any]:
    shown = ("club_id", "club__name", "number", "name", "other_spellings", "category", "is_guest", "has_left")
    return {
        "club_memberships": list(Member.objects.filter(user=user).values(*shown)),
        "clubs_organised": list(Club.objects.filter(organisers=user).values("id", "name", "created_at")),
    }
