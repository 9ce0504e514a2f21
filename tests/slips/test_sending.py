"""One side sends a result, and the other confirms it."""

import pytest

from games.slips.models import Slip
from games.tournaments.models import Action, Result
from tests.slips.hall import Phone, links, score, two_phones


def test_a_result_counts_once_the_other_side_confirms(drive, phones):
    north, east = phones
    match = drive.tournament.rounds.get().matches.first()
    assert f"North Player {match.ns[0]} South Player {match.ns[1]} East Player {match.ew[0]}" in north.screen.text
    assert north.send(9, 5).state == "sent"
    assert drive.results() == {}
    assert "Hand 1 9 4 Hand 2 5 8 Tricks 14 12" in east.look().text
    east.press("confirm")
    assert drive.results() == {1: [(9, 4), (5, 8)]}
    assert [drive.scores()[entry] for entry in match.ns + match.ew] == [14, 14, 12, 12]
    how = "Sent from the table by North-South, and confirmed by East-West."
    assert [reason for _, reason in drive.logged(Action.RESULT_ENTERED)] == [how]
    assert north.look().state == "confirmed"


def test_the_senders_phone_cannot_confirm(drive, phones):
    north, east = phones
    assert "confirm" not in north.send(9, 5).forms
    assert "another phone" in north.post(east.look().forms["confirm"]).refusal
    north.side = "EW"
    north.send(9, 5)
    assert drive.results() == {}


def test_a_confirmation_is_of_the_figures_that_were_shown(drive, phones):
    north, east = phones
    north.send(9, 5)
    east.look()
    north.send(9, 6)
    assert "changed since you looked" in east.press("confirm").refusal
    assert drive.results() == {}
    east.press("confirm")
    assert drive.results() == {1: [(9, 4), (6, 7)]}


def test_the_other_side_disagrees_and_sends_its_own(drive, phones):
    north, east = phones
    first = north.filled(9, 5)
    north.post(first)
    confirmation = east.look().forms["confirm"]
    assert east.press("dispute").state == "disputed"
    assert north.post(first).state == east.post(confirmation).state == "disputed"
    east.send(8, 5)
    assert north.look().state == "to-confirm"
    north.press("confirm")
    assert drive.results() == {1: [(8, 5), (5, 8)]}


def test_both_sides_sending_the_same_figures_confirms_them(drive, phones):
    north, east = phones
    south = Phone(north.path)
    north.send(9, 5)
    assert (south.send(9, 5).refusal, drive.results()) == ("", {})
    assert east.send(9, 5).state == "confirmed"


def test_a_second_phone_does_not_replace_figures_that_it_has_not_seen(drive, phones):
    north, east = phones
    north.send(9, 5)
    assert "Another result was sent" in east.send(2, 2).refusal
    assert "Hand 1 9 4" in east.screen.text


def test_repeats_and_late_copies_change_nothing(drive, phones):
    north, east = phones
    first = north.filled(9, 5)
    north.post(first)
    confirmation = east.look().forms["confirm"]
    assert north.post(first).refusal == ""
    assert east.look().forms["confirm"] == confirmation
    north.send(7, 7)
    north.post(first)
    confirmation = east.look().forms["confirm"]
    for phone, form in [(east, confirmation), (east, confirmation), (north, first)]:
        assert phone.post(form).state == "confirmed"
    assert drive.results() == {1: [(7, 6), (7, 6)]}
    assert (Result.objects.count(), len(drive.logged(Action.RESULT_ENTERED)), Slip.objects.count()) == (1, 1, 0)


