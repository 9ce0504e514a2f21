"""Keeps matchmaking from seating a player who is busy at another table."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from games.lobby.models import QueueEntry, QueueStatus
from games.lobby.paces import Pace, pace_of
from games.rules.terms import Status
from games.tables import store
from games.tables.models import Participant
from games.tables.table import Table

_MAX_LOADED = 4
"""Of an entry's games, the last to change. One that is live changes often, and a player may have hundreds of others."""


class _Game(NamedTuple):
    updated_at: datetime
    table_id: str
    user_id: str
    turn_seconds: int | None


def free_to_play(entries: Sequence[QueueEntry], now: datetime) -> list[QueueEntry]:
    """Returns the entries that may be seated now. One whose player has since begun a live game is cancelled."""
    games: defaultdict[str, list[_Game]] = defaultdict(list)
    limited = (entry for entry in entries if entry.pace != Pace.CORRESPONDENCE or entry.max_games > 1)
    user_ids = [place.user_id for entry in limited for place in entry.places.all()]
    in_play = Participant.objects.filter(user_id__in=user_ids, status=Status.PLAYING)
    for game in map(_Game._make, in_play.values_list("table__updated_at", "table", "user", "table__turn_seconds")):
        games[game.user_id].append(game)
    free = []
    for entry in entries:
        own = [game for place in entry.places.all() for game in games[place.user_id]]
        unchanged = QueueEntry.objects.filter(id=entry.id, status=entry.status)
        if entry.max_games > 1:
            is_busy = len(own) >= entry.max_games
        else:
            tables = [(store.load(game.table_id), game.user_id) for game in _maybe_live(own, entry.since)]
            if any(_is_live(table) and (store.started_at(table) or now) > entry.since for table, _ in tables):
                unchanged.update(status=QueueStatus.CANCELLED, since=now)
                continue
            is_busy = any(_is_short(table.setup.turn_seconds) and not _is_away(table, each) for table, each in tables)
        if is_busy != entry.is_busy:
            unchanged.update(is_busy=is_busy)
        if not is_busy:
            free.append(entry)
    return free


def _maybe_live(games: list[_Game], queued_at: datetime) -> list[_Game]:
    may_matter = (
        game
        for game in games
        if _is_short(game.turn_seconds) or (not game.turn_seconds and game.updated_at > queued_at)
    )
    return sorted(may_matter, reverse=True)[:_MAX_LOADED]


def _is_short(turn_seconds: int | None) -> bool:
    return pace_of(turn_seconds) is not Pace.CORRESPONDENCE


def _is_live(table: Table) -> bool:
    """Friends often play with no clock. Bots alone can wait."""
    return _is_short(table.setup.turn_seconds) or (table.setup.turn_seconds is None and len(table.user_ids) > 1)


def _is_away(table: Table, user_id: str) -> bool:
    seat = table.seat_of(user_id)
    return seat is None or table.state.chair(seat).away
