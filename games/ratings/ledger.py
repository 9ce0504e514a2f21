"""Adds finished games to the stored ratings, each once and in order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime

from django.db import connection, transaction

from games.ratings import counting
from games.ratings.models import FIGURES, Band, Entry, Record
from games.rules.seats import SEATS, Seat
from games.tables import store
from games.tables.models import TableRow
from games.tables.table import Table

_LOCK_KEY = int.from_bytes(b"ratings")
BandSizes = Counter[tuple[str, int]]


@contextmanager
def locked() -> Iterator[None]:
    """Opens a transaction as the only writer of ratings, which depend on the order of games. SQLite needs no lock."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK_KEY])
        yield


def count_games(ended_at: Mapping[str, datetime]) -> int:
    """Counts games, given their end times by table id. Returns how many had not been counted before."""
    with locked():
        counted = Entry.objects.filter(table_id__in=ended_at).values_list("table_id", flat=True)
        rows = TableRow.objects.filter(id__in=ended_at.keys() - set(counted))
        tables = [table for table in map(store.from_row, rows) if counting.is_countable(table)]
        tables.sort(key=lambda table: (ended_at[table.id], table.id))
        seated = _records_by_seat(tables)
        records = {record for by_seat in seated for record in by_seat.values()}
        bands_before = _bands(records)
        entries = [
            Entry(table_id=table.id, seat=seat, record=by_seat[seat], at=ended_at[table.id], **change._asdict())
            for table, by_seat in zip(tables, seated, strict=True)
            for seat, change in counting.count_game(table, by_seat).items()
        ]
        save_figures(records)
        Entry.objects.bulk_create(entries)
        _move_bands(bands_before, _bands(records))
    return len({entry.table_id for entry in entries})


def forget_player(user_id: str) -> None:
    with locked():
        records = Record.objects.filter(user_id=user_id)
        _move_bands(_bands(records), BandSizes())
        records.filter(rated_games=0).delete()
        records.update(user=None)


def save_figures(records: Iterable[Record]) -> None:
    # An upsert, as `bulk_update` spends far longer building its statement than the database does running it.
    Record.objects.bulk_create(records, 500, update_conflicts=True, unique_fields=["id"], update_fields=FIGURES)


def _records_by_seat(tables: list[Table]) -> list[dict[Seat, Record]]:
    user_ids = {user_id for table in tables for user_id in table.user_ids}
    known = {(each.user_id, each.variant): each for each in Record.objects.filter(user_id__in=user_ids)}
    new: list[Record] = []
    seated: list[dict[Seat, Record]] = []
    for table in tables:
        seated.append({})
        for seat, occupant in zip(SEATS, table.roster, strict=True):
            if occupant is None or not (occupant.user_id or table.is_rated):
                continue
            key = occupant.user_id, table.state.variant
            if occupant.user_id is None or key not in known:
                known[key] = Record(user_id=occupant.user_id, variant=table.state.variant)
                new.append(known[key])
            seated[-1][seat] = known[key]
    Record.objects.bulk_create(new)
    return seated


def _bands(records: Iterable[Record]) -> BandSizes:
    return Counter((record.variant, record.rating) for record in records if record.is_ranked)


def _move_bands(before: BandSizes, after: BandSizes) -> None:
    moved = {key: after[key] - before[key] for key in before | after if after[key] != before[key]}
    rows = Band.objects.filter(variant__in={key[0] for key in moved}, rating__in={key[1] for key in moved})
    held = Counter({(band.variant, band.rating): band.players for band in rows})
    Band.objects.bulk_create(
        [Band(variant=key[0], rating=key[1], players=held[key] + change) for key, change in moved.items()],
        update_conflicts=True,
        unique_fields=["variant", "rating"],
        update_fields=["players"],
    )
