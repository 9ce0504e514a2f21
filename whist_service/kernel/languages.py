"""The language of a page, and how that language orders names and writes numbers."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from django.conf import settings
from django.http import HttpRequest
from django.utils import formats, translation

Result = TypeVar("Result")

NORWEGIAN = "nb"
# Browsers say `no` as often as `nb`, and whoever reads nynorsk reads bokmål too.
_READS = {"no": NORWEGIAN, "nn": NORWEGIAN}
_ACCEPTED = re.compile(r"\s*([a-z]+)[\w-]*\s*(?:;\s*q=([01](?:\.\d*)?)\s*)?")
_MAX_HEADER_LENGTH = 200
# These follow z. Swedish and German names are filed under the letter that sounds the same.
_NORWEGIAN_LETTERS = str.maketrans({"æ": "{", "ä": "{", "ø": "|", "ö": "|", "å": "}", "ü": "y"})
_PLAIN_LETTERS = str.maketrans({"æ": "ae", "ø": "o", "đ": "d", "ð": "d", "ł": "l"})


def language_choices() -> list[tuple[str, str]]:
    return list(settings.LANGUAGES)


def active_language() -> str:
    return translation.get_language() or settings.LANGUAGE_CODE


def accepted_language(header: str) -> str:
    """Return the service's language that an `Accept-Language` header ranks highest, or else the default one."""
    return _best_match(header[:_MAX_HEADER_LENGTH])


@lru_cache(maxsize=256)
def _best_match(header: str) -> str:
    offered = {code.partition("-")[0]: code for code, _ in settings.LANGUAGES}
    best, best_quality = settings.LANGUAGE_CODE, 0.0
    for entry in filter(None, map(_ACCEPTED.fullmatch, header.lower().split(","))):
        if (code := offered.get(_READS.get(entry[1], entry[1]))) and (quality := float(entry[2] or 1)) > best_quality:
            best, best_quality = code, quality
    return best


def page_language(request: HttpRequest, preferred: str = "") -> str:
    """Return the language that the reader has picked, or else that of the club or tournament, or else the browser's."""
    picked = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME)
    return picked if picked in dict(settings.LANGUAGES) else preferred or active_language()


def in_language(language: str, function: Callable[..., Result], *args: Any) -> Result:
    """Call `function` with a language active. A pool's thread does not inherit the language of its caller."""
    with translation.override(language):
        return function(*args)


def folded(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return " ".join(unicodedata.normalize("NFC", name.casefold()).split())


def alphabetical(name: str) -> tuple[str, str]:
    """A sort key for the active language. Norwegian ends with Æ, Ø and Å, and files Aa under Å."""
    letters = unicodedata.normalize("NFC", name).casefold()
    if translation.get_language() == NORWEGIAN:
        letters = letters.replace("aa", "å").translate(_NORWEGIAN_LETTERS)
    letters = unicodedata.normalize("NFKD", letters.translate(_PLAIN_LETTERS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)), name


def number(value: float) -> str:
    """Write a score in the active language, with no needless decimals: 6.5, or 6,5 in Norwegian."""
    return formats.number_format(f"{value:.6f}".rstrip("0").rstrip("."))


def grouped(count: int) -> str:
    """Write a count in the active language: 1,800, or 1 800 in Norwegian."""
    return formats.number_format(count, force_grouping=True)
