"""Keeps matchmaking from seating a player who is busy at another table."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from games.lobby.models import QueueEntry, QueueStatus
from games.lobby.paces import Pace, pace_of
from games.rules.terms import Status
from games.tables import store
from games.tables.models import Participant
from games.tables.table import Table


def free_to_play(entries: Sequence[QueueEntry], now: datetime) -> list[QueueEntry]:
    """Returns the entries that may be seated now. One whose player has since begun a live game is cancelled."""
    games: defaultdict[str, list[Table]] = defaultdict(list)
    user_ids = [place.user_id for entry in entries if _has_limit(entry) for place in entry.places.all()]
    for row in Participant.objects.filter(user_id__in=user_ids, status=Status.PLAYING).select_related("table"):
        games[row.user_id].append(store.from_row(row.table))
    free = []
    for entry in entries:
        seats = [(table, place.user_id) for place in entry.places.all() for table in games[place.user_id]]
        if entry.max_games > 1:
            is_busy = len(seats) >= entry.max_games
        elif is_busy := any(_is_live(table) and _began_after(table, entry.since) for table, _ in seats):
            QueueEntry.objects.filter(id=entry.id, status=entry.status).update(status=QueueStatus.CANCELLED, since=now)
        else:
            is_busy = any(_has_short_clock(table) and not _is_away(table, user_id) for table, user_id in seats)
        if not is_busy:
            free.append(entry)
    return free


def _has_limit(entry: QueueEntry) -> bool:
    return entry.pace != Pace.CORRESPONDENCE or entry.max_games > 1


def _has_short_clock(table: Table) -> bool:
    return pace_of(table.setup.turn_seconds) is not Pace.CORRESPONDENCE


def _is_live(table: Table) -> bool:
    """Friends often play with no clock. Bots alone can wait."""
    return _has_short_clock(table) or (table.setup.turn_seconds is None and len(table.user_ids) > 1)


def _began_after(table: Table, time: datetime) -> bool:
    return (store.started_at(table) or time) > time


def _is_away(table: Table, user_id: str) -> bool:
    seat = table.seat_of(user_id)
    return seat is None or table.state.chair(seat).away
