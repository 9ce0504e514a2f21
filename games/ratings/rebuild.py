"""Recomputes all ratings and statistics from the tables' logs, while the service runs."""

from collections import defaultdict
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Subquery
from msgspec.structs import replace

from games.ratings import counting, ledger
from games.ratings.attendance import attendance_of, read_logs
from games.ratings.counting import Change
from games.ratings.models import (
    FIGURES,
    MONTH_FIELDS,
    RANKED,
    RANKED_IN_MONTH,
    Allowances,
    Band,
    Entry,
    MonthRecord,
    Record,
    Rule,
    month_of,
)
from games.rules.apply import replay
from games.rules.events import Event
from games.rules.seats import Seat
from games.rules.terms import Status
from games.tables import store
from games.tables.models import EventRow, TableRow
from games.tables.table import Table

_ENTRY_BATCH_SIZE = 800
_GAME_BATCH_SIZE = 200
_figures = attrgetter(*FIGURES, "app_id")
_month_fields = attrgetter(*MONTH_FIELDS)
_change = attrgetter(*Change._fields)


class Report(NamedTuple):
    replayed: int
    corrected: int
    """Records, months, allowances and entries that differed from the log."""
    added: int
    """Finished games that had not been counted."""


def rebuild() -> Report:
    """Replays every game and corrects the stored totals. The entries give the games' order, rules and records."""
    recount = _Recount()
    recount.catch_up()  # The long part holds no lock.
    with ledger.locked():
        recount.catch_up()
        corrected = recount.save()
        _rebuild_bands()
    return Report(recount.games, corrected, _count_missing_games())


class _Recount:
    def __init__(self) -> None:
        self.games = self._last_entry = 0
        self._records: defaultdict[int, Record] = defaultdict(Record)
        self._months: defaultdict[tuple[int, str], MonthRecord] = defaultdict(MonthRecord)
        self._met: defaultdict[int, Allowances] = defaultdict(Allowances)
        self._wrong_entries: list[Entry] = []

    def catch_up(self) -> None:
        while games := self._next_games():
            rows = TableRow.objects.in_bulk([entries[0].table_id for entries in games])
            logs = dict(read_logs(list(rows)))
            for entries in games:
                table_id = entries[0].table_id
                self._count(store.from_row(rows[table_id]), logs[table_id], entries)

    def save(self) -> int:
        wrong = []
        for stored in Record.objects.annotate(made_by=F("user__app")).iterator():
            right = self._records[stored.pk]
            right.pk, right.user_id, right.variant = stored.pk, stored.user_id, stored.variant
            right.app_id = (stored.made_by or "") if right.is_ranked else stored.app_id
            if _figures(right) != _figures(stored):
                wrong.append(right)
        ledger.save_figures(wrong)
        Entry.objects.bulk_update(self._wrong_entries, Change._fields, 200)
        return len(wrong) + len(self._wrong_entries) + self._save_months() + self._save_allowances()

    def _save_allowances(self) -> int:
        right = {pk: each.full_at for pk, each in self._met.items() if self._records[pk].user_id}
        stored = dict(Allowances.objects.values_list("record_id", "full_at").iterator())
        wrong = [pk for pk in right.keys() | stored.keys() if right.get(pk, {}) != stored.get(pk, {})]
        ledger.save_allowances(Allowances(record_id=pk, full_at=right.get(pk, {})) for pk in wrong)
        return len(wrong)

    def _save_months(self) -> int:
        unsaved = {}
        for (record_id, name), month in self._months.items():
            if (record := self._records[record_id]).user_id:
                month.record_id, month.month = record_id, name
                month.variant, month.app_id = record.variant, record.app_id
                unsaved[record_id, name] = month
        spare = []
        for stored in MonthRecord.objects.iterator():
            if (right := unsaved.get(key := (stored.record_id, stored.month))) is None:
                spare.append(stored)
            elif _month_fields(right) == _month_fields(stored):
                del unsaved[key]
            else:
                right.pk = stored.pk
        for stored in spare:
            stored.delete()
        ledger.save_months(unsaved.values())
        return len(spare) + len(unsaved)

    def _next_games(self) -> list[list[Entry]]:
        entries = list(Entry.objects.filter(id__gt=self._last_entry).order_by("id")[:_ENTRY_BATCH_SIZE])
        games = [list(group) for _, group in groupby(entries, attrgetter("table_id"))]
        # A full page may have cut its last game short.
        return games[:-1] if len(entries) == _ENTRY_BATCH_SIZE else games

    def _count(self, table: Table, log: list[Event], entries: list[Entry]) -> None:
        records = {Seat(entry.seat): self._records[entry.record_id] for entry in entries}
        for entry in entries:
            records[Seat(entry.seat)].pk = entry.record_id
        attendance = None if entries[0].rule == Rule.RESULT_ONLY else attendance_of(log)
        changes = counting.count_game(replace(table, state=replay(log)), records, entries[0].at, attendance, self._met)
        for entry in entries:
            if (right := changes[Seat(entry.seat)]) != _change(entry):
                self._wrong_entries.append(Entry(id=entry.pk, **right._asdict()))
            if right.rated:
                counting.add_to_month(self._months[entry.record_id, month_of(entry.at)], right)
        self.games, self._last_entry = self.games + 1, entries[-1].pk


def _rebuild_bands() -> None:
    Band.objects.all().delete()
    ratings = Record.objects.filter(RANKED).values("variant", "app_id", "rating")
    gains = MonthRecord.objects.filter(RANKED_IN_MONTH).values("variant", "month", "app_id", rating=F("gain"))
    counted = [*ratings.annotate(players=Count("id")), *gains.annotate(players=Count("id"))]
    Band.objects.bulk_create((Band(**band) for band in counted), 500)


def _count_missing_games() -> int:
    last_event = EventRow.objects.filter(table_id=OuterRef("id")).order_by("-seq").values("at")[:1]
    missing = list(
        TableRow.objects.filter(~Exists(Entry.objects.filter(table_id=OuterRef("id"))), status=Status.FINISHED)
        .annotate(ended_at=Subquery(last_event))
        .order_by("ended_at", "id")
        .values_list("id", "ended_at")
    )
    starts = range(0, len(missing), _GAME_BATCH_SIZE)
    return sum(ledger.count_games(dict(missing[start : start + _GAME_BATCH_SIZE])) for start in starts)
