"""Opens a workbook's zip archive, and parses its XML parts with a limit on the work."""

import io
import posixpath
import zipfile
from collections.abc import Callable
from xml.parsers import expat

from games.rules.texts import gettext_noop
from games.tournaments.files.language import gettext as _
from games.tournaments.files.refusals import MEGABYTE, BadFile
from games.tournaments.files.rows import SAVE_AGAIN, TOO_MUCH

MAX_UNPACKED = 10 * MEGABYTE
# Tags and attributes, over all the parts that are read. A filled cell has about six.
MAX_MARKUP = 1_000_000
_MAX_LISTED = 10_000
_CHUNK = 64 * 1024
_MAX_PIECE = 4 * _CHUNK
_OTHER_PACKAGES = {
    "content.xml": gettext_noop("This is an OpenDocument file (such as .ods)."),
    "index/document.iwa": gettext_noop("This is a Numbers or Pages file."),
    "index.zip": gettext_noop("This is a Numbers or Pages file."),
    "word/document.xml": gettext_noop("This is a Word document."),
    "xl/workbook.bin": gettext_noop("This is a binary Excel file (.xlsb)."),
}

Attributes = dict[str, str]


class _SmallReads(io.BytesIO):
    """Refuses an archive with a huge directory, which zipfile reads in one piece and is slow to go through."""

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > _MAX_PIECE:
            raise BadFile(_(TOO_MUCH))
        return super().read(size)


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(_SmallReads(data))
        self._parts = {part.filename.lower(): part for part in self._archive.infolist()}
        self._markup = self._unpacked = 0
        for name, kind in _OTHER_PACKAGES.items():
            if name in self._parts:
                raise BadFile(f"{_(kind)} {_(SAVE_AGAIN)}")
        if "[content_types].xml" not in self._parts:
            raise BadFile(_("This is a zip archive, not a workbook.") + " " + _(SAVE_AGAIN))

    def links(self, name: str) -> dict[str, tuple[str, str]]:
        """Return the kind and the name of each part that a part links to, by the link's id."""
        folder, file = posixpath.split(name)
        return {
            link["Id"]: (posixpath.basename(link["Type"]), posixpath.join("/", folder, link["Target"]))
            for link in self.elements(posixpath.join(folder, "_rels", f"{file}.rels"), "Relationship")
        }

    def elements(self, name: str, wanted: str) -> list[Attributes]:
        found: list[Attributes] = []

        def start(tag: str, attributes: Attributes) -> None:
            if tag.rpartition(":")[2] == wanted:
                if len(found) >= _MAX_LISTED:
                    raise BadFile(_(TOO_MUCH))
                found.append(attributes)

        self.parse(name, start)
        return found

    def parse(
        self,
        name: str,
        start: Callable[[str, Attributes], None],
        text: Callable[[str], None] | None = None,
        end: Callable[[str], None] | None = None,
    ) -> None:
        """Call `start` for each opening tag, `text` for each piece of text and `end` for each closing tag."""
        part = self._parts[posixpath.normpath(name).lstrip("/").lower()]
        # Only with these two does zipfile unpack no more than it is asked for.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("A workbook is stored or deflated.")
        # zipfile never gives out more than a part's declared size, so a false size gains nothing.
        self._unpacked += part.file_size
        if self._unpacked > MAX_UNPACKED:
            cause = _(
                "The workbook holds more than %(size)d MB when unpacked, which is the limit. "
                "Copy just the list into a new workbook, or save it as CSV."
            )
            raise BadFile(cause % {"size": MAX_UNPACKED // MEGABYTE})
        parser = expat.ParserCreate(intern=None)
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler, parser.EndElementHandler = start, text, end
        parser.StartDoctypeDeclHandler = _refuse_doctype
        fed = 0
        with self._archive.open(part) as stream:
            while chunk := stream.read(_CHUNK):
                # A tag that closes itself costs as much as a pair of tags.
                self._markup += chunk.count(b"=") + 2 * (chunk.count(b"<") - chunk.count(b"</"))
                # expat starts again on an unfinished tag for every chunk, and holds all its attributes at once.
                if self._markup > MAX_MARKUP or fed - parser.CurrentByteIndex > _MAX_PIECE:
                    raise BadFile(_(TOO_MUCH))
                parser.Parse(chunk)
                fed += len(chunk)
        parser.Parse(b"", True)


def _refuse_doctype(*declaration: object) -> None:
    raise ValueError("A document type could define entities that expand without end.")
