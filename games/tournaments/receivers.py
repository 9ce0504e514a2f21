"""Tournaments' part in renaming, deleting and exporting an account, in deleting an app, and in pending notices."""

from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext

from accounts import signals
from accounts.departures import Obstacle
from accounts.models import RegisteredApp, User
from games.tournaments.models import AuditEntry, Player, Tournament, TournamentStatus
from games.tournaments.selectors.access import made_through, run_only_by
from games.tournaments.selectors.notices import rounds_in_play
from games.tournaments.services import erasure, renaming
from whist_service.kernel import notices

notices.pending_source(rounds_in_play)


@receiver(signals.name_replaced)
def rename_player(user: User, old_names: set[str], **_: Any) -> None:
    renaming.replace_name(user, old_names)


@receiver(signals.account_leaving)
def tournaments_left_behind(user: User, leaving: set[str], **_: Any) -> list[Obstacle]:
    unfinished = Tournament.objects.exclude(status__in=[TournamentStatus.FINISHED, TournamentStatus.CANCELLED])
    text = gettext(
        "The tournament “%(name)s” would have no organiser. First add one under “Who runs it” in its settings,"
        " or finish or cancel it."
    )
    return [
        Obstacle(text % {"name": each.name}, reverse("admin:tournaments_tournament_change", args=[each.pk]))
        for each in run_only_by(unfinished, user, leaving)
    ]


@receiver(signals.account_erasing)
def forget_player(user: User, **_: Any) -> None:
    erasure.forget(user)


@receiver(pre_delete, sender=RegisteredApp)
def unlist_for_app(instance: RegisteredApp, **_: Any) -> None:
    """Without their app, the tournaments that it kept to itself would be listed to everyone."""
    if instance.keeps_to_itself:
        made_through(instance.pk).update(listed=False)


@receiver(signals.export_requested)
def export_entries(user: User, **_: Any) -> dict[str, Any]:
    players = Player.objects.filter(user=user).select_related("entry__tournament").order_by("entry__created_at")
    return {
        "tournament_entries": [
            {
                "tournament_id": player.entry.tournament_id,
                "tournament": player.entry.tournament.name,
                "number": player.entry.number,
                "name": player.name,
                "category": player.entry.category,
                "status": player.entry.status,
                "entered_at": player.entry.created_at,
            }
            for player in players
        ],
        "tournaments_organised": list(Tournament.objects.filter(organisers=user).values("id", "name", "created_at")),
        "tournament_actions": list(
            AuditEntry.objects.filter(actor=user).values("tournament_id", "at", "action", "detail", "reason")
        ),
    }
