"""Rebuilds a table as it was between two of its versions."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from games.rules.apply import apply
from games.rules.events import TurnTaken
from games.tables import clocks
from games.tables.table import LoggedEvent, Table


def between(before: Table, after: Table, events: list[LoggedEvent]) -> Iterator[Table]:
    """The table as each move in `events` found it, other than `before`. The players and setup are those of `after`."""
    previous, state = before, before.state
    for last, following in pairwise(events):
        state = apply(state, last.event)
        if isinstance(following.event, TurnTaken):
            table = replace(after, state=state, due_at=previous.due_at)
            yield (previous := replace(table, due_at=clocks.next_due(previous, table, last.at)))
