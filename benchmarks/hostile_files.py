"""CPU time and memory to read or refuse the worst files of entrants: python -m benchmarks.hostile_files

Each file is read in a process of its own. The memory is that process's peak, Python and the file included.
"""

import io
import random
import re
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from games.tournaments.files import BadFile, read_entrants

_LINK = '<Relationship Id="{0}" Type="http://example.org/{1}" Target="{0}.xml"/>'


def text_row(*cells: str) -> str:
    return "<row>" + "".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in cells) + "</row>"


LIST = text_row("Name") + text_row("Ann Lee")


def workbook(
    rows: str = LIST,
    *,
    strings: str = "",
    styles: str = "",
    before: str = "",
    sheets: int = 1,
    spare_parts: int = 0,
    method: int = zipfile.ZIP_DEFLATED,
) -> bytes:
    listed = "".join(f'<sheet name="Sheet {number}" r:id="sheet"/>' for number in range(sheets))
    links = [("sheet", "worksheet"), ("strings", "sharedStrings"), ("styles", "styles")]
    parts = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": f"<Relationships>{_LINK.format('xl/workbook', 'officeDocument')}</Relationships>",
        "xl/_rels/workbook.xml.rels": f"<Relationships>{''.join(_LINK.format(*x) for x in links)}</Relationships>",
        "xl/workbook.xml": f"<workbook><sheets>{listed}</sheets></workbook>",
        "xl/sheet.xml": f"{before}<worksheet><sheetData>{rows}</sheetData></worksheet>",
        "xl/strings.xml": f"<sst>{strings}</sst>",
        "xl/styles.xml": f"<styleSheet><cellXfs>{styles}</cellXfs></styleSheet>",
    } | dict.fromkeys(map(str, range(spare_parts)), "")
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", method) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return saved.getvalue()


def _grid(header: list[str], cell: Callable[[int, int], str], rows: int = 4999) -> bytes:
    lines = [header, *([cell(row, place) for place in range(len(header))] for row in range(rows))]
    return "\n".join(map(",".join, lines)).encode()


def _word(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "bcdfghjklm"))


def _attributes(first: int, count: int) -> str:
    return "<x " + " ".join(f'{_word(number)}=""' for number in range(first, first + count)) + "/>"


