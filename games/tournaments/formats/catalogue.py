"""The registry of formats. To add one, write its module, name it in `FormatName` and list it here."""

from games.tournaments.formats.base import Format
from games.tournaments.formats.drive import Drive
from games.tournaments.formats.duplicate import Howell, Mitchell
from games.tournaments.formats.knockout import Knockout
from games.tournaments.formats.plan import FormatName, Plan
from games.tournaments.formats.records import Field, History, Pairing
from games.tournaments.formats.round_robin import RoundRobin
from games.tournaments.formats.swiss import Swiss

FORMATS: dict[FormatName, Format] = {
    FormatName.DRIVE: Drive(),
    FormatName.SWISS: Swiss(),
    FormatName.ROUND_ROBIN: RoundRobin(),
    FormatName.KNOCKOUT: Knockout(),
    FormatName.MITCHELL: Mitchell(),
    FormatName.HOWELL: Howell(),
}


def has_next_round(plan: Plan, field: Field, history: History) -> bool:
    """Whether a round is left to pair, with enough entries to fill a table."""
    enough = len(field.active) >= plan.entries_per_table
    return enough and len(history) < FORMATS[plan.format].total_rounds(plan, field, history)


def next_round(plan: Plan, field: Field, history: History) -> Pairing | None:
    return FORMATS[plan.format].pair(plan, field, history) if has_next_round(plan, field, history) else None
