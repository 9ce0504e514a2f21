"""Removes a person's name from tournaments. Their scores stay, since other results depend on them."""

import re
from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Length

from accounts.fields import DELETED_NAME
from accounts.models import User
from games.tournaments.models import AuditEntry, Player, Tournament
from games.tournaments.selectors.access import entries_of
from games.tournaments.services.adjustments import withdraw_entry
from games.tournaments.services.common import locked
from games.tournaments.services.renaming import rename_players
from games.tournaments.services.roster import remove_player


@transaction.atomic
def forget(user: User) -> None:
    played_in = Tournament.objects.filter(pk__in=Player.objects.filter(user=user).values("entry__tournament"))
    # All at once, since the end of a change to one may take a lock that must come after any tournament's.
    for tournament_id in list(played_in.select_for_update().order_by("pk").values_list("pk", flat=True)):
        with locked(tournament_id) as tournament:
            _forget_in(tournament, user)


def forget_players(
    players: Sequence[Player], names: Sequence[str], tournaments: Sequence[Tournament], by: User | None
) -> None:
    """Remove one person's players from locked tournaments, and the person's names from those tournaments' logs."""
    stored = Player.objects.filter(pk__in=[player.pk for player in players])
    _censor_log(stored)
    for name in sorted(names, key=len, reverse=True):
        _censor(AuditEntry.objects.filter(tournament__in=tournaments), name)
    rename_players(players, DELETED_NAME, by)
    stored.update(user=None)
    for tournament in tournaments:
        tournament.mark_changed()


def _forget_in(tournament: Tournament, user: User) -> None:
    players = Player.objects.filter(entry__tournament=tournament, user=user)
    _censor_log(players)
    entry = entries_of(user.id).filter(tournament=tournament).first()
    if entry and not tournament.has_begun:
        remove_player(tournament, entry, user)
    elif entry and not tournament.is_over:
        partner_is_left = entry.players.filter(replaced_at=None, user__isnull=False).exclude(user=user).exists()
        if tournament.is_online and not partner_is_left:
            withdraw_entry(tournament, entry, None, "", [user.id])
    players.update(name=DELETED_NAME, user=None)


def _censor_log(players: QuerySet[Player]) -> None:
    for player in players.select_related("entry").order_by(Length("name").desc()):
        # No earlier and no other name, or anyone could erase a phrase from the log by taking it as their name.
        since_entering = AuditEntry.objects.filter(
            tournament=player.entry.tournament_id, at__gte=player.entry.created_at
        )
        _censor(since_entering, player.name)
    # What an organiser wrote about an entry may tell who it was in other words.
    AuditEntry.objects.filter(entry__in=players.values("entry")).update(reason="")


def _censor(log: QuerySet[AuditEntry], name: str) -> None:
    naming = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
    for logged in log.exclude(reason=""):
        if (censored := naming.sub(DELETED_NAME, logged.reason)) != logged.reason:
            logged.reason = censored
            logged.save(update_fields=["reason"])