@pytest.mark.parametrize(
    ("typed", "saying"),
    [
        ({"t1-2-ns": "14"}, "Hand 2: 14 and 0 make 14 tricks"),
        ({"t1-2-ew": "9"}, "Hand 2: 5 and 9 make 14 tricks"),
        ({"t1-1-ns": ""}, "Hand 1: The tricks are missing"),
        ({"t1-1-ns": "<b>\0"}, "not a whole number"),
        ({"t1-1-ns": "9" * 5000}, "not a whole number"),
        ({"side": "N"}, "Say which side you are"),
        ({"do": "erase"}, "must be send"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_stored(phones, typed, saying):
    north, _ = phones
    screen = north.post(north.filled(9, 5) | typed)
    assert (screen.status, Slip.objects.count()) == (400, 0)
    assert saying in screen.refusal
    assert "<b>\0" not in screen.html


def test_a_refused_form_keeps_what_was_typed(phones):
    form = phones[0].send(9, 14).forms["send"]
    assert (form["t1-1-ns"], form["t1-2-ns"]) == ("9", "14")


def test_a_drives_total(drive, phones):
    north, east = phones
    north.path += "?by=total"
    score(north, east, 15)
    assert drive.results() == {1: [(15, 11)]}


def test_norwegian_whist_with_bids(olga):
    pages = olga.sets_up(2, variant="norwegian", hands_per_round=3)
    pages.click("start", 1)
    north, east = two_phones(pages)
    assert "The bid is" in north.send(9, 9, 4).refusal
    north.send(9, 9, 4, bids="NEP")
    assert north.screen.forms["send"]["t1-2-bid"] == "E"
    assert "Grand by East 9 4" in east.look().text
    east.press("confirm")
    match = pages.tournament.rounds.get().matches.get()
    # Three over the book on their own grand, double on the others', and two under in a pass hand.
    assert pages.scores() == {match.ns[0]: 3 + 6 + 2, match.ew[0]: 0}


def test_a_level_knockout_match_takes_extra_hands(olga):
    pages = olga.sets_up(4, format="knockout")
    pages.click("start", 1)
    north, east = two_phones(pages)
    assert "Play an extra hand" in north.send(8, 5).refusal
    score(north, east, 8, 5, 3)
    assert pages.results() == {1: [(8, 5), (5, 8), (3, 10)]}


def test_a_duplicate_result_is_seen_only_at_its_table(olga):
    pages = olga.sets_up(6, format="mitchell")
    pages.click("start", 1)
    north, east = two_phones(pages, 2)
    elsewhere = Phone(north.path, "EW")
    blind = elsewhere.filled(11, 12)
    assert "Board 3 11 2 Board 4 12 1" in north.send(11, 12).text
    north.send(12, 11)
    wrong = f"{(int(north.screen.pin) + 1) % 10_000:04}"
    for screen in (elsewhere.post(blind), elsewhere.look(), elsewhere.press("reveal", pin=wrong)):
        assert (screen.state, set(screen.forms), screen.pin) == ("sealed", {"reveal"}, "")
        assert "<td>" not in screen.html
        assert Slip.objects.get().stamp not in screen.html
    east.look()
    assert "Board 3 12 1" in east.press("reveal", pin=north.screen.pin).text
    east.press("confirm")
    assert pages.results() == {2: [(12, 1), (11, 2)]}
    assert elsewhere.look().state == "confirmed"
    assert "<td>" not in elsewhere.screen.html


def test_a_poll_is_cheap_until_something_changes(drive, phones, django_assert_max_num_queries):
    north, east = phones

    def poll():
        return east.client.get(east.path, headers={"X-Shown": east.screen.mark}).status_code

    with django_assert_max_num_queries(3):
        assert poll() == 204
    north.send(9, 5)
    assert poll() == 200
    east.look()
    drive.play(1)
    assert poll() == 200


def test_a_code_stores_one_slip_however_much_is_sent(drive, phones, settings):
    north, _ = phones
    settings.RATE_LIMITS = True
    logged = drive.tournament.audit_log.count()
    north.send(9, 5), north.send(8, 5)
    assert (Slip.objects.count(), drive.tournament.audit_log.count()) == (1, logged)
    assert 429 in {north.client.post(north.path, {"do": "confirm"}).status_code for _ in range(29)}
    assert Phone(links(drive)[2]).send(9, 5).state == "sent", "The other tables share the address."


def test_a_phone_without_cookies_is_told(drive, phones):
    north, _ = phones
    north.client.cookies.clear()
    assert "needs cookies" in north.send(9, 5).refusal


def test_the_page_is_in_the_tournaments_language(olga):
    pages = olga.sets_up(2, language="nb", variant="norwegian")
    pages.click("start", 1)
    phone = Phone(links(pages)[1], accept_language="en")
    assert '<html lang="nb">' in phone.screen.html
    correction = phone.send(9, 9, bids="EW").forms["send"]
    assert (correction["t1-1-bid"], correction["t1-2-bid"]) == ("E", "W")
