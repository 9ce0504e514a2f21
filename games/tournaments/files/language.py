"""Django's active language for this package's messages. A program that has not set Django up gets English."""

from typing import Literal

from django.apps import apps
from django.utils import formats, translation

from games.rules.refusals import Illegal
from games.tables import wording
from whist_service.kernel.languages import grouped


def gettext(message: str) -> str:
    return translation.gettext(message) if apps.ready else message


def ngettext(singular: str, plural: str, count: int) -> str:
    return translation.ngettext(singular, plural, count) if apps.ready else singular if count == 1 else plural


def explain(illegal: Illegal) -> str:
    return wording.explain(illegal) if apps.ready else illegal.detail


def thousands(count: int) -> str:
    return grouped(count) if apps.ready else f"{count:,}"


def csv_separator() -> Literal[",", ";"]:
    """Where the comma is the decimal sign, Excel expects semicolons between the columns."""
    return ";" if apps.ready and formats.get_format("DECIMAL_SEPARATOR") == "," else ","
