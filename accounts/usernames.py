"""Validates the characters of a username."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

_WITHOUT_MARKS = re.compile(r"[\w.@+-]+")
# Marks that draw nothing, with which one username could pass for another.
_INVISIBLE = re.compile("[\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def validate_username(username: str) -> None:
    if not _WITHOUT_MARKS.fullmatch("".join(each for each in username if not _is_mark(each))) or _is_mark(username[0]):
        raise ValidationError(_("it may hold only letters, digits and @ . + - _, with no space."))


def _is_mark(character: str) -> bool:
    """Whether it is a visible combining mark, such as a Hindi or Thai vowel. Django's validator rejects those."""
    return unicodedata.category(character) in ("Mn", "Mc") and not _INVISIBLE.match(character)
