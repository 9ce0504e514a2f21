"""Players who are in a game together may not reach each other by way of another table, or of a new name."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from games.rules.terms import Status
from games.tables import store
from games.tables.models import Participant, TableRow
from games.tables.table import Occupant, Table


def in_play_with(user_id: str) -> set[str]:
    mine = Participant.objects.filter(user_id=user_id, status=Status.PLAYING).values("table_id")
    return set(Participant.objects.filter(table_id__in=mine).values_list("user_id", flat=True)) - {user_id}


def kept_from_talking(user_id: str) -> set[str]:
    """Those in a rated or a tournament game with the user. They may not talk at other tables either."""
    return {each for table in _guarded(store.rows_in_play(user_id)) for each in table.user_ids} - {user_id}


def kept_from_talking_since(user_id: str, among: QuerySet[Any, Any]) -> dict[str, datetime]:
    """For those of `among`, a subquery of user ids, who are kept from talking: when their first such game began."""
    theirs = Participant.objects.filter(user_id__in=among, status=Status.PLAYING).exclude(user_id=user_id)
    since: dict[str, datetime] = {}
    for table in _guarded(store.rows_in_play(user_id).filter(id__in=theirs.values("table_id"))):
        began = store.started_at(table) or table.created_at
        since |= {each: min(began, since.get(each, began)) for each in table.user_ids if each != user_id}
    return since


def starting_occupants(reader_id: str) -> dict[str, Occupant]:
    """Map each player who is in a game with the reader to how they were at its start."""
    rows = store.rows_in_play(reader_id).order_by("-created_at")
    occupants = (each for row in rows for each in store.from_row(row).roster if each)
    return {each.user_id: each for each in occupants if each.user_id and each.user_id != reader_id}


def starting_names(reader_id: str) -> dict[str, str]:
    return {user_id: occupant.name for user_id, occupant in starting_occupants(reader_id).items()}


def _guarded(rows: QuerySet[TableRow]) -> list[Table]:
    return [table for table in map(store.from_row, rows) if table.is_rated or table.setup.organised]
