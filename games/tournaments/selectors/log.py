"""Finds the names for the audit log. The log itself stores none, so that they can be erased."""

from games.tournaments.models import Action, AuditEntry, Player
from games.tournaments.models.entries import joined_names


def subject_of(line: AuditEntry) -> str:
    """Name those who played for the line's entry at that time, and not their later substitutes."""
    players = list(line.entry.players.all()) if line.entry else []
    left = [player for player in players if player.replaced_at and player.replaced_at <= line.at]
    seated: dict[int, Player] = {}
    for player in players:
        if player not in left:
            seated.setdefault(player.position, player)
    if line.action == Action.SUBSTITUTED:
        for leaver in reversed(left):
            if line.detail == f"{leaver}." and leaver.position in seated:
                return f"{seated[leaver.position].name} for {leaver.name}"
    return joined_names([player.name for player in seated.values()])
