"""The lot, swaps and kept seats, through the services and the API."""

import pytest
from django.utils import translation

from games.tournaments.files import EntrantRow
from games.tournaments.models import Action
from games.tournaments.selectors.kept_seats import seat_notes
from games.tournaments.selectors.log import subject_of
from games.tournaments.selectors.seating import bracket
from games.tournaments.selectors.standings import as_sheet, prize_lists, standings_view
from games.tournaments.selectors.wording import bracket_title, prize_title
from games.tournaments.services import adjustments, draw, entries, rounds
from tests.support.tournaments import Evening, example_user, refused, signed_in

pytestmark = pytest.mark.django_db


def order(evening, number=1):
    pairing = evening.progress.history[number - 1]
    return [*pairing.seated, *pairing.byes]


def draws(evening, count):
    for _ in range(count):
        evening.do(rounds.pair_round, number=1)
        yield order(evening)
        evening.do(rounds.undo_pairing, number=1)


def swap(evening, entry, other, number=1):
    evening.do(draw.swap, round_number=number, entry_number=entry, other_number=other)


def keep(evening, entry, table):
    evening.do(draw.keep_seat, entry_number=entry, table_number=table)


def seed(evening, number, rank):
    evening.tournament.entries.filter(number=number).update(seed=rank)


def test_each_draw_by_lot_is_new_and_so_are_those_who_sit_out():
    seen = list(draws(Evening("drive", 23, individuals=True, shuffle=True), 4))
    assert all(sorted(each) == list(range(1, 24)) for each in seen)
    assert len({tuple(each) for each in seen}) == 4
    assert len({frozenset(each[-3:]) for each in seen}) > 1


def test_without_the_setting_the_list_decides():
    assert list(draws(Evening("drive", 9, individuals=True), 2)) == [list(range(1, 10))] * 2


def test_seeds_still_get_the_byes_and_opposite_halves():
    evening = Evening("knockout", 14, shuffle=True)
    seed(evening, 9, 1)
    seed(evening, 4, 2)
    for _ in draws(evening, 3):
        first = evening.progress.history[0]
        assert (first.byes, first.lineup[0], first.lineup[8]) == ((9, 4), 9, 4)


def test_those_who_came_alone_get_their_partner_by_lot():
    evening, users = Evening("swiss", shuffle=True), [example_user() for _ in range(25)]
    evening.do(entries.add_entries, rows=[EntrantRow(0, "", username=user.username) for user in users])
    evening.start(1)
    pairs = [sorted(map(users.index, evening.users(number))) for number in order(evening)]
    assert sorted(player for pair in pairs for player in pair) == list(range(24))
    assert sorted(pairs) != [[first, first + 1] for first in range(0, 24, 2)]


@pytest.mark.slow
@pytest.mark.parametrize("format", ["drive", "swiss", "round_robin", "knockout", "mitchell", "howell"])
def test_a_swap_with_one_who_sits_out_gives_the_same_evening_with_two_names_exchanged(format):
    plain, swapped = (Evening(format, 5, round_count=3 if format == "drive" else None) for _ in "12")
    for evening in (plain, swapped):
        evening.start(1)
    seated, out = order(plain)[0], order(plain)[-1]
    swap(swapped, seated, out)
    compared = 1 if format == "drive" else None  # Its later sit-outs follow the order of entry.
    for evening in (plain, swapped):
        evening.play_to_the_end()
    exchange = {seated: out, out: seated}
    numbers = range(1, len(plain.progress.rounds) + 1)[:compared]
    assert [[exchange.get(e, e) for e in order(plain, n)] for n in numbers] == [order(swapped, n) for n in numbers]
    (line,) = swapped.logged(Action.SWAPPED)
    assert (line.actor, line.detail) == (swapped.organiser, f"Round 1: entries {seated} and {out} changed places.")


