"""Clubs' part in a change to a tournament, and in renaming, deleting and exporting an account."""

from typing import Any

from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext

from accounts import signals
from accounts.departures import Obstacle
from accounts.models import User
from games.clubs.models import Club, Member
from games.clubs.selectors.access import organised_by
from games.clubs.services import erasure, evenings, results
from games.tournaments.models import Tournament
from games.tournaments.selectors.access import run_only_by
from games.tournaments.signals import tournament_changed, tournament_copied


@receiver(tournament_changed)
def follow_tournament(tournament: Tournament, **_: Any) -> None:
    results.follow(tournament.pk)


@receiver(tournament_copied)
def keep_in_the_club(earlier: Tournament, tournament: Tournament, by: User, **_: Any) -> None:
    if club := organised_by(by).filter(evenings__tournament=earlier).first():
        evenings.add_evening(club_id=club.pk, by=by, tournament_id=tournament.pk)


@receiver(signals.name_replaced)
def rename_member(user: User, old_names: set[str], **_: Any) -> None:
    erasure.replace_name(user, old_names)


@receiver(signals.account_leaving)
def clubs_left_behind(user: User, leaving: set[str], **_: Any) -> list[Obstacle]:
    text = gettext(
        "The club “%(name)s” would have no organiser. First add one under “Who runs it” in its settings,"
        " or delete the club."
    )
    return [
        Obstacle(text % {"name": club.name}, reverse("admin:club-settings", args=[club.pk]))
        for club in run_only_by(Club.objects.all(), user, leaving)
    ]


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
