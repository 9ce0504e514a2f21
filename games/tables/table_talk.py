"""Players who are in a game together may not reach each other by way of another table, or of a new name."""

from games.rules.terms import Status
from games.tables import store
from games.tables.models import Participant, TableRow
from games.tables.table import Occupant


def in_play_with(user_id: str) -> set[str]:
    mine = Participant.objects.filter(user_id=user_id, status=Status.PLAYING).values("table_id")
    return set(Participant.objects.filter(table_id__in=mine).values_list("user_id", flat=True)) - {user_id}


def kept_from_talking(user_id: str) -> set[str]:
    """Those in a rated or a tournament game with the user. They may not talk at other tables either."""
    rows = TableRow.objects.filter(participants__user_id=user_id, participants__status=Status.PLAYING)
    tables = (table for table in map(store.from_row, rows) if table.is_rated or table.setup.organised)
    return {each for table in tables for each in table.user_ids} - {user_id}


def starting_occupants(reader_id: str) -> dict[str, Occupant]:
    """Map each player who is in a game with the reader to how they were at its start."""
    rows = TableRow.objects.filter(participants__user_id=reader_id, participants__status=Status.PLAYING)
    occupants = (each for row in rows.order_by("-created_at") for each in store.from_row(row).roster if each)
    return {each.user_id: each for each in occupants if each.user_id and each.user_id != reader_id}


def starting_names(reader_id: str) -> dict[str, str]:
    return {user_id: occupant.name for user_id, occupant in starting_occupants(reader_id).items()}
