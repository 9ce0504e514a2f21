"""The error that readers raise, and the checks that any file must pass."""

MEGABYTE = 1024 * 1024

_SIGNATURES = {
    b"\xd0\xcf\x11\xe0": "an old Office file (such as .xls), or one locked with a password",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a Rich Text document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed archive",
    b"PK\x03\x04": "an Office document or a zip archive",
}
_MARKUP = (b"<!doctype", b"<html", b"<?xml", b"<table", b"<meta")


class BadFile(Exception):
    """The file cannot be used. `str()` gives the line, where there is one, the cause and the fix."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause if line is None else f"Line {line}: {cause}")
        self.line = line


def quoted(value: str) -> str:
    """Quote a value from the file for a message, shortened and printable."""
    shown = "".join(letter if letter.isprintable() else " " for letter in value[:80])
    return f"“{shown}…”" if len(value) > 80 else f"“{shown}”"


def check_size(data: bytes, limit: int) -> None:
    if len(data) > limit:
        raise BadFile(f"The file is larger than {limit // MEGABYTE} MB, which is the limit. Split it into parts.")
    if not data.strip():
        raise BadFile("The file is empty.")


def check_is_text(data: bytes, fix: str) -> None:
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise BadFile(f"This is {kind}. {fix}")
    if data[:200].lstrip(b"\xef\xbb\xbf \t\r\n").lower().startswith(_MARKUP):
        raise BadFile(f"This is a web page or an XML file. {fix}")
