import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook, load_workbook

from accounts.models import User
from games.tournaments import files
from games.tournaments.models import Tournament

ADD = "/admin/tournaments/tournament/add/"
DEAL = "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"


def names(pages):
    return [[player.name for player in entry.current_players] for entry in pages.tournament.entries.all()]


def test_a_name_is_all_that_a_drive_needs_and_a_double_click_makes_one(olga):
    form = olga.open(ADD)
    first, second = form.send(name="Friday"), form.send(name="Friday")
    made = Tournament.objects.get()
    assert first.url == second.url and "Add the entrants" in first.text
    assert (made.format, made.individuals, made.organisers.get()) == ("drive", True, olga.user)


def test_hidden_questions_do_not_stand_in_the_way(olga):
    olga.open(ADD).send(name="Cup", format="knockout", self_scored="on", direction="apart", arrow_switch="on")
    assert Tournament.objects.values_list("individuals", "self_scored", "arrow_switch").get() == (False, False, False)


def test_an_online_start_time_is_stored_and_shown(olga):
    page = olga.open(ADD).send(name="Online", venue="online", starts_at="2099-01-02T19:30", open_registration="on")
    assert "It goes on by itself at 19:30" in page.text and "Players can enter themselves" in page.text


def test_a_wrong_setting_is_explained_with_its_section_open(olga):
    page = olga.open(ADD).send(name="Friday", trump_order="hearts")
    assert "Write trumps as S, H, D, C or NT" in page.text and '<details class="card" open>' in page.html
    assert page.fields["name"] == "Friday" and not Tournament.objects.exists()


def test_once_begun_rounds_can_be_added_but_the_game_stays(drive):
    assert "Round 1 of 5" in drive.open("settings").send(round_count="5", variant="norwegian").text
    assert (drive.tournament.variant, drive.tournament.individuals) == ("classic", True)


def test_next_weeks_starts_from_this_weeks_settings(drive):
    drive.organiser.open(f"{ADD}?like={drive.id}").send(name="Next Friday")
    assert Tournament.objects.values_list("round_count", "status").get(name="Next Friday") == (2, "registration")


def workbook():
    book, saved = Workbook(), io.BytesIO()
    for row in (["Navn", "Makker"], ["Bjørn Ås", "Kari Næss"]):
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "given",
    ["Bjørn Ås og Kari Næss", "Høstwhist\r\n\r\nNAVN;Makker\r\nBjørn Ås;Kari Næss\r\n".encode("cp1252"), workbook],
)
def test_entrants_are_stored_only_after_the_preview_and_only_once(olga, given):
    pages, given = olga.sets_up(), given() if callable(given) else given
    sent = {"names": given} if isinstance(given, str) else {"file": SimpleUploadedFile("list", given)}
    preview = pages.open("import").send(sent)
    assert "Bjørn Ås Kari Næss" in preview.text and names(pages) == []
    preview.send()
    preview.send()
    assert names(pages) == [["Bjørn Ås", "Kari Næss"]]


def test_the_preview_warns_of_names_that_are_in_and_of_missing_partners(olga):
    preview = olga.sets_up(2).open("import").send(names="player 2 & Bo Ek\nAda Berg")
    assert "would be entered again: player 2" in preview.text and "counts as a pair: Ada Berg." in preview.text


def test_a_list_that_is_brought_again_adds_only_those_who_are_new(olga):
    pages = olga.sets_up()
    first, in_another_tab = (pages.open("import").send(names="Ada & Bo") for _ in range(2))
    first.send()
    assert "entered already" in in_another_tab.send().text
    assert "Everyone on this list is entered already" in pages.open("import").send(names="BO & ada").text
    longer = pages.open("import").send(names="Ada & Bo\nCy & Di")
    assert "Left out, as entered already: 1 pair" in longer.text
    longer.send()
    assert names(pages) == [["Ada", "Bo"], ["Cy", "Di"]]


