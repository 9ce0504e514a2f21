"""The organiser's changes to the draw: swapping two entries, and keeping a seat for one that can't move."""

from django.utils.translation import gettext as _

from accounts.models import User
from games.tournaments.formats.base import MAX_ENTRIES
from games.tournaments.formats.plan import FormatName
from games.tournaments.models import Action, Entry, EntryStatus, Round, Tournament
from games.tournaments.selectors.kept_seats import kept_tables, stationary, tables_now
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.ways_back import not_paired, why_not_swap
from games.tournaments.services.common import audit, get_entry, organising, require_playing
from whist_service.kernel.errors import Code, Refusal

MAX_TABLE = MAX_ENTRIES // 2


def swap(
    *, tournament_id: str, by: User, round_number: int, entry_number: int, other_number: int, reason: str = ""
) -> None:
    """Let two entries change places in a round that has not begun: seats, byes and positions in the schedule."""
    with organising(tournament_id, by) as tournament:
        if (paired := tournament.rounds.filter(number=round_number).first()) is None:
            raise not_paired(round_number)
        if refusal := why_not_swap(tournament, paired):
            raise refusal
        if entry_number == other_number:
            raise Refusal(Code.INVALID, _("Choose two different entries."), "other_number")
        entry, other = get_entry(tournament, entry_number), get_entry(tournament, other_number)
        _require_free_to_move(Progress(tournament), paired, entry, other)
        exchange = {entry_number: other_number, other_number: entry_number}

        def swapped(numbers: list[int]) -> list[int]:
            return [exchange.get(number, number) for number in numbers]

        for match in paired.matches.all():
            if exchange.keys() & {*match.ns, *match.ew}:
                match.ns, match.ew = swapped(match.ns), swapped(match.ew)
                match.save(update_fields=["ns", "ew"])
        paired.byes, paired.lineup = swapped(paired.byes), swapped(paired.lineup)
        paired.save(update_fields=["byes", "lineup"])
        if round_number == 1:  # Later rounds settle their ties by this order.
            entry.draw, other.draw = other.draw, entry.draw
            Entry.objects.bulk_update([entry, other], ["draw"])
        numbers = {"round": round_number, "entry": entry_number, "other": other_number}
        audit(
            tournament,
            by,
            Action.SWAPPED,
            lambda: _("Round %(round)d: entries %(entry)d and %(other)d changed places.") % numbers,
            reason,
            entry,
        )


def keep_seat(*, tournament_id: str, by: User, entry_number: int, table_number: int | None, reason: str = "") -> None:
    """Keep an entry at one table from the next pairing on. With no table, it moves like the others again."""
    with organising(tournament_id, by) as tournament:
        entry = get_entry(tournament, entry_number)
        if entry.kept_table == table_number:
            return
        if table_number is not None:
            _require_table_to_keep(tournament, entry, table_number)
            # An entry that is not playing gives way, so that it can't come back to a table that is taken.
            tournament.entries.filter(kept_table=table_number).update(kept_table=None)
        entry.kept_table = table_number
        entry.save(update_fields=["kept_table"])
        audit(tournament, by, Action.SEAT_KEPT, lambda: _about_a_seat(entry), reason, entry)


def _require_free_to_move(progress: Progress, paired: Round, *entries: Entry) -> None:
    tables, kept = tables_now(progress), kept_tables(progress)
    for entry in entries:
        require_playing(entry)
        if entry.number in paired.excused:
            why = _("%(name)s asked to sit out this round. To change that, undo the draw and take back the bye.")
        elif entry.number not in tables and entry.number not in paired.byes:
            why = _("%(name)s is not in this draw. Undo it, and draw again.")
        elif entry.number in kept and kept[entry.number] == tables.get(entry.number):
            why = _("%(name)s has a kept seat. Give that up first, or swap someone else.")
        else:
            continue
        raise Refusal(Code.CONFLICT, why % {"name": entry.name})


def _require_table_to_keep(tournament: Tournament, entry: Entry, table: int) -> None:
    if tournament.is_online:
        raise Refusal(Code.INVALID, _("Online, nobody has to move."))
    require_playing(entry)
    if not 1 <= table <= MAX_TABLE:
        raise Refusal(Code.INVALID, _("A table's number is from 1 to %(last)d.") % {"last": MAX_TABLE}, "table_number")
    if holder := tournament.entries.filter(kept_table=table, status=EntryStatus.ACTIVE).first():
        detail = _("%(name)s stays at table %(table)d already. Choose another table.")
        raise Refusal(Code.CONFLICT, detail % {"name": holder.name, "table": table}, "table_number")
    is_fixed = tournament.format == FormatName.MITCHELL and tournament.has_begun
    if is_fixed and stationary(Progress(tournament)).get(entry.number) != table:
        detail = _(
            "Once a Mitchell is drawn, only a pair that began North-South can stay, and only at its own table. "
            "Until round 1 has a score, you can swap this pair with one of those."
        )
        raise Refusal(Code.CONFLICT, detail, "table_number")


def _about_a_seat(entry: Entry) -> str:
    numbers = {"number": entry.number, "table": entry.kept_table}
    if entry.kept_table:
        return _("Entry %(number)d stays at table %(table)d.") % numbers
    return _("Entry %(number)d moves like the others again.") % numbers
