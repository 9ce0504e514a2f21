import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import User
from games.tournaments import files
from tests.tournaments.files.test_entrants import workbook


def upload(pages, content):
    return pages.open("import").send(file=SimpleUploadedFile("list", content))


def entered(pages):
    return [[player.name for player in entry.current_players] for entry in pages.tournament.entries.order_by("number")]


def test_a_list_that_cannot_be_guessed_is_read_as_the_organiser_says(olga):
    pages = olga.sets_up()
    preview = upload(pages, "Nom;Prénom;Avec;Là\nLee;Ann;Bo Dahl;yes\nMoe;Cy;Di Vik;no".encode())
    assert "It is not clear which column holds the names" in preview.text
    assert "Nobody is added yet" in preview.send().text
    preview = preview.send(name="1", last="0", partner="2", coming="3", update="columns")
    preview = preview.send(header="1", update="layout")
    assert "1 pair found" in preview.text and "Line 3 (Cy Moe) was left out" in preview.text and entered(pages) == []
    preview.send()
    assert entered(pages) == [["Ann Lee", "Bo Dahl"]]


def test_a_change_of_columns_is_shown_before_anything_is_added(olga):
    pages = olga.sets_up(individuals=True)
    preview = upload(pages, b"Name,Child\nAnn Lee,Bo Lee").send(name="1")
    assert "Nobody is added yet" in preview.text and entered(pages) == []
    preview.send()
    preview.send()
    assert entered(pages) == [["Bo Lee"]]


def test_ticks_overrule_the_guess_and_outlast_a_change_of_columns(olga):
    pages = olga.sets_up(individuals=True)
    preview = upload(pages, b"Name,RSVP,Club\nAnn,Yes,A\nBo,No,B\nCy,Yes,A\nDi,No,B\nTotal,,")
    assert {name for name in preview.fields if name.startswith("line-")} == {"line-2", "line-4"}
    preview.send({"line-2": None, "line-3": "on"}, category="2", update="columns").send({"line-5": "on"})
    assert entered(pages) == [["Bo"], ["Cy"], ["Di"]]
    assert set(pages.tournament.entries.values_list("category", flat=True)) == {"A", "B"}


def test_another_sheet_is_guessed_afresh_even_if_the_first_cannot_be_read(olga):
    pages = olga.sets_up(individuals=True)
    preview = upload(pages, workbook([[number] for number in range(5001)], [["No", "Navn"], [1, "Åse"]]))
    assert "more than 5,000 filled lines" in preview.text
    preview.send(sheet="1", update="layout").send()
    assert entered(pages) == [["Åse"]]


@pytest.mark.parametrize(
    ("text", "problem", "corrections", "expected"),
    [
        ("Name,Name\nAnn,Bo", "mean the same", [{"partner": "1"}], [["Ann", "Bo"]]),
        ("Ann Lee, Bo Dahl", "one player or two", [{"separator": "comma"}, {"partner": "1"}], [["Ann Lee", "Bo Dahl"]]),
        ("Lee,Ann", "not clear", [{"separator": "nothing"}], [["Lee,Ann"]]),
        ("Name,Seed\nAnn,1,paid", "more columns than the header", [{}], [["Ann"]]),
        ("Name,Seed\nAnn,good", "The seed “good”", [{"seed": ""}], [["Ann"]]),
        ("Name\nAnn\n#REF!", "formula", [{"line-3": None}], [["Ann"]]),
        ("Name,Username\nAnn,ann", "No account has the username ann", [{"username": ""}], [["Ann"]]),
        ("Name,RSVP\nAnn,No", "No names are left", [{"line-2": "on"}], [["Ann"]]),
        ("Whist Club", "No names are left", [{"line-1": "on"}], [["Whist Club"]]),
    ],
)
def test_each_problem_has_a_way_out(olga, text, problem, corrections, expected):
    pages = olga.sets_up()
    preview = pages.open("import").send(names=text)
    assert problem in preview.text and "needs your help" in preview.text
    for correction in corrections:
        preview = preview.send(correction, update="columns")
    preview.send()
    assert entered(pages) == expected


def test_a_list_of_pairs_has_a_way_into_a_drive(olga):
    pages, pairs = olga.sets_up(individuals=True), b"Name,Partner\nAnn,Bo\nCy,Di"
    preview = upload(pages, pairs)
    assert "partner's columns below to Not used" in preview.text and "2 Ann Bo" in preview.text
    assert preview.fields["partner"] == "1"
    preview.send(partner="", update="columns").send()
    upload(pages, pairs).send(name="1", partner="", update="columns").send()
    assert entered(pages) == [["Ann"], ["Cy"], ["Bo"], ["Di"]]


def test_a_pair_that_answered_twice_is_added_once_and_a_second_import_is_no_error(olga):
    pages, answers = olga.sets_up(), "Name,Partner\nÅse,Pål\nPål,Åse".encode()
    preview = upload(pages, answers)
    assert "Line 3 (Pål) was left out, as the same pair is on line 2." in preview.text
    preview.send()
    assert entered(pages) == [["Åse", "Pål"]]
    again = upload(pages, answers)
    assert "Nobody new on this list" in again.text and "needs your help" not in again.text
    assert "error-box" not in again.html


def test_online_every_unknown_account_is_marked_and_an_address_can_be_a_username(olga):
    pages = olga.sets_up(venue="online", individuals=True)
    User.objects.create(username="ann@example.org", name="Ann Lee")
    preview = upload(pages, b"Username,Name\nbo@example.org,Bo\nann@example.org,Ann\ncy@example.org,Cy")
    assert "Line 2: No account" in preview.text and "Line 4: No account" in preview.text
    preview.send({"line-2": None, "line-4": None})
    assert entered(pages) == [["Ann Lee"]]


def test_a_late_list_keeps_its_ticks_while_the_reason_is_missing(drive):
    preview = drive.open("import").send(names="Ann\nBo").send({"line-1": None})
    assert "This field is required" in preview.text
    preview.send(reason="Came late")
    assert entered(drive)[9:] == [["Bo"]]


def test_the_largest_file_goes_through_the_preview(olga):
    pages = olga.sets_up(individuals=True)
    upload(pages, b"Name\nAnn".ljust(files.ENTRANTS_MAX_BYTES)).send()
    assert entered(pages) == [["Ann"]]


@pytest.mark.parametrize(
    "sent", [{"shown": "{"}, {"upload": "ø"}, {"upload": ""}, {"name": "9" * 5000}, {"name": "99"}]
)
def test_a_damaged_form_adds_nobody(olga, sent):
    pages = olga.sets_up()
    page = upload(pages, b"Name\nAnn").send(sent)
    assert entered(pages) == [] and ("can no longer be used" in page.text or "No names were found" in page.text)
