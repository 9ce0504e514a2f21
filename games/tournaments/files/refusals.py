"""The error that readers raise, and the checks that any file must pass."""

from collections.abc import Sequence
from functools import reduce

from games.rules.texts import gettext_noop
from games.tournaments.files.language import gettext as _

MEGABYTE = 1024 * 1024

_SIGNATURES = {
    b"\xd0\xcf\x11\xe0": gettext_noop("This is an old Office file (such as .xls), or one locked with a password."),
    b"%PDF-": gettext_noop("This is a PDF."),
    b"{\\rtf": gettext_noop("This is a Rich Text document."),
    b"\x89PNG": gettext_noop("This is a picture."),
    b"\xff\xd8\xff": gettext_noop("This is a picture."),
    b"\x1f\x8b": gettext_noop("This is a compressed archive."),
    b"PK\x03\x04": gettext_noop("This is an Office document or a zip archive."),
}
_MARKUP = (b"<!doctype", b"<html", b"<?xml", b"<table", b"<meta")


class BadFile(Exception):
    """The file cannot be used. `str()` gives the line, where there is one, the cause and the fix."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause if line is None else _("Line %(line)d: %(cause)s") % {"line": line, "cause": cause})
        self.line = line


def quoted(value: str) -> str:
    """Quote a value from the file for a message, shortened and printable."""
    shown = "".join(letter if letter.isprintable() else " " for letter in value[:80])
    return _("“%(text)s”") % {"text": f"{shown}…" if len(value) > 80 else shown}


def listed(values: Sequence[str]) -> str:
    return reduce(lambda one, other: _("%(one)s and %(other)s") % {"one": one, "other": other}, values)


def check_size(data: bytes, limit: int) -> None:
    if len(data) > limit:
        cause = _("The file is larger than %(size)d MB, which is the limit. Split it into parts.")
        raise BadFile(cause % {"size": limit // MEGABYTE})
    if not data.strip():
        raise BadFile(_("The file is empty."))


def check_is_text(data: bytes, fix: str) -> None:
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise BadFile(f"{_(kind)} {fix}")
    if data[:200].lstrip(b"\xef\xbb\xbf \t\r\n").lower().startswith(_MARKUP):
        raise BadFile(_("This is a web page or an XML file.") + f" {fix}")