def test_the_players_link_is_given_where_it_is_of_use(olga):
    online, hall = olga.sets_up(venue="online"), olga.sets_up(open_registration=False)
    assert f"http://testserver/play?tournament={online.id}" in online.open("run").links
    assert f"/play?tournament={online.id}" in olga.open(f"/room/{online.id}/").html
    assert "only on this computer" not in online.open("run").text
    assert "only on this computer" in olga.client.get(online.url("run"), headers={"Host": "localhost:8000"}).text
    assert "/play" not in hall.open("run").html


@pytest.mark.slow
@pytest.mark.parametrize(("movement", "tables"), [("mitchell", 4), ("howell", 3)])
def test_an_odd_duplicate_is_told_how_many_tables_to_put_out(olga, movement, tables):
    pages = olga.sets_up(7, format=movement)
    assert f"{tables} tables, and 1 sitting out" in pages.open("run").text
    for number in range(1, 5):
        pages.play(number)
    assert max(pages.tournament.rounds.values_list("matches__table_number", flat=True)) == tables


def test_a_pasted_list_can_be_changed_after_its_preview(olga):
    pages = olga.sets_up()
    preview = pages.open("import").send(names="Ada & Bob")
    assert "Ada &amp; Bob</textarea>" in olga.client.post(pages.url("import"), preview.fields | {"again": ""}).text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Name,Seed\nAda,first\n", "Line 2: The seed"),
        (b"", "The file is empty"),
        (b"%PDF-1.7", "This is a PDF"),
        (b"a" * (files.ENTRANTS_MAX_BYTES + 1), "larger than"),
    ],
    ids=["seed", "empty", "pdf", "large"],
)
def test_a_bad_file_is_explained(olga, content, cause):
    pages = olga.sets_up()
    assert cause in pages.open("import").send(file=SimpleUploadedFile("list.csv", content)).text
    assert names(pages) == []


def test_online_a_pasted_list_is_of_usernames(olga):
    pages = olga.sets_up(venue="online", individuals=True)
    User.objects.create(username="ada", name="Ada Berg")
    assert "Line 2: No account has the username bob" in pages.open("import").send(names="Ada\nbob").text
    pages.open("import").send(names="Ada").send()
    assert names(pages) == [["Ada Berg"]]


def test_imported_boards_stay_hidden_from_the_organiser_until_the_end(olga):
    pages = olga.sets_up(4, format="howell")
    bad = SimpleUploadedFile("bad.pbn", b'[Board "1"]\n[Deal "N:AKQ"]\n')
    assert "Line 2: A deal has 4 hands" in pages.open("boards").send(file=bad).text
    imported = pages.open("boards").send(file=SimpleUploadedFile("good.pbn", f'[Deal "{DEAL}"]\n'.encode()))
    assert "1 board imported" in imported.text and "AKQJ" not in imported.html
    pages.play(1)
    assert "They stay hidden" in pages.open("download", "hands.pbn").text
    pages.open("finish").send(reason="Out of time")
    assert DEAL.encode() in olga.client.get(pages.url("download", "hands.pbn")).content


def test_standings_are_downloaded_with_names_as_text(olga):
    pages = olga.sets_up(2, "=1+{}", name='Høst "cup"\n')
    pages.play(1)
    sheet, text = (olga.client.get(pages.url("download", f"standings.{kind}")) for kind in ("xlsx", "csv"))
    winner = load_workbook(io.BytesIO(sheet.content)).active["C2"]
    assert (winner.value[:3], winner.data_type) == ("=1+", "s") and ",'=1+1," in text.text
    assert text["Content-Disposition"].endswith("h%C3%B8st-cup-standings.csv")


def test_players_without_a_partner_are_not_counted_as_pairs(olga):
    pages = olga.sets_up(1, venue="online", format="swiss")
    for name in ("ann", "bo"):
        User.objects.create(username=name, name=name)
        pages.open("add-one").send(username=name)
    assert "1 pair and 2 players without a partner entered. Starting" in pages.open().text
    for page in (pages.open("entrants"), olga.open("/admin/")):
        assert "1 pair and 2 players without a partner" in page.text
