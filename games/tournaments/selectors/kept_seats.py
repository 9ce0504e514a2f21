"""What the lists say about those who can't move, and which table can be kept for them."""

from django.utils.translation import gettext as _
from msgspec import Struct

from games.tournaments.formats.kept_seats import homes
from games.tournaments.formats.plan import FormatName
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import side_view


class SeatNote(Struct, frozen=True):
    table: int
    """Where that entry plays in the latest round."""
    text: str


def seat_notes(progress: Progress) -> list[SeatNote]:
    """Explain the latest round's kept seats. In a drive, a note overrules how players move at its table."""
    kept, is_drive = kept_tables(progress), progress.plan.format is FormatName.DRIVE
    notes = []
    # Players who keep their own cards have moved on by themselves.
    now = kept if progress.plan.self_scored and progress.history else tables_now(progress)
    for table, number in sorted((table, number) for number, table in now.items() if number in kept):
        if table != kept[number]:
            text = _("%(name)s has a seat kept at table %(kept)d, but must go to table %(table)d for this round.")
        elif is_drive:
            text = _("%(name)s stays at table %(table)d, so the other side always moves from there.")
        else:
            text = _("%(name)s stays at table %(table)d.")
        name = side_view(progress, [number]).name
        notes.append(SeatNote(table, text % {"name": name, "table": table, "kept": kept[number]}))
    return notes


def kept_tables(progress: Progress) -> dict[int, int]:
    """The table at which each entry stays. A drive and a Mitchell can keep only the tables that they use."""
    if progress.history and progress.plan.format is FormatName.DRIVE:
        return homes(progress.field, len(progress.history[-1].matches))
    if progress.history and progress.plan.format is FormatName.MITCHELL:
        return {number: table for number, table in stationary(progress).items() if number in progress.field.kept_tables}
    return dict(progress.field.kept_tables)


def stationary(progress: Progress) -> dict[int, int]:
    """The table of each pair that stays, in a Mitchell that has been drawn."""
    return {number: table for table, number in enumerate(progress.history[-1].lineup[::2], 1) if number}


def tables_now(progress: Progress) -> dict[int, int]:
    """The table of each entry that has a seat in the latest round."""
    return {number: m.table for pairing in progress.history[-1:] for m in pairing.matches for number in m.ns + m.ew}
