"""Rejects names and messages that contain a word that the operator has banned."""

import re
import unicodedata
from fnmatch import fnmatchcase
from functools import lru_cache

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.models import BannedWord
from whist_service.kernel.errors import invalid

_LOOKALIKES = str.maketrans("013457@$", "oieastas")
_INVISIBLE = ("Mn", "Me", "Cf")
# In the scripts of India and South-East Asia a mark is a vowel, not an accent. The gap is their full stops.
_VOWELLED = re.compile("[\u0900-\u0963\u0966-\u109f\u1780-\u17d3]")
_WORD = re.compile(rf"(?:[^\W_]|{_VOWELLED.pattern})+")
_PATTERN = re.compile(rf"(?:[^\W_]|{_VOWELLED.pattern}|\*)+")


def check(text: str, field: str) -> None:
    """Raises `Refusal` if a whole word is banned, ignoring case, accents and digits that stand for letters."""
    phrases = _phrases((*settings.BANNED_WORDS, *BannedWord.objects.values_list("word", flat=True)))
    if not phrases:
        return
    normalised = _normalise(text)
    for reading in {normalised, normalised.translate(_LOOKALIKES), re.sub(r"\d+", " ", normalised)}:
        words = _WORD.findall(reading)
        if any(_contains(words, phrase) for phrase in phrases):
            raise invalid(field, _("it holds a word that this service does not allow."))


@lru_cache(maxsize=1)
def _phrases(entries: tuple[str, ...]) -> list[list[str]]:
    phrases = (_PATTERN.findall(_normalise(entry)) for entry in entries)
    return [phrase for phrase in phrases if "".join(phrase).strip("*")]


def _contains(words: list[str], phrase: list[str]) -> bool:
    if "*" not in phrase[0] and phrase[0] not in words:
        return False
    return any(all(map(fnmatchcase, words[start:], phrase)) for start in range(len(words) - len(phrase) + 1))


def _normalise(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return "".join(each for each in decomposed if unicodedata.category(each) not in _INVISIBLE or _VOWELLED.match(each))