def test_what_a_swap_refuses():
    evening = Evening("round_robin", 6)
    with refused("Round 1 has not been paired"):
        swap(evening, 1, 2)
    evening.do(adjustments.set_bye, entry_number=6)
    keep(evening, 2, 1)
    evening.start(1)
    evening.enter(1)
    evening.do(adjustments.withdraw, entry_number=5)
    for other, why in {
        1: "two different",
        2: "kept seat",
        5: "not playing",
        6: "asked to",
        7: "not in this",
        8: "no entry",
    }.items():
        with refused(why):
            swap(evening, 1, other)
    evening.complete(1)
    with refused("Round 1 has begun"):
        swap(evening, 1, 3)
    evening.start(2)
    with refused("too late to swap"):
        swap(evening, 1, 3, number=2)
    assert not evening.logged(Action.SWAPPED)


def test_a_drive_can_swap_in_a_later_round():
    evening = Evening("drive", 5)
    evening.play(1)
    evening.start(2)
    first, before = order(evening), order(evening, 2)
    swap(evening, before[0], before[-1], number=2)
    assert (order(evening), order(evening, 2)) == (first, [before[-1], *before[1:-1], before[0]])


def test_what_keeping_a_seat_refuses():
    with refused("Online"):
        keep(Evening("swiss", 1, venue="online"), 1, 1)
    evening = Evening("mitchell", 6)
    keep(evening, 2, 3)
    with refused("stays at table 3 already"):
        keep(evening, 4, 3)
    with refused("from 1 to 1000"):
        keep(evening, 4, 0)
    evening.start(1)
    with refused("only a pair that began North-South"):
        keep(evening, 4, 2)
    swap(evening, 4, 3)
    keep(evening, 4, 2)
    evening.play_to_the_end()
    assert {(each.matches[1].ns, each.matches[2].ns) for each in evening.progress.history} == {((4,), (2,))}


def test_a_kept_seat_outlasts_getting_a_partner():
    evening = Evening("swiss")
    evening.do(entries.add_entries, rows=[EntrantRow(0, "", username=example_user().username) for _ in range(4)])
    keep(evening, 4, 5)
    assert [match.table_number for match in evening.start(1).matches] == [5]


def test_a_withdrawn_entry_gives_up_its_table():
    evening = Evening("drive", 6)
    keep(evening, 1, 1)
    evening.play(1)
    evening.do(adjustments.withdraw, entry_number=1)
    keep(evening, 2, 1)
    evening.do(entries.admit, entry_number=1)
    assert evening.progress.field.kept_tables == {2: 1}


def test_the_notes_say_who_must_move_when_two_meet():
    evening = Evening("knockout", 2)
    keep(evening, 1, 4)
    keep(evening, 2, 7)
    evening.start(1)
    assert [(note.table, note.text.partition("Bo Example ")[2]) for note in seat_notes(evening.progress)] == [
        (4, "stays at table 4."),
        (4, "has a seat kept at table 7, but must go to table 4 for this round."),
    ]


def test_one_prize_each_passes_prizes_down_and_level_winners_all_count():
    evening = Evening("drive", 6, round_count=1, prize_places=1, one_prize_each=True)
    evening.tournament.entries.filter(number__in=(1, 4, 5)).update(category="Juniors")
    evening.start(1)
    evening.score(1, {1: evening.sheet(9), 2: evening.sheet(9), 3: evening.sheet(8)})

    def winners():
        return {each.title: [w.entry.number for w in each.winners] for each in prize_lists(evening.progress)}

    assert winners() == {"Overall": [1, 3], "Juniors": [5], "Lowest score": [2, 4]}
    evening.change(prize_overall=False)
    assert winners() == {"Juniors": [1], "Lowest score": [2, 4]}


