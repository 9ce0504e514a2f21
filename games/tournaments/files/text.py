"""Decodes text of unknown encoding, and tidies it."""

import codecs
import re
import unicodedata
from typing import NamedTuple

from games.tournaments.files.language import gettext as _
from games.tournaments.files.refusals import BadFile, check_is_text

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Excel's three kinds of CSV that are not Unicode. The first wins a tie.
_OLD_ENCODINGS = {"cp1252": "Windows-1252", "mac_roman": "Mac Roman", "cp850": "MS-DOS"}
_LOWER = "æøåäöüéèêëáàâãçíïîñóòôõúðþßš"
_UPPER = _LOWER.replace("ß", "").upper()
_SMALL, _CAPITAL = f"[a-z{_LOWER}]", f"[A-Z{_UPPER}]"
_ACCENT_IN_ITS_PLACE = re.compile(
    f"(?<={_SMALL}|{_CAPITAL})[{_LOWER}](?!{_CAPITAL})|[{_LOWER}](?={_SMALL})"
    rf"|\b[{_UPPER}](?=\w)|(?<={_CAPITAL})[{_UPPER}](?!{_SMALL})|(?<=\w)’(?=\w)"
)
_BINARY = re.compile("[\x01-\x08\x0e-\x1a]")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ud800-\udfff\ufeff\ufffe\uffff]")


class Decoded(NamedTuple):
    text: str
    guessed_encoding: str | None


def decode(data: bytes, fix: str) -> Decoded:
    """Decode a file, and end its lines with line feeds. `fix` tells the user what to do if it is not text."""
    check_is_text(data, fix)
    guessed = None
    if wide := _wide_encoding(data):
        try:
            text = data.decode(wide)
        except UnicodeDecodeError:
            raise BadFile(_("The file is damaged or cut short.") + f" {fix}") from None
    else:
        text = data.decode("utf-8", "surrogateescape")
        if first := _NOT_UTF8.search(text):
            # Only the bytes that are not UTF-8 are read anew, so a file pasted together from two sources survives.
            sample = text[max(0, first.start() - 20) : first.start() + 50_000]
            encoding = max(_OLD_ENCODINGS, key=lambda name: _likeness_to_names(_reread(sample, name)))
            text, guessed = _reread(text, encoding), _OLD_ENCODINGS[encoding]
    text = text.rstrip("\x1a").replace("\x00", "").replace("\ufeff", "")
    head = text[:2000]
    if len(_BINARY.findall(head)) > 2 + len(head) / 50:
        raise BadFile(_("This is not a text file.") + f" {fix}")
    return Decoded(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n"), guessed)


def one_line(text: str) -> str:
    """Normalise text to one line: composed letters, single spaces and no invisible characters."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", text).split())
    return unicodedata.normalize("NFC", text)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero in every other byte.
    head = data[:2000]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) / 10:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _reread(text: str, encoding: str) -> str:
    return text.translate(dict(enumerate(bytes(range(128, 256)).decode(encoding, "replace"), start=0xDC80)))


def _likeness_to_names(text: str) -> int:
    # General detectors need prose. A list of names may have just one accented letter to go by.
    return sum(2 if letter in "æøåäöéÆØÅ’" else 1 for letter in _ACCENT_IN_ITS_PLACE.findall(text))
