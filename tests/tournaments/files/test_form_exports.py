import datetime

import pytest

from games.tournaments.files import BadFile, Choices, preview_entrants, read_entrants
from games.tournaments.files.headings import Column
from tests.tournaments.files.test_entrants import text_of, workbook

BOTH = [("Sigrid Tveit", ""), ("Olav Brekke", "")]
PAIR = [("Sigrid Tveit", "Olav Brekke")]
WHEN = datetime.datetime(2026, 11, 3, 18, 2)  # noqa: DTZ001
MICROSOFT = ["ID", "Start time", "Completion time", "Email", "Name"]


def people(data):
    return [(row.name, row.partner) for row in read_entrants(data).rows]


def table(*rows):
    return text_of([[f'"{cell}"' for cell in row] for row in rows]).encode()


def google(headings, *answers):
    return table(["Timestamp", "Username", *headings], *(["03/11/2026 18:02:11", "p@example.org", *a] for a in answers))


@pytest.mark.parametrize(
    "heading",
    [
        *["What is your name?", "What's your full name? *", "Please enter your name", "Name (first and last)"],
        *["Which name shall we put on your score card?", "Who is coming?", "Navn / Name", "Attendee name"],
        *["Hva heter du?", "For- og etternavn", "Navn på deltaker", "Vad heter du?", "För- och efternamn"],
        *["Hvad er dit fulde navn?", "Hvad hedder du?", "Mikä on nimesi?", "Etu- ja sukunimi", "Osallistujan nimi"],
        *["Hvað heitir þú?", "Fullt nafn", "Wie heißt du?", "Vor- und Nachname", "Wie lautet Ihr vollständiger Name?"],
        *["Comment vous appelez-vous ?", "2. Your name", "Q3 Full name", "Name and surname"],
    ],
)
def test_a_question_asks_for_the_name(heading):
    data = google(["Name of your club", heading], ["Voss Whistlag", "Sigrid Tveit"], ["Os Kortklubb", "Olav Brekke"])
    sheet = read_entrants(data)
    assert [(row.name, row.username) for row in sheet.rows] == BOTH
    assert "“Username” holds email addresses" in sheet.notes[0]


@pytest.mark.parametrize(
    "headings",
    [
        *["Fornavn,Efternavn", "Fornavn(e),Etternavn", "Førenamn,Etternamn", "Förnamn,Efternamn", "Etunimi,Sukunimi"],
        *["Fornafn,Eftirnafn", "Eiginnafn,Kenninafn", "Vorname,Nachname", "Vorname,Name", "Vorname,Familienname"],
        *["What is your first name?,What is your last name?", "Name (First),Name (Last)", "Nafn,Föðurnafn"],
    ],
)
def test_first_and_last_names(headings):
    assert people(f"{headings}\nSigrid,Tveit\nOlav,Brekke".encode()) == BOTH


@pytest.mark.parametrize(
    "heading",
    [
        *["What is your partner's name?", "Who is your partner?", "Who will you play with?", "Name (partner)"],
        *["Name of partner (if any)", "Hva heter makkeren din?", "Makkers navn", "Partnerns namn", "Parin nimi"],
        *["Nafn makkers", "Name des Partners", "Spieler 2", "2. spiller", "Name2", "Name 2"],
    ],
)
def test_a_question_asks_for_the_partner(heading):
    assert people(google(["Name", "Do you have a partner?", heading], ["Sigrid Tveit", "Yes", "Olav Brekke"])) == PAIR


def test_a_name_made_of_heading_words_is_a_name():
    names = ["Will Player", "Anna Person", "A. Last"]
    assert [name for name, _ in people("\n".join(names).encode())] == names


def test_a_question_asks_for_the_category():
    assert read_entrants(b"Name,Which category do you play in?\nAnn Lee,Junior").rows[0].category == "Junior"


def test_a_ticket_without_a_name_is_left_out():
    sheet = read_entrants(b"First Name,Last Name\nAnn,Lee\nInfo Requested,Info Requested")
    assert len(sheet.rows) == 1 and sheet.notes[0].startswith("Line 3 was left out")


def test_no_is_not_a_partner():
    assert people(b"Name,Partner\nSigrid Tveit,Yes\nOlav Brekke,No") == BOTH
    assert people(b"Name,Partner\nSigrid Tveit,Olav Brekke\nAnn Lee,None") == [*PAIR, ("Ann Lee", "")]


