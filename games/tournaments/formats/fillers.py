"""The policy for fillers: entries of bots that complete the last table, so that nobody sits out."""

from collections.abc import Sequence

from games.tournaments.formats.catalogue import FORMATS
from games.tournaments.formats.plan import Plan
from games.tournaments.formats.records import Field, History


def accepts_new_fillers(plan: Plan, round_number: int) -> bool:
    """Whether the format can add a filler in this round: a knockout never, a fixed schedule only in round 1."""
    system = FORMATS[plan.format]
    return not system.eliminates and (round_number == 1 or not system.has_fixed_schedule)


def choose_fillers(
    plan: Plan, field: Field, history: History, *, entries: Sequence[int], fillers: list[int], enabled: bool
) -> list[int]:
    """Choose which `fillers` play the next round beside `entries`. A negative number asks for a new filler."""
    is_fixed = FORMATS[plan.format].has_fixed_schedule
    # A fixed schedule keeps the place of an entry that has been given a bye.
    to_seat = entries if is_fixed else set(entries) - field.excused
    missing = -len(to_seat) % plan.entries_per_table
    if enabled and accepts_new_fillers(plan, len(history) + 1):
        return [*fillers, *range(-missing, 0)][:missing]
    if not (is_fixed and history):
        return []
    # In a fixed schedule, fillers leave only when a late entry evens the numbers, and return if those turn odd again.
    if missing and enabled:
        return fillers
    has_late_entry = not {*history[-1].seated, *history[-1].byes}.issuperset(entries)
    return [] if has_late_entry and not missing else [number for number in fillers if number in field.active]
