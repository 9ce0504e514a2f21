"""Removes a person's name from tournaments. Their scores stay, since other results depend on them."""

import re

from django.db.models import QuerySet
from django.db.models.functions import Length

from accounts.fields import DELETED_NAME
from accounts.models import User
from games.tournaments.models import AuditEntry, Player, Tournament
from games.tournaments.selectors.access import entries_of
from games.tournaments.services.adjustments import withdraw_entry
from games.tournaments.services.common import locked
from games.tournaments.services.roster import remove_player


def forget(user: User) -> None:
    played_in = Player.objects.filter(user=user).values_list("entry__tournament_id", flat=True)
    for tournament_id in sorted(set(played_in)):
        with locked(tournament_id) as tournament:
            _forget_in(tournament, user)


def forget_players(players: QuerySet[Player]) -> None:
    """Remove these players' names and accounts. The caller holds their tournaments' locks."""
    _censor_log(players)
    players.update(name=DELETED_NAME, user=None)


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
    for player in players.select_related("entry__tournament").order_by(Length("name").desc()):
        _censor_reasons(player.entry.tournament, player)
    # What an organiser wrote about an entry may tell who it was in other words.
    AuditEntry.objects.filter(entry__in=players.values("entry")).update(reason="")


def _censor_reasons(tournament: Tournament, player: Player) -> None:
    """Remove the player's name from reasons logged since they entered."""
    # No earlier and no other name, or anyone could erase a phrase from the log by taking it as their name.
    naming = re.compile(rf"(?<!\w){re.escape(player.name)}(?!\w)", re.IGNORECASE)
    for logged in tournament.audit_log.filter(at__gte=player.entry.created_at).exclude(reason=""):
        if (censored := naming.sub(DELETED_NAME, logged.reason)) != logged.reason:
            logged.reason = censored
            logged.save(update_fields=["reason"])
