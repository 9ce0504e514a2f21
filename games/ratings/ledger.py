"""Adds finished games to the stored ratings, each once and in order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime

from django.db import connection, transaction
from django.db.models import Exists, OuterRef

from accounts.models import User
from games.ratings import counting
from games.ratings.attendance import attendance_of, read_logs
from games.ratings.models import ALL_TIME, FIGURES, MONTH_FIELDS, Allowances, Band, Entry, MonthRecord, Record, month_of
from games.rules.seats import SEATS, Seat
from games.tables import store
from games.tables.models import TableRow
from games.tables.table import Table

_LOCK_KEY = int.from_bytes(b"ratings")
_BAND_KEY = ("variant", "month", "app_id", "rating")
BandSizes = Counter[tuple[str, str, str, int]]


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
        stored = MonthRecord.objects.filter(record__in=records, month__in=set(map(month_of, ended_at.values())))
        months = {(each.record_id, each.month): each for each in stored}
        bands_before = _bands(records, months.values())
        rated = {table.id: by_seat for table, by_seat in zip(tables, seated, strict=True) if table.is_rated}
        attendances = {table_id: attendance_of(log) for table_id, log in read_logs(list(rated))}
        met = _allowances_of({record.pk for by_seat in rated.values() for record in by_seat.values()})
        entries = []
        for table, by_seat in zip(tables, seated, strict=True):
            at = ended_at[table.id]
            for seat, change in counting.count_game(table, by_seat, at, attendances.get(table.id), met).items():
                record, month = by_seat[seat], month_of(at)
                entries.append(Entry(table_id=table.id, seat=seat, record=record, at=at, **change._asdict()))
                if change.rated and record.user_id:
                    new = MonthRecord(record=record, month=month, variant=record.variant, app_id=record.app_id)
                    counting.add_to_month(months.setdefault((record.pk, month), new), change)
        save_figures(records)
        save_months(months.values())
        save_allowances(met[record.pk] for record in records if record.pk in met and record.user_id)
        Entry.objects.bulk_create(entries)
        _move_bands(bands_before, _bands(records, months.values()))
    return len({entry.table_id for entry in entries})


def forget_player(user_id: str) -> None:
    with locked():
        records = Record.objects.filter(user_id=user_id)
        months = MonthRecord.objects.filter(record__in=records)
        _move_bands(_bands(records, months), BandSizes())
        months.delete()
        Allowances.objects.filter(record__in=records).delete()
        # Not by `rated_games`: a forfeit adds none, yet it moves a rating that others are then rated against.
        records.exclude(Exists(Entry.objects.filter(record=OuterRef("id"), rated__in=[True]))).delete()
        records.update(user=None, app_id="")


def save_figures(records: Iterable[Record]) -> None:
    # An upsert, as `bulk_update` spends far longer building its statement than the database does running it.
    fields = [*FIGURES, "app_id"]
    Record.objects.bulk_create(records, 500, update_conflicts=True, unique_fields=["id"], update_fields=fields)


def save_months(months: Iterable[MonthRecord]) -> None:
    MonthRecord.objects.bulk_create(
        months, 500, update_conflicts=True, unique_fields=["id"], update_fields=MONTH_FIELDS
    )


def save_allowances(allowances: Iterable[Allowances]) -> None:
    Allowances.objects.bulk_create(
        allowances, 500, update_conflicts=True, unique_fields=["record"], update_fields=["full_at"]
    )


def _allowances_of(record_ids: set[int]) -> dict[int, Allowances]:
    stored = {each.pk: each for each in Allowances.objects.filter(record__in=record_ids)}
    return {each: stored.get(each) or Allowances(record_id=each) for each in record_ids}


def _records_by_seat(tables: list[Table]) -> list[dict[Seat, Record]]:
    user_ids = {user_id for table in tables for user_id in table.user_ids}
    known = {(each.user_id, each.variant): each for each in Record.objects.filter(user_id__in=user_ids)}
    apps = dict(User.objects.filter(id__in=user_ids).values_list("id", "app_id"))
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
            if not known[key].is_ranked:
                known[key].app_id = apps.get(occupant.user_id or "") or ""
            seated[-1][seat] = known[key]
    Record.objects.bulk_create(new)
    return seated


def _bands(records: Iterable[Record], months: Iterable[MonthRecord]) -> BandSizes:
    sizes = Counter((each.variant, ALL_TIME, each.app_id, each.rating) for each in records if each.is_ranked)
    return sizes + Counter((each.variant, each.month, each.app_id, each.gain) for each in months if each.is_ranked)


def _move_bands(before: BandSizes, after: BandSizes) -> None:
    moved = {key: after[key] - before[key] for key in before | after if after[key] != before[key]}
    rows = Band.objects.filter(**{f"{name}__in": {key[n] for key in moved} for n, name in enumerate(_BAND_KEY)})
    held = Counter({(band.variant, band.month, band.app_id, band.rating): band.players for band in rows})
    Band.objects.bulk_create(
        [Band(**dict(zip(_BAND_KEY, key, strict=True)), players=held[key] + change) for key, change in moved.items()],
        update_conflicts=True,
        unique_fields=_BAND_KEY,
        update_fields=["players"],
    )
