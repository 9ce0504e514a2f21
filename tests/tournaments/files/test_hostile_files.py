import tracemalloc

import pytest

from benchmarks.hostile_files import FILES, LIST, text_row, workbook
from games.tournaments.files import BadFile, read_entrants, xlsx_package
from games.tournaments.files.refusals import MEGABYTE

TOO_MUCH = "far more than a list"


def outcome(data):
    try:
        return ", ".join(row.name for row in read_entrants(data).rows)
    except BadFile as refusal:
        return str(refusal)


@pytest.mark.parametrize(
    ("label", "expected", "megabytes"),
    [
        ("9 MB of styles", "Ann Lee", 1),
        ("the last cell of a sheet", "Ann Lee", 1),
        ("a shared text of 9 MB", TOO_MUCH, 60),
        ("a comment of 9 MB", TOO_MUCH, 2),
        ("entities", "damaged", 1),
        ("bzip2", "damaged", 1),
        ("CSV: 5 million empty lines", TOO_MUCH, 20),
        ("CSV: a million empty rows at the end", "Ann Lee", 20),
        ("CSV: a row of 5 million empty cells", "Ann Lee", 20),
        ("CSV: a row of a million cells", TOO_MUCH, 30),
    ],
)
def test_a_hostile_file_is_read_or_refused_in_little_memory(label, expected, megabytes):
    data = FILES[label]()
    tracemalloc.start()
    try:
        result, peak = outcome(data), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert expected in result and peak < megabytes * MEGABYTE


@pytest.mark.parametrize(
    "parts",
    [
        {"rows": f"{LIST}<row>{'<c/>' * 100_000}</row>"},
        {"rows": "<a>" * 100_000 + "</a>" * 100_000},
        {"rows": '<c a="" b="" c="" d="" e="" f="" g="" h=""/>' * 6000},
        {"strings": "<si/>" * 100_000},
        {"rows": "<row/>" * 10_000, "sheets": 10},
    ],
    ids=["cells", "depth", "attributes", "shared texts", "one part as many sheets"],
)
def test_parsing_stops_at_the_limit_on_markup(monkeypatch, parts):
    monkeypatch.setattr(xlsx_package, "MAX_MARKUP", 50_000)
    assert TOO_MUCH in outcome(workbook(**parts))


def test_an_archive_with_a_huge_directory_is_refused():
    assert TOO_MUCH in outcome(workbook(spare_parts=6000))


def test_values_as_other_programs_write_them():
    strings = "<si><r><t>Ann </t></r>\n <r><t>Lee</t></r><rPh><t>an</t></rPh></si><si/><si><t>Bo_x000D_Dahl</t></si>"
    rows = (
        text_row("Name", "Coming", "Seed")
        + '<row r="3"><c t="s"><v>0</v></c><c r="C3"><f>1+1</f><v>2.0</v></c></row>'
        + '<x:row><x:c t="s">\n <x:v>2</x:v>\n</x:c><x:c t="b"><x:v>1</x:v></x:c></x:row>'
        + '<row><c t="str"><f>A1</f><v>Cy</v></c><c t="b"><v>0</v></c></row>'
    )
    sheet = read_entrants(workbook(rows, strings=strings))
    assert [(row.line, row.name, row.seed) for row in sheet.rows] == [(3, "Ann Lee", 2), (4, "Bo Dahl", None)]
