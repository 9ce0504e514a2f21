"""Where a table's players go next: from the draw if it is made, and else as far as it can be foreseen."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec import Struct
from msgspec.structs import replace

from games.rules.seats import Seat, Team
from games.tournaments.formats.catalogue import next_round
from games.tournaments.formats.plan import FormatName
from games.tournaments.formats.records import Outcome, Pairing
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import side_view

SEAT_NAMES = {
    Seat.N: gettext_lazy("North"),
    Seat.E: gettext_lazy("East"),
    Seat.S: gettext_lazy("South"),
    Seat.W: gettext_lazy("West"),
    Team.NS: gettext_lazy("North-South"),
    Team.EW: gettext_lazy("East-West"),
}
_SEATS = {Team.NS: (Seat.N, Seat.S), Team.EW: (Seat.E, Seat.W)}


class Move(Struct, frozen=True):
    name: str
    where: str


def foreseen(progress: Progress, table_number: int, outcome: Outcome) -> list[Move]:
    """Say where the players go if their table ends so. It is empty if that hangs on the whole room, as in a Swiss."""
    if not (progress.plan.format is FormatName.DRIVE or progress.tournament.system.has_fixed_schedule):
        return []
    *earlier, latest = progress.history
    draws = []
    # Draw the next round as if North-South won at every open table, and then East-West. What both agree on is known.
    for loser in Team:
        ended = [
            replace(match, outcome=outcome if match.table == table_number else match.outcome or Outcome(forfeit=loser))
            for match in latest.matches
        ]
        history = [*earlier, replace(latest, meetings=tuple(ended))]
        if (draw := next_round(progress.plan, progress.field, history)) is None:
            return []
        draws.append(draw)
    return [_move(progress, entry, table_number, draws) for entry in _entries_at(latest, table_number)]


def drawn(progress: Progress, table_number: int) -> list[Move]:
    """Say where those who left this table after the round before are sitting in the latest one."""
    if len(progress.history) < 2:
        return []
    before, latest = progress.history[-2:]
    still_here = _entries_at(latest, table_number)
    left = [entry for entry in _entries_at(before, table_number) if entry not in still_here]
    return [_move(progress, entry, table_number, [latest]) for entry in left]


def _move(progress: Progress, entry: int, table_number: int, draws: Sequence[Pairing]) -> Move:
    places = {_place(draw, entry) for draw in draws}
    tables = {table for table, _seat in places}
    table, seat = places.pop()
    if len(tables) > 1:
        where = _("Wait for the draw")
    elif table is None:
        where = _("Sit out this round") if entry in draws[0].byes else _("No more rounds to play")
    elif places or seat is None:
        where = _("Stay at table %(table)d") if table == table_number else _("Go to table %(table)d")
        where %= {"table": table}
    else:
        where = (
            _("Stay at table %(table)d, %(seat)s") if table == table_number else _("Go to table %(table)d, %(seat)s")
        )
        where %= {"table": table, "seat": SEAT_NAMES[seat]}
    return Move(side_view(progress, [entry]).name, where)


def _place(pairing: Pairing, entry: int) -> tuple[int | None, Seat | Team | None]:
    for match in pairing.matches:
        for team in Team:
            if entry in (side := match.side(team)):
                return match.table, _SEATS[team][side.index(entry)] if len(side) > 1 else team
    return None, None


def _entries_at(pairing: Pairing, table_number: int) -> Sequence[int]:
    match = next((each for each in pairing.matches if each.table == table_number), None)
    return match.ns + match.ew if match else ()