def test_the_api_takes_and_shows_the_choices(api):
    evening = Evening("swiss", 4)
    organiser = signed_in(api, evening.organiser)
    defaults = organiser.post("/tournaments", {"name": "New", "variant": "classic", "format": "swiss"}, 201)
    assert (defaults["shuffle"], defaults["ranks_by"], defaults["one_prize_each"]) == (False, "wins", False)
    assert defaults["prize_lists"] == ["overall", "category", "first_half", "second_half", "lowest"]
    chosen = {"ranks_by": "points", "prize_lists": ["lowest"], "held_on": "2027-01-08", "language": "nb"}
    assert chosen.items() <= organiser.call("PATCH", evening.path, chosen).items()
    assert organiser.call("PUT", f"{evening.path}/entries/4/seat", {"table_number": 1})["kept_table"] == 1
    evening.start(1)
    swapped = organiser.post(f"{evening.path}/rounds/1/swap", {"entry_number": 2, "other_number": 3})
    assert [m["ns"]["entry_numbers"] + m["ew"]["entry_numbers"] for m in swapped["matches"]] == [[4, 3], [1, 2]]
    assert organiser.call("PUT", f"{evening.path}/entries/4/seat", {"table_number": None})["kept_table"] is None
    evening.complete(1)
    (prize,) = organiser.get(f"{evening.path}/prizes")["lists"]
    assert (prize["title"], prize["kind"], prize["direction"]) == ("Lowest score", "lowest", None)


@pytest.mark.parametrize("setting", [{"ranks_by": "points"}, {"language": "sv"}, {"held_on": "0027-01-08"}])
def test_a_choice_that_does_not_fit_is_refused(api, setting):
    evening = Evening("drive")
    answer = signed_in(api, evening.organiser).send("PATCH", evening.path, setting)
    assert (answer.status_code, answer.json()["field"]) == (400, *setting)


def test_in_norwegian_sentences_are_translated_and_names_for_programs_are_not():
    drive, mitchell, knockout = Evening("drive", 2), Evening("mitchell", 4), Evening("knockout", 2)
    for evening in (drive, mitchell, knockout):
        evening.play(1)
    drive.do(adjustments.withdraw, entry_number=2)
    with translation.override("nb"):
        view, (final,) = standings_view(drive.progress), bracket(knockout.progress)
        prize = prize_lists(mitchell.progress)[2]
        assert (view.score.name, as_sheet(view)[0][4], view.rows[1].no_prize) == ("Tricks", "Stikk", "Trakk seg.")
        assert view.score.explanation.endswith("gir 6,5.")
        assert (prize.title, prize_title(prize)) == ("First half, North-South", "Første halvdel, Nord–sør")
        assert (final.title, bracket_title(final)) == ("Final", "Finale")


def test_the_log_is_in_the_tournaments_language_whoever_writes_it():
    evening = Evening("swiss", 2, language="nb")
    evening.do(adjustments.substitute, entry_number=1, name="Cy")
    evening.do(adjustments.penalise, entry_number=1, amount=0.5, reason="Slow")
    assert evening.logged(Action.PENALTY)[0].detail == "Deltaker 1 mister 0,5."
    assert subject_of(evening.logged(Action.SUBSTITUTED)[0]) == "Cy for Ann Example"


def test_with_no_language_the_service_does_not_log_in_its_callers():
    evening = Evening("swiss", 2)
    with translation.override("nb"):
        rounds.pair_round(tournament_id=evening.id, by=None, number=1)
    assert evening.logged(Action.PAIRED)[0].detail == "Round 1. Tables: 1. Byes: 0."


def test_graphql_has_the_same_choices(api):
    evening = Evening("swiss", 4)
    evening.start(1)
    changes = """mutation ($id: ID!) {
        changeTournament(id: $id, settings: {heldOn: "2027-01-08", prizeLists: [LOWEST]}) { heldOn prizeLists }
        keepTournamentSeat(tournamentId: $id, entryNumber: 2, tableNumber: 1) { keptTable }
        swapTournamentEntries(tournamentId: $id, number: 1, entryNumber: 1, otherNumber: 4) { number }
    }"""
    answer = signed_in(api, evening.organiser).graphql(changes, id=evening.id)
    assert answer["changeTournament"] == {"heldOn": "2027-01-08", "prizeLists": ["LOWEST"]}
    assert answer["keepTournamentSeat"] == {"keptTable": 1} and order(evening) == [4, 3, 2, 1]
