import csv
import io
from decimal import Decimal
from fractions import Fraction

import pytest
from openpyxl import load_workbook

from games.tournaments.files import write_csv, write_xlsx

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1+1", "\r=1+1", " =1+1", "\x00=1+1", "＝1+1", "-5"]
ROW = ["Åse Næss", -5, Decimal("-2.50"), Fraction(1, 2), 3.0, None, float("nan")]


def sheet_of(data):
    return load_workbook(io.BytesIO(data)).active


def test_csv_has_the_mark_that_excel_needs_and_plain_numbers():
    assert write_csv(["Name"], [ROW]) == "\ufeffName\r\nÅse Næss,-5,-2.5,0.5,3,,\r\n".encode()
    assert write_csv(["Name"], [ROW], separator=";") == "\ufeffName\r\nÅse Næss;-5;-2,5;0,5;3;;\r\n".encode()


@pytest.mark.parametrize("written_with", ",;")
@pytest.mark.parametrize("opened_with", ",;")
def test_no_csv_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(written_with, opened_with):
    rows = [["1", name] for name in [*FORMULAS, "Ann;=1+1", "Ann,=1+1", 'Ann;"=1+1', "Ann\n=1+1"]]
    text = write_csv(["=A1", "Name"], rows, separator=written_with).decode("utf-8-sig")
    read = list(csv.reader(io.StringIO(text), delimiter=opened_with))
    assert len(read) == len(rows) + 1
    assert [cell for row in read for cell in row if cell.strip().startswith(tuple("=+-@＝"))] == []


def test_xlsx_text_stays_text():
    sheet = sheet_of(write_xlsx("Standings", ["=A1"], [[name] for name in [*FORMULAS, "#N/A"]]))
    assert {(cell.data_type, cell.quotePrefix) for cell in sheet["A"]} == {("s", True)}
    assert sheet["A2"].value == "=1+1"


def test_xlsx_numbers_stay_numbers():
    sheet = sheet_of(write_xlsx("Standings", ["Name"], [ROW]))
    assert [cell.value for cell in sheet[2]][:5] == ["Åse Næss", -5, -2.5, 0.5, 3]


def test_characters_that_a_file_cannot_hold_are_dropped():
    rows = [["A\x00n\x1bn\x0bLee\ud800\uffff"]]
    assert sheet_of(write_xlsx("\x07", ["Name"], rows))["A2"].value == "Ann Lee"
    assert write_csv(["Name"], rows).endswith(b"\r\nAnn Lee\r\n")


@pytest.mark.parametrize(
    ("title", "name"), [("'Vår 1/2: [A]?'", "Vår 1 2 A"), ("x" * 40, "x" * 31), ("", "Sheet"), ("*", "Sheet")]
)
def test_any_title_gives_a_sheet_name_that_excel_accepts(title, name):
    assert sheet_of(write_xlsx(title, ["Name"], [])).title == name


def test_a_workbook_shows_the_same_decimals_down_a_column():
    sheet = load_workbook(io.BytesIO(write_xlsx("A", ["Rank", "Percent"], [[1, 53.13], [2, 50]]))).active
    assert [[cell.number_format for cell in row] for row in sheet.iter_rows(min_row=2)] == [["General", "0.00"]] * 2
