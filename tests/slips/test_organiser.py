"""Paper and phones mix, and the organiser's entry wins."""

import pytest

from games.slips.models import Slip
from games.tournaments.models import Action
from games.tournaments.services import draw, rounds, scoring
from tests.slips.hall import Phone, buttons, click, links, score, two_phones, type_in
from tests.support.organiser_admin import Organiser


def do(pages, service, **arguments):
    service(tournament_id=pages.id, by=pages.organiser.user, **arguments)


def send_from_every_table(drive):
    senders = [Phone(path) for path in links(drive).values()]
    for phone in senders:
        phone.send(9, 5)
    return senders


def test_the_organiser_confirms_one_and_then_all(drive):
    send_from_every_table(drive)
    _, _, second, _ = buttons(drive.open("scores", 1))
    assert "Scores of round 1" in click(drive, second, back=drive.url("scores", 1))
    assert list(drive.results()) == [2]
    everything = buttons(drive.open())[0]
    assert "Confirmed: 2 tables." in click(drive, everything, back="//elsewhere.example/")
    click(drive, everything)
    assert drive.results() == {table: [(9, 4), (5, 8)] for table in (1, 2, 3)}
    assert drive.logged(Action.RESULT_ENTERED) == [("Olga", "Sent from the table, and confirmed by the organiser.")] * 3


def test_finishing_early_shows_what_waits(drive):
    send_from_every_table(drive)
    assert "Confirmed: 3 tables." in click(drive, buttons(drive.open("finish"))[0], back=drive.url("finish"))
    assert "waiting to be confirmed" not in drive.open("finish").text


def test_confirming_all_leaves_what_changed_or_was_disputed_meanwhile(drive):
    first, second, _ = send_from_every_table(drive)
    everything = buttons(drive.open())[0]
    first.send(2, 2)
    Phone(second.path).press("dispute")
    assert "was left as it is" in click(drive, everything)
    assert list(drive.results()) == [3]
    run = drive.open()
    assert "Disputed" in run.text
    click(drive, buttons(run)[1])
    assert list(drive.results()) == [2, 3]


def test_what_the_organiser_types_wins(drive, phones):
    north, east = phones
    north.send(9, 5)
    east.look()
    (button,) = buttons(drive.open())
    drive.open("scores", 1).send({"t1-1-ns": "3", "t1-2-ns": "3"})
    assert buttons(drive.open()) == []
    assert "has its result already" in east.press("confirm").refusal
    assert "has its result already" in north.send(10, 10).refusal
    click(drive, button)
    assert drive.results() == {1: [(3, 10), (3, 10)]}
    assert "Hand 1 3 10" in north.screen.text


@pytest.mark.parametrize("first_by_phone", [True, False])
def test_no_phone_brings_back_a_score_that_was_taken_out(drive, phones, first_by_phone):
    north, east = phones
    sent = north.filled(9, 5)
    north.post(sent)
    confirmation = east.look().forms["confirm"]
    east.post(confirmation) if first_by_phone else type_in(drive, 1, 3, 3)
    do(drive, scoring.remove_result, round_number=1, table_number=1, reason="Wrong table")
    assert north.post(sent).state == east.post(confirmation).state == "open"
    assert buttons(drive.open()) == []

    north.send(9, 5)
    assert "confirm" not in east.send(9, 5).forms
    assert "only the organiser" in east.press("dispute", do="confirm").refusal
    assert drive.results() == {}
    click(drive, *buttons(drive.open()))
    assert list(drive.results()) == [1]


def test_a_late_send_does_not_land_in_the_next_round(drive, phones):
    north, east = phones
    late = north.filled(1, 1)
    drive.play(1)
    drive.click("start", 2)
    assert "nothing was changed" in north.post(late).refusal
    assert not Slip.objects.exists()
    score(north, east, 4, 4)
    assert drive.results(2) == {1: [(4, 9), (4, 9)]}


def test_a_late_send_does_not_land_in_a_new_draw(drive, phones):
    north, east = phones
    late = north.filled(1, 1)
    north.post(late)
    east.look()
    do(drive, rounds.undo_pairing, number=1)
    assert "not drawn yet" in north.post(late).text
    drive.click("start", 1)
    assert north.post(late).state == east.press("confirm").state == "open"
    assert not Slip.objects.exists()


def test_a_swap_voids_what_its_two_tables_had_sent(drive):
    first, _, third = send_from_every_table(drive)
    east, late = Phone(first.path, "EW"), first.filled(1, 1)
    one, two, _ = drive.tournament.rounds.get().matches.all()
    do(drive, draw.swap, round_number=1, entry_number=one.ns[0], other_number=two.ew[0])
    assert east.press("confirm").state == first.post(late).state == "open"
    assert third.look().state == "sent"
    click(drive, *buttons(drive.open()))
    assert list(drive.results()) == [3]


def test_a_slip_is_void_once_a_corrected_winner_takes_the_seat(olga):
    pages = olga.sets_up(4, format="knockout")
    pages.play(1)
    pages.click("start", 2)
    north, east = two_phones(pages)
    north.send(9, 9)
    east.look()
    type_in(pages, 1, 2, 2, reason="The wrong way round")
    assert east.press("confirm").state == "open"
    assert (pages.results(2), buttons(pages.open())) == ({}, [])


def test_a_slip_outlasts_a_finish_that_came_too_soon(drive, phones):
    north, east = phones
    type_in(drive, 2, 7, 7)
    north.send(9, 5)
    confirmation = east.look().forms["confirm"]
    (button,) = buttons(drive.open())
    do(drive, rounds.finish)
    assert "The evening is over" in east.post(confirmation).text
    assert "Player" not in east.screen.text
    click(drive, button)
    assert drive.results()[1] == []
    do(drive, rounds.reopen, reason="Too soon")
    assert east.post(confirmation).state == "confirmed"


def test_another_organiser_can_do_none_of_it(drive, phones):
    phones[0].send(9, 5)
    ((url, shown),), other = buttons(drive.open()), Organiser("otto", "Otto")
    for page in ("confirm", "switch", "replace-codes"):
        assert other.client.post(url.replace("confirm", page), {"shown": shown}).status_code == 404
        assert phones[1].client.get(url.replace("confirm", page))["Location"].startswith("/admin/login")
    assert phones[1].look().state == "to-confirm"