_SHARED = '<c t="s"><v>0</v></c>'
_PAIRS = ["First name", "Last name", "Partner", "Category", "Username", "Coming", "Cancelled", "Status", "RSVP"]
FILES: dict[str, Callable[[], bytes]] = {
    "9 MB of styles": lambda: workbook(styles="<xf/>" * 1_800_000),
    "a row of 2 million empty cells": lambda: workbook(f"{LIST}<row>{'<c/>' * 2_400_000}</row>"),
    "a row of 490,000 empty cells": lambda: workbook(f"{LIST}<row>{'<c/>' * 490_000}</row>"),
    "a million empty rows": lambda: workbook(LIST + "<row/>" * 1_000_000),
    "the last cell of a sheet": lambda: workbook(LIST + '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    "a value in column 100 of many rows": lambda: workbook('<row><c r="CV1"><v> </v></c></row>' * 19_000),
    "a sheet full of numbers": lambda: workbook(LIST + f"<row>{'<c><v>12</v></c>' * 49}</row>" * 4998),
    "a million shared texts": lambda: workbook(strings="<si/>" * 1_900_000),
    "240,000 shared texts": lambda: workbook(strings="".join(f"<si><t>ā_x0041_{n}</t></si>" for n in range(240_000))),
    "a shared text of 9 MB": lambda: workbook(
        f"<row>{_SHARED * 100}</row>" * 100, strings=f"<si><t>😀{'a' * 9_000_000}</t></si>"
    ),
    "one text in 190,000 cells": lambda: workbook(
        LIST + f"<row>{_SHARED * 38}</row>" * 4998, strings=f"<si><t>{'ā 1' * 9}</t></si>"
    ),
    "escapes": lambda: workbook(strings=f"<si><t>{'_x0041_' * 140}</t></si>" * 10_000),
    "character references": lambda: workbook(text_row("&#257;" * 1_600_000)),
    "9,000 sheets": lambda: workbook("<row/>" * 100_000, sheets=9000),
    "200,000 sheets": lambda: workbook(sheets=200_000),
    "50,000 parts": lambda: workbook(spare_parts=50_000),
    "XML a million deep": lambda: workbook("<a>" * 1_400_000 + "</a>" * 1_400_000),
    "XML 490,000 deep": lambda: workbook(LIST + "<a>" * 490_000 + "</a>" * 490_000),
    "a tag with 900,000 attributes": lambda: workbook(_attributes(0, 900_000)),
    "900,000 different attributes": lambda: workbook(
        LIST + "".join(_attributes(n, 1000) for n in range(0, 900_000, 1000))
    ),
    "490,000 different tags": lambda: workbook(LIST + "".join(f"<{_word(n)}/>" for n in range(490_000))),
    "a comment of 9 MB": lambda: workbook(f"<!--{'a' * 9_000_000}-->"),
    "entities": lambda: workbook(text_row("&a;" * 10_000), before=f'<!DOCTYPE x [<!ENTITY a "{"a" * 100_000}">]>'),
    "bzip2": lambda: workbook(method=zipfile.ZIP_BZIP2),
    "CSV: 5 million empty lines": lambda: b"Name" + b"\n" * 5_000_000 + b"Ann Lee",
    "CSV: a million empty rows at the end": lambda: b"Name;Seed\nAnn Lee;1\n" + b";;;\r\n" * 1_000_000,
    "CSV: a row of 5 million empty cells": lambda: b"Name,Seed\nAnn Lee" + b"," * 5_000_000 + b"x",
    "CSV: a row of a million cells": lambda: ("Name,Seed\n" + "ā," * 1_700_000).encode(),
    "CSV: a quoted row of 590,000 cells": lambda: ('Name,Seed\n😀,"a\nb",' + "āāā," * 590_000).encode(),
    "CSV: one cell of 5 MB": lambda: b"a" * 5_000_000,
    "CSV: rows of spaces": lambda: ("Name,Seed\n" + "\xa0,\u200b,\xa0\n" * 80_000 + "Ann Lee").encode(),
    "CSV: runs of 100 separators": lambda: b"Name,Seed\n" + (b"," * 100 + b"x") * 50_000,
    "CSV: 500,000 cells": lambda: _grid(["Name", *["x"] * 99], lambda row, place: f"ø{row}"),
    "CSV: 245,000 cells, all under Name": lambda: _grid(["Name"] * 49, lambda row, place: f"Åse {_word(row)} Næssø"),
    "CSV: 245,000 cells of numbers": lambda: _grid(["1"] * 49, lambda row, place: "１ 1 1 1 1 1 1 1"),
    "CSV: long answers in every column": lambda: _grid(_PAIRS, lambda row, place: f"ø {_word(row)} {'a b ' * 22}"),
    "CSV: long headings": lambda: _grid(
        ["a"] * 100, lambda row, place: f"{'is a ' * 25} name {_word(row * 100 + place)} (?", 300
    ),
    "CSV: short headings": lambda: _grid(["a"] * 100, lambda row, place: f"{_word(row * 100 + place)}?a", 2400),
    "CSV: 100 empty columns": lambda: _grid(["Name"] * 100, lambda row, place: "" if place else "Ann Lee"),
    "CSV: piles of accents": lambda: _grid(["Name", "x"], lambda row, place: "a" + "\u0301" * 120 + "\u0316" * 120),
    "CSV: 5 MB of Windows-1252": lambda: b"Name,Note\n" + (b"Ann," + b"\xe5" * 1000 + b"\n") * 4999,
    "CSV: 5 MB of noise": lambda: bytes(random.Random(1).choices(range(32, 256), k=5_000_000)),
}


def _read_from_stdin() -> None:
    data, start = sys.stdin.buffer.read(), time.process_time()
    try:
        result = f"read {len(read_entrants(data).rows)}"
    except BadFile as refusal:
        result = f"refused: {str(refusal)[:50]}"
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    print(f"{time.process_time() - start:.2f} s {int(peak) // 1024:4} MB  {result}")


def main() -> None:
    for label, make in FILES.items():
        data = make()
        print(f"{label:40}{len(data) // 1024:5} KB  ", end="", flush=True)
        subprocess.run([sys.executable, "-m", "benchmarks.hostile_files", "-"], input=data, check=True)


if __name__ == "__main__":
    _read_from_stdin() if sys.argv[1:] else main()
