"""Where pairs and boards go in duplicate. Positions, sets of boards and rounds count from 0."""

from functools import cache
from itertools import count
from random import Random

from msgspec import Struct

from games.tournaments.formats.howell_openings import OPENINGS


class Placing(Struct, frozen=True):
    ns: int
    ew: int
    board_set: int


def mitchell(tables: int, turn: int) -> list[Placing]:
    """Lay out a Mitchell round: North-South (even positions) stay, East-West go up a table, boards go down one.

    With an even number of tables, pairs would meet the same boards half way round. So the first and last tables
    share their boards, and one set rests between the middle two (a relay and a bye stand).
    """
    placings = []
    for table in range(tables):
        resting_before = tables % 2 == 0 and table >= tables // 2
        placings.append(Placing(2 * table, 2 * ((table - turn) % tables) + 1, (table + resting_before + turn) % tables))
    return placings


def balanced_howell(tables: int, turn: int, *, boards_travel: bool = True) -> list[Placing]:
    """Lay out a Howell round in which any two pairs hold the same cards about equally often over the whole movement.

    The last position stays at the last table, so that is the one left empty by an odd number of pairs.
    """
    size = 2 * tables - 1
    opening = [Placing(*map(int, table.split("-"))) for table in OPENINGS[tables].split()]
    if not boards_travel:
        # Turning a table back to the round in which it has the first set keeps who holds which cards on each set.
        opening = [Placing(p.ns - p.board_set, p.ew - p.board_set, 0) for p in opening]
    opening.append(Placing(size, 0, 0))
    first_set = opening[0].board_set
    return [
        Placing(
            ns=size if p.ns == size else (p.ns + turn) % size,
            ew=(p.ew + turn) % size,
            board_set=(p.board_set - first_set + turn) % size,
        )
        for p in opening
    ]


def howell(tables: int, turn: int) -> list[Placing]:
    """Lay out a round of release 1.0's Howell: the last position stays at the first table, and all others rotate."""
    size = 2 * tables - 1
    moving = [Placing((p.ns + turn) % size, (p.ew + turn) % size, (p.board_set + turn) % size) for p in _opening(size)]
    return [Placing(size, turn, turn), *moving]


@cache
def _opening(size: int) -> list[Placing]:
    """Find a first round that, rotated `size` times, gives each pair every opponent and every board set once.

    It is the starter and adder of a Room square. None exists for two or three tables, which share their boards.
    """
    gaps = range(1, size // 2 + 1)
    if size <= 5:
        return [Placing(gap, size - gap, 0) for gap in gaps]
    for attempt in count():
        random = Random(attempt)
        seats = _starter(size, random, None)
        if seats and (boards := _starter(size, random, seats)):
            break
    placings = [Placing(seats[gap], (seats[gap] + gap) % size, (seats[gap] - boards[gap]) % size) for gap in gaps]
    return sorted(placings, key=lambda placing: placing.board_set)


def _starter(size: int, random: Random, unlike: dict[int, int] | None) -> dict[int, int]:
    """Split 1 to size - 1 into couples (low, low + gap), one for each gap, by hill climbing. Empty if it gets stuck.

    With `unlike`, each couple is also shifted from that starter's by an amount of its own, never 0.
    """

    def needs(gap: int, low: int) -> set[int]:
        # Shifts are held as negative numbers, beside the positions.
        return {low, (low + gap) % size} | ({-((unlike[gap] - low) % size)} if unlike else set())

    unplaced = list(range(1, size // 2 + 1))
    lows: dict[int, int] = {}
    holder: dict[int, int] = {}
    for _ in range(size**2):
        gap = unplaced.pop(int(random.random() * len(unplaced)))
        free = [position for position in range(1, size) if position not in holder]
        choices = [
            (len({holder[item] for item in wanted if item in holder}) + 1.2 * random.random(), low)
            for position in free
            for low in (position, (position - gap) % size)
            if 0 not in (wanted := needs(gap, low))
        ]
        if not choices:
            break
        lows[gap] = min(choices)[1]
        for other in sorted({holder[item] for item in needs(gap, lows[gap]) if item in holder}):
            unplaced.append(other)
            for item in needs(other, lows.pop(other)):
                del holder[item]
        holder.update(dict.fromkeys(needs(gap, lows[gap]), gap))
        if not unplaced:
            return lows
    return {}
