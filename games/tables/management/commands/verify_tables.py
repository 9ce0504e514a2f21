from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from games.tables.models import TableRow
from games.tables.verification import fault_of


class Command(BaseCommand):
    help = "Replay each table's log, and check that it gives the stored projection. Changes nothing."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("table_ids", nargs="*", metavar="ID", help="default: every table")

    def handle(self, *args: Any, **options: Any) -> None:
        rows, wanted = TableRow.objects.all(), set(options["table_ids"])
        if wanted:
            rows = rows.filter(id__in=wanted)
            if unknown := wanted - set(rows.values_list("id", flat=True)):
                raise CommandError(f"There is no such table: {', '.join(sorted(unknown))}.")
        # `iterator` chooses its kind of cursor before it connects, and only connecting tells of a pooler.
        connection.ensure_connection()
        checked = faulty = 0
        for row in rows.iterator(chunk_size=500):
            checked += 1
            if fault := fault_of(row):
                faulty += 1
                self.stderr.write(f"Table {row.id}: {fault}.")
        if faulty:
            raise CommandError(f"{faulty} of {checked} tables are faulty.")
        self.stdout.write(f"All {checked} tables replay to their projections.")
