import subprocess
from xml.etree import ElementTree

import pytest

from games.tournaments.files import read_entrants
from tests.support.organiser_admin import Organiser
from tests.support.programs import require

NAMES = ["Kåre Ødegård", "Þórdís 李", "=1+1", "+47 Åse", "@SUM(A1)", 'Bo "B"; Dahl, jr']
TABLE, OFFICE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office"))
# The separator, the quotation mark, UTF-8, the first line, no column formats, and the language of the numbers.
IMPORTS = {"standings.xlsx": None, "standings.csv": "44,34,76,1,,1033", "standings-semicolons.csv": "59,34,76,1,,1044"}


def convert(file, kind, csv_options=None):
    options = [f"--infilter=CSV:{csv_options}"] if csv_options else []
    profile, folder = f"-env:UserInstallation={(file.parent / 'profile').as_uri()}", file.parent / "converted"
    command = [require("soffice"), profile, "--headless", *options, "--convert-to", kind, "--outdir", folder, file]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return folder / f"{file.stem}.{kind}"


def cells(row):
    for cell in row.iter(f"{TABLE}table-cell"):
        assert f"{TABLE}formula" not in cell.attrib
        is_number = cell.get(f"{OFFICE}value-type") == "float"
        value = float(cell.get(f"{OFFICE}value")) if is_number else "".join(cell.itertext()).strip()
        yield from [value] * int(cell.get(f"{TABLE}number-columns-repeated", 1))


@pytest.mark.slow
def test_the_standings_open_in_libreoffice(db, tmp_path):
    olga = Organiser()
    pages = olga.sets_up(individuals=True, hands_per_round=3)
    pages.open("import").send(names="\n".join(["sep=|", "Name", *NAMES])).send()
    pages.click("start", 1)
    pages.open("scores", 1).send({f"t1-{hand}-ns": "9" for hand in (1, 2, 3)})
    for name, options in IMPORTS.items():
        file = tmp_path / name
        file.write_bytes(olga.client.get(pages.url("download", name)).content)
        opened = ElementTree.parse(convert(file, "fods", options)).find(f".//{TABLE}table")
        header, *rows = (list(cells(row)) for row in opened.iter(f"{TABLE}table-row"))
        rows = [row for row in rows if any(row)]
        assert header[:3] == ["Rank", "Number", "Name"]
        marked = [f"'{each}" if options and each[0] in "=+@" else each for each in NAMES]
        assert sorted(row[2] for row in rows) == sorted(marked)
        # Two players sat out three hands, at 6½ tricks each.
        assert [row[header.index("Tricks")] for row in rows] == [27, 27, 19.5, 19.5, 12, 12]
    file = tmp_path / "stilling.csv"
    file.write_bytes(olga.client.get(pages.url("download", "standings.csv"), headers={"Accept-Language": "nb"}).content)
    opened = ElementTree.parse(convert(file, "fods", IMPORTS["standings-semicolons.csv"]))
    header, *rows = (list(cells(row)) for row in opened.iter(f"{TABLE}table-row"))
    assert [row[header.index("Stikk")] for row in rows if any(row)] == [27, 27, 19.5, 19.5, 12, 12]
    saved_again = convert(tmp_path / "standings.xlsx", "xlsx").read_bytes()
    assert sorted(row.name for row in read_entrants(saved_again).rows) == sorted(NAMES)
