from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error

from accounts.models import User
from games.tables.models import TableRow
from whist_service.backups.services import restore
from whist_service.server import database


class Command(BaseCommand):
    help = "Fill the database, embedded or PostgreSQL, from a backup of either. Stop the service first."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="what `whist backup` wrote")
        parser.add_argument("--replace", action="store_true", help="discard all that the database holds now")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            warnings = restore(file=options["file"], replace=options["replace"])
        except Error as error:
            raise CommandError(f"Nothing was restored. {database.explain(error)}") from None
        except OSError as error:
            raise CommandError(f"Nothing was restored: {error}") from None
        for warning in warnings:
            self.stderr.write(warning)
        counts = f"Users: {User.objects.count():,}. Tables: {TableRow.objects.count():,}."
        self.stdout.write(f"Restored into {database.name()}. {counts}")