@pytest.mark.parametrize(
    ("questions", "signed_in"),
    [
        (["Your name"], [None, None]),
        (["Name2"], [None, None]),
        (["Name1"], [None, None]),
        (["Name2"], ["Sigrid Tveit", "Olav Brekke"]),
        (["Name2"], ["Tveit, Sigrid", "Olav K. Brekke"]),
        (["Navn"], ["Sigrid Tveit", "Sigrid Tveit"]),
        (["Who is coming?"], [None, None]),
    ],
)
def test_microsoft_forms_has_a_name_column_of_its_own(questions, signed_in):
    rows = [[1, WHEN, WHEN, "anonymous", account, name] for account, (name, _) in zip(signed_in, BOTH, strict=True)]
    assert people(workbook([MICROSOFT + questions, *rows])) == BOTH


def test_microsoft_forms_own_name_column_is_used_where_nothing_else_asks():
    row = [1, WHEN, WHEN, "p@example.org", "Sigrid Tveit", "Olav Brekke"]
    assert people(workbook([[*MICROSOFT, "Partner"], row])) == PAIR
    assert people(workbook([[*MICROSOFT, "Name1", "Name2"], [*row[:4], None, *row[4:]]])) == PAIR


def test_a_form_with_branches_asks_for_the_name_twice():
    assert people(google(["Name", "Name"], ["Sigrid Tveit", ""], ["", "Olav Brekke"])) == BOTH


def test_a_couple_is_not_taken_for_a_repeated_heading():
    assert people(b"Name,Name2\nKari Berg,Ola Berg") == [("Kari Berg", "Ola Berg")]


@pytest.mark.parametrize(
    "headings",
    [
        "Buyer first name,Buyer last name,Attendee first name,Attendee last name,Event name",
        "Buyer First Name,Buyer Last Name,First Name,Surname,Ticket name",
        "Vorname des Käufers,Nachname des Käufers,Vorname des Teilnehmers,Nachname des Teilnehmers,Eventname",
        "Köparens förnamn,Köparens efternamn,Deltagarens förnamn,Deltagarens efternamn,Evenemangets namn",
    ],
)
def test_eventbrite_gives_the_attendees_and_not_the_buyer(headings):
    assert people(f"{headings}\nSigrid,Tveit,Sigrid,Tveit,Cup\nSigrid,Tveit,Olav,Brekke,Cup".encode()) == BOTH


@pytest.mark.parametrize(
    ("heading", "comes", "stays_away"),
    [
        ("RSVP", "Yes", "No"),
        ("Can you attend?", "Yes, I'll be there", "Sorry, can't make it"),
        ("Will you be coming to the Autumn Whist Drive at St Mary's?", "Yes, but not for dinner", "no"),
        ("Are you coming on Friday 13 November?", "Not sure", "I can't come"),
        ("Will you play in the annual tournament next Friday?", "Yes", "No"),
        ("Attendee Status", "Checked In", "Not Attending"),
        ("Status", "Paid", "Refunded"),
        ("Attending", "TRUE", "FALSE"),
        ("Kommer du?", "", "Nei"),
        ("Blir du med på turneringen?", "Ja", "Kan ikke"),
        ("Deltager du?", "Ja", "Nej"),
        ("Kommer du att delta?", "Kanske", "Nej, tyvärr"),
        ("Osallistutko?", "Kyllä", "En"),
        ("Tuletko turnaukseen?", "Tulen", "En pääse"),
        ("Mætir þú?", "Já", "Nei"),
        ("Nimmst du teil?", "Ja", "Nein"),
        ("Q4 Ich nehme teil", "Ja", "Ich kann leider nicht"),
        ("Påmelding", "Jeg kommer", "Jeg kommer ikke"),
        ("Not coming", "No", "Yes"),
        ("Are you unable to attend?", "No", "Yes"),
        ("Cancelled?", "No", "Yes"),
        ("Avbud", "", "x"),
        ("Kommer ikke", "Nei", "Ja"),
    ],
)
def test_those_who_said_no_are_left_out_with_a_note(heading, comes, stays_away):
    sheet = read_entrants(table(["Name", heading], ["Sigrid Tveit", comes], ["Olav Brekke", stays_away]))
    assert [row.name for row in sheet.rows] == ["Sigrid Tveit"]
    assert f"Line 3 (Olav Brekke) was left out, as it says “{stays_away}” under “{heading}”." in sheet.notes


@pytest.mark.parametrize(
    "heading",
    [
        *[
            "Paid?",
            "Member?",
            "Checked in",
            "Are you coming to the dinner?",
            "Have you played before?",
            "Can you play whist?",
        ],
        *["Is your partner coming?", "Are you coming by car?", "Kommer du med bil?", "Vil du være med på middag?"],
        *["Bleibst du zum Essen?", "Do you play bridge?", "Do you play whist?", "Would you like to join the club?"],
        *["Will you join the whist club?", "Can you come early to set up the tournament?", "Attended"],
    ],
)
def test_a_no_to_another_question_leaves_nobody_out(heading):
    assert people(table(["Name", heading], ["Sigrid Tveit", "Yes"], ["Olav Brekke", "No"])) == BOTH


