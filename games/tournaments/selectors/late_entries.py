"""What is left for an entry that comes in after the start: its first round, and whether it can win a prize."""

from collections.abc import Sequence

from django.db.models import Count
from msgspec import Struct
from msgspec.structs import replace

from games.tournaments.formats.fillers import choose_fillers
from games.tournaments.formats.records import Field
from games.tournaments.formats.standings import played_too_little
from games.tournaments.models import EntryKind, Tournament
from games.tournaments.selectors.progress import Progress


class Forecast(Struct, frozen=True):
    """An entry's future as things stand. `first_round` is None if no round left to pair has a seat for it."""

    first_round: int | None
    total_rounds: int
    too_late_for_a_prize: bool


def next_number(progress: Progress) -> int:
    """The number that a new entry would get."""
    return max(progress.entries, default=0) + 1


def has_taken_part(progress: Progress, number: int) -> bool:
    return any(number in (*pairing.seated, *pairing.byes) for pairing in progress.history)


def has_a_round_left(tournament: Tournament) -> bool:
    """Whether a round would be left to pair with one more entry. A round robin grows to take it in."""
    if tournament.system.has_fixed_schedule:
        progress = Progress(tournament)
        return len(progress.rounds) < _total_rounds(progress, _field_with(progress, [next_number(progress)]))
    # Every reader of a tournament asks. These formats can be large, and only round 1's size decides their length.
    sizes = list(tournament.rounds.annotate(tables=Count("matches")).order_by("number").values_list("tables", "byes"))
    starters = sum(tables * tournament.plan.entries_per_table + len(byes) for tables, byes in sizes[:1])
    return len(sizes) < tournament.system.total_rounds(tournament.plan, Field(tuple(range(starters))), [])


def is_shortened(progress: Progress) -> bool:
    """Whether the number of rounds in the settings stops a fixed schedule before its end."""
    field, whole = _field_with(progress, [next_number(progress)]), replace(progress.plan, rounds=None)
    return progress.tournament.system.total_rounds(whole, field, progress.history) > _total_rounds(progress, field)


def forecast(progress: Progress, number: int) -> Forecast:
    return forecasts(progress, [number])[number]


def forecasts(progress: Progress, numbers: Sequence[int]) -> dict[int, Forecast]:
    """Look ahead for these entries, as if each were let in and had a partner. They need not exist yet."""
    joins = {other.number: entry.number for entry, other in progress.partners_to_assign.items() if other}
    plays_as = {number: joins.get(number, number) for number in numbers}
    field = _field_with(progress, list(plays_as.values()))
    total = _total_rounds(progress, field)
    first = _first_rounds(progress, field, total, set(plays_as.values()))
    too_late = played_too_little(progress.plan, field, progress.history)
    return {number: Forecast(first.get(entry), total, entry in too_late) for number, entry in plays_as.items()}


def _field_with(progress: Progress, numbers: Sequence[int]) -> Field:
    entries = list(dict.fromkeys([*progress.entries_to_pair, *numbers]))
    fillers = choose_fillers(
        progress.plan,
        progress.field,
        progress.history,
        entries=entries,
        fillers=sorted(number for number, entry in progress.entries.items() if entry.kind == EntryKind.FILLER),
        enabled=progress.tournament.uses_fillers,
    )
    withdrawn = tuple(number for number in progress.field.withdrawn if number not in {*entries, *fillers})
    return replace(progress.field, active=(*entries, *fillers), withdrawn=withdrawn)


def _total_rounds(progress: Progress, field: Field) -> int:
    # With too few for a table, the next to come may yet make one up.
    missing = progress.plan.entries_per_table - len(field.active)
    after = max(next_number(progress), *field.active) + 1
    field = replace(field, active=(*field.active, *range(after, after + missing)))
    return progress.tournament.system.total_rounds(progress.plan, field, progress.history)


def _first_rounds(progress: Progress, field: Field, total: int, wanted: set[int]) -> dict[int, int]:
    """A fixed schedule is paired ahead, since it needs no results. The other formats seat a newcomer at once."""
    system, history = progress.tournament.system, list(progress.history)
    is_known = system.has_fixed_schedule and not system.eliminates and len(field.active) > 1
    first: dict[int, int] = {}
    for number in range(len(history) + 1, total + 1):
        if is_known:
            history.append(system.pair(progress.plan, field, history))
        first = dict.fromkeys(history[-1].seated if is_known else field.available, number) | first
        if wanted <= first.keys():
            break
        field = replace(field, excused=frozenset())
    return first
