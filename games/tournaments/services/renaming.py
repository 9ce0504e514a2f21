"""Changes one person's name in several tournaments."""

import re
from collections.abc import Collection, Sequence

from django.db import transaction

from accounts.models import User
from games.tournaments.models import Action, AuditEntry, Player, Tournament
from games.tournaments.services.common import audit


def rename_players(players: Sequence[Player], name: str, by: User | None) -> None:
    """The caller holds their tournaments' locks."""
    for player in players:
        if player.name != name:
            player.name = name
            player.save(update_fields=["name"])
            player.entry.tournament.mark_changed()
            audit(player.entry.tournament, by, Action.ENTRY_CHANGED, entry=player.entry)


@transaction.atomic
def replace_name(user: User, old_names: Collection[str]) -> None:
    """Give all the user's entries the name that staff chose."""
    players = Player.objects.filter(user=user)
    played_in = Tournament.objects.filter(pk__in=players.values("entry__tournament"))
    list(played_in.select_for_update().order_by("pk").values_list("pk"))
    replace_players_names(list(players.select_related("entry__tournament")), user.name, old_names)


def replace_players_names(players: Sequence[Player], name: str, old_names: Collection[str]) -> None:
    """Like `rename_players`, but also in the reasons that organisers have written since each player entered."""
    for player in players:
        # The new name is matched too, so that an old one that is part of it is not replaced again.
        names = sorted({name, player.name, *old_names}, key=len, reverse=True)
        naming = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE)
        log = AuditEntry.objects.filter(tournament=player.entry.tournament_id, at__gte=player.entry.created_at)
        for logged in log.exclude(reason=""):
            if (reason := naming.sub(lambda _match: name, logged.reason)) != logged.reason:
                logged.reason = reason
                logged.save(update_fields=["reason"])
    rename_players(players, name, None)
