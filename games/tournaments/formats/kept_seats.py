"""Seats for entries that can't move. Each has a table of its own, and sits North there if the format allows."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import TypeVar

from msgspec.structs import replace

from games.tournaments.formats.records import Field, History, Match, Pairing

_Seat = TypeVar("_Seat", bound=int | None)


def homes(field: Field, tables: int) -> dict[int, int]:
    """Return the kept tables among tables 1 to `tables`. One that is not in use is replaced by the first free one."""
    kept = {entry: table for entry, table in field.kept_tables.items() if table <= tables}
    free = (table for table in range(1, tables + 1) if table not in kept.values())
    return kept | dict(zip(sorted(field.kept_tables.keys() - kept.keys()), free, strict=False))


def in_kept_seats(seats: Sequence[_Seat], field: Field, per_table: int) -> list[_Seat]:
    """Let each entry that can't move change places with whoever has the first seat of its table."""
    seated = list(seats)
    for entry, table in homes(field, len(seated) // per_table).items():
        for here in [place for place, holder in enumerate(seated) if holder == entry]:
            home = (table - 1) * per_table
            if here // per_table == table - 1:  # Turn the table, so that partners stay partners.
                seated[home : home + per_table] = [seated[home + (seat ^ (here - home))] for seat in range(per_table)]
            else:
                seated[here], seated[home] = seated[home], seated[here]
    return seated


def at_kept_tables(pairing: Pairing, field: Field, history: History, *, may_turn: bool) -> Pairing:
    """Bring each match to the table of a pair in it that can't move. Who meets whom does not change.

    If both pairs have a table, the one that has moved less often moves. With `may_turn`, the other sits North-South.
    """
    if not (kept := field.kept_tables):
        return pairing
    moves = Counter(e for each in history for m in each.matches for e in m.ns + m.ew if kept.get(e, m.table) != m.table)
    hosted: list[Match] = []
    others: list[Match] = []
    for match in pairing.matches:
        if host := max((e for e in match.ns + match.ew if e in kept), key=moves.__getitem__, default=None):
            ns, ew = (match.ew, match.ns) if may_turn and host in match.ew else (match.ns, match.ew)
            hosted.append(replace(match, table=kept[host], ns=ns, ew=ew))
        else:
            others.append(match)
    # A pair that sits out stays where it is, so its table is not used.
    taken = {match.table for match in hosted} | {kept[entry] for entry in pairing.byes if entry in kept}
    in_use = taken | {match.table for match in others}
    free = (table for table in count(1) if table not in in_use)
    others = [replace(match, table=next(free)) if match.table in taken else match for match in others]
    return replace(pairing, meetings=tuple(sorted(hosted + others, key=lambda match: match.table)))
