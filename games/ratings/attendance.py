"""Reads from a game's log how much of it each player played."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from games.rules.events import Event, SeatTaken, TrickWon, TurnTaken
from games.rules.seats import SEATS, Seat
from games.rules.terms import By
from games.tables import formats
from games.tables.models import EventRow


@dataclass
class Turns:
    """The turns of one seat, as they concern the player who ended the game in it."""

    taken: int = 0
    missed: int = 0
    missed_at_end: int = 0
    before_joining: int = 0

    @property
    def total(self) -> int:
        return self.taken + self.missed + self.before_joining


@dataclass(frozen=True)
class Attendance:
    tricks: int
    turns: dict[Seat, Turns]


def attendance_of(log: Iterable[Event]) -> Attendance:
    tricks, turns = 0, {seat: Turns() for seat in SEATS}
    for event in log:
        if isinstance(event, TurnTaken):
            own = turns[event.seat]
            if event.by is By.PLAYER:
                own.taken, own.missed_at_end = own.taken + 1, 0
            else:
                own.missed, own.missed_at_end = own.missed + 1, own.missed_at_end + 1
        elif isinstance(event, TrickWon):
            tricks += 1
        elif isinstance(event, SeatTaken):
            turns[event.seat] = Turns(before_joining=turns[event.seat].total)
    return Attendance(tricks, turns)


def read_logs(table_ids: Iterable[str]) -> Iterator[tuple[str, list[Event]]]:
    """Yields the logs of finished games, from one query."""
    rows = EventRow.objects.filter(table_id__in=table_ids).order_by("table_id", "seq")
    for table_id, log in groupby(rows.values_list("table_id", "data", "format").iterator(), itemgetter(0)):
        yield table_id, [formats.read_event(data, format) for _, data, format in log]
