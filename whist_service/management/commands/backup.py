import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error

from whist_service.backups.services import back_up, new_name
from whist_service.server import database


class Command(BaseCommand):
    help = "Write the whole database, as of one moment, to a new file. The service may be running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, nargs="?", default=Path(), help="or a directory, for a file named by the time"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        file: Path = options["file"]
        if file.is_dir():
            file /= new_name()
        try:
            back_up(file=file)
        except (OSError, Error, sqlite3.Error) as error:
            raise CommandError(f"No backup was made: {error}") from None
        self.stdout.write(f"Wrote {file}, {file.stat().st_size:,} bytes, from {database.name()}.")
        self.stdout.write("The secret key is not in it: keep that too.")
