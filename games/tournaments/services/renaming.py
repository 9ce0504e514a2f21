"""Changes one person's name in several tournaments, whose locks the caller holds."""

from collections.abc import Sequence

from accounts.models import User
from games.tournaments.models import Action, Player
from games.tournaments.services.common import audit


def rename_players(players: Sequence[Player], name: str, by: User | None) -> None:
    for player in players:
        if player.name != name:
            player.name = name
            player.save(update_fields=["name"])
            player.entry.tournament.mark_changed()
            audit(player.entry.tournament, by, Action.ENTRY_CHANGED, entry=player.entry)
