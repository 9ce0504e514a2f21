import re
from pathlib import Path
from typing import Any

from django.core.management.commands import makemessages

_NOT_THE_PRODUCT = ("benchmarks", "build", "clients", "dist", "docs", "examples", "node_modules", "tests", "venv")


class Command(makemessages.Command):
    help = "Extracts the marked texts into whist_service/locale, with no line numbers or dates. Run it in a checkout."
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]

    def handle(self, *args: Any, **options: Any) -> None:
        ignored = [*options["ignore_patterns"], *_NOT_THE_PRODUCT]
        ours = {"ignore_patterns": ignored, "no_location": True, "no_obsolete": True, "no_wrap": True}
        super().handle(*args, **options | ours)

    def write_po_file(self, potfile: str, locale: str) -> None:
        super().write_po_file(potfile, locale)
        catalogue = Path(potfile).parent / locale / "LC_MESSAGES" / f"{self.domain}.po"
        undated = re.sub(rb'(?m)^"POT-Creation-Date: .*\n', b"", catalogue.read_bytes())
        catalogue.write_bytes(undated)