@pytest.mark.parametrize(
    "headings", [["Aren't you coming?"], ["Kommer du ikke?"], ["Coming to Voss?"], ["Coming Friday?", "Coming Sunday?"]]
)
def test_an_unclear_question_leaves_nobody_out_but_is_pointed_out(headings):
    answers = (["Sigrid Tveit", *["Yes"] * len(headings)], ["Olav Brekke", *["No"] * len(headings)])
    sheet = read_entrants(table(["Name", *headings], *answers))
    assert len(sheet.rows) == 2
    assert f"Line 3 says “No” under “{headings[0]}”, but nobody was left out" in sheet.notes[0]


def test_a_maybe_and_a_change_of_mind_are_pointed_out():
    sheet = read_entrants(b"Name,RSVP\nAnn Lee,No\nBo Dahl,Maybe\nAnn Lee,Yes")
    assert [row.line for row in sheet.rows] == [3, 4]
    assert sheet.notes[1:] == (
        "Kept in, though there is no clear answer under “RSVP”: line 3.",
        "The name “Ann Lee” appears more than once: lines 2, 4.",
    )


def test_a_later_no_takes_back_a_yes_unless_the_line_is_ticked():
    data = table(["Name", "RSVP"], ["Ann Lee", "Yes"], ["Bo Dahl", "Yes"], ["ann lee", "Sorry, can't make it"])
    sheet = read_entrants(data)
    assert [row.name for row in sheet.rows] == ["Bo Dahl"]
    assert sheet.notes[0].startswith("Line 2 (Ann Lee) was left out, as ann lee says no later, on line 4.")
    assert [line.is_in for line in preview_entrants(data, Choices(put_in=frozenset({2}))).lines] == [True, True, False]


@pytest.mark.parametrize(
    ("answers", "kept"),
    [
        ("Åse,Pål,Yes;Pål,Åse,Yes", [2]),
        ("Åse & Pål,,Yes;Pål og Åse,,Yes", [2]),
        ("Åse,Pål,Yes;Åse,Liv,Yes", [2, 3]),
        ("Åse,Pål,Yes;Pål,Åse,No", []),
        ("Åse,Pål,Yes;Pål,Åse,Yes;Pål,,No", []),
        ("Åse,Pål,Yes;Åse,,No;Pål,Åse,Yes", [4]),
    ],
)
def test_a_pair_is_entered_once_by_its_latest_word(answers, kept):
    reading = preview_entrants(f"Name,Partner,RSVP;{answers}".replace(";", "\n").encode())
    assert [line.row.line for line in reading.lines if line.is_in] == kept
    assert all(line.left_out_because in reading.notes for line in reading.lines if not line.is_in)


@pytest.mark.parametrize(
    "answer",
    [
        *["Vet ikke", "Vet ikke ennå", "Don't know", "I don’t know yet.", "TBD", "T.B.D", "?", "???", "Not sure"],
        *["Vet inte", "Ved ikke endnu", "En tiedä", "Veit ekki", "Weiß ich noch nicht", "No partner", "Trenger makker"],
    ],
)
def test_not_knowing_is_no_partner(answer):
    data = table(["Name", "Partner"], ["Sigrid Tveit", answer], [f"Olav Brekke & {answer}", ""])
    assert people(data) == BOTH


@pytest.mark.parametrize("name", ["Ingen Vetle", "Noah", "Eino", "Veit", "Anyes", "李"])
def test_a_name_like_such_an_answer_is_a_partner(name):
    assert people(table(["Name", "Partner"], ["Sigrid Tveit", name])) == [("Sigrid Tveit", name)]


def test_a_list_on_which_all_said_no_says_so():
    with pytest.raises(BadFile, match=r"No names are left to add. Line 2 \(Ann Lee\) was left out"):
        read_entrants(b"Name,RSVP\nAnn Lee,No")


def test_an_address_is_a_username_where_accounts_are_needed():
    reading = preview_entrants(google(["Name"], ["Ann Lee"]), needs_usernames=True)
    assert reading.lines[0].entrant.username == "p@example.org"


def test_choices_overrule_every_guess():
    data = workbook(
        [["Name"], ["Last year"]], [["Liste"], ["A", "B", "C"], ["Lee", "Ann", "non"], ["Dahl", "Bo", "no"]]
    )
    columns = {Column("name"): 1, Column("last"): 0, Column("coming"): 2}
    reading = preview_entrants(data, Choices(1, None, 2, columns, put_in=frozenset({4}), taken_out=frozenset({3})))
    assert [(line.entrant.name, line.is_in) for line in reading.lines] == [("Ann Lee", False), ("Bo Dahl", True)]
    assert reading.doubt is None
