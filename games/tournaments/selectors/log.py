"""Reads the audit log, and finds its names. The log itself stores none, so that they can be erased."""

from collections.abc import Iterator

from django.conf import settings
from django.db.models import QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from games.tournaments.models import Action, AuditEntry, Player, Tournament
from games.tournaments.models.entries import joined_names
from games.tournaments.selectors.views import LogLineView


def log_lines(tournament: Tournament) -> QuerySet[AuditEntry]:
    return tournament.audit_log.select_related("actor", "entry").prefetch_related("entry__players")


def log_line_view(line: AuditEntry) -> LogLineView:
    number = line.entry.number if line.entry else None
    return LogLineView(line.at, line.who, line.action, number, subject_of(line), line.detail, line.reason)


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
            if line.detail in _in_every_language(leaver) and leaver.position in seated:
                return _("%(substitute)s for %(leaver)s") % {
                    "substitute": seated[leaver.position].name,
                    "leaver": leaver.name,
                }
    return joined_names([player.name for player in seated.values()])


def _in_every_language(player: Player) -> Iterator[str]:
    for code in dict(settings.LANGUAGES):
        with translation.override(code):
            written = f"{player}."
        yield written
