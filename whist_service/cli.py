"""The `whist` command, which is also manage.py."""

import io
import os
import sys
from importlib.metadata import version

from whist_service.server import gc_tuning


def main(settings: str | None = None) -> None:
    """Run a command. `whist` ignores DJANGO_SETTINGS_MODULE, which may belong to another project on the machine."""
    if sys.argv[1:] in (["--version"], ["version"]):  # Django would answer with its own.
        print(version("whist-service"))
        return
    _write_utf8()
    gc_tuning.collect_less_often()
    os.environ["DJANGO_SETTINGS_MODULE"] = settings or "whist_service.settings"
    from django.core.management import execute_from_command_line
    from django.db import Error

    from whist_service.server import database

    try:
        execute_from_command_line(sys.argv)
    except KeyboardInterrupt:
        sys.exit(130)
    except Error as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(database.explain(error))


def _write_utf8() -> None:
    """Into a file or a pipe, Windows would write a code page, and fail at a letter that it lacks."""
    for stream in (sys.stdout, sys.stderr):
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
