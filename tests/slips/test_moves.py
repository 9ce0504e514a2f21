"""What a table is told about the next round, against the draw that is then made."""

from random import Random

import pytest

from games.tournaments.services import draw
from tests.slips.hall import Phone, links, score, two_phones, type_in

INDIVIDUALS = {"individuals": True}


def seats_in(pages, number):
    """Each entry's table and seat, read from the stored draw."""
    found = {}
    for match in pages.tournament.rounds.get(number=number).matches.all():
        for side, seats in ((match.ns, ["North", "South"]), (match.ew, ["East", "West"])):
            for entry, seat in zip(side, seats if len(side) == 2 else ["-".join(seats)], strict=True):
                found[f"Player {entry}"] = (match.table_number, seat)
    return found


def tell_each_table(pages, number, dice):
    """Each table sends its result before any other has one. Returns what each entry is told."""
    told, paths = {}, links(pages)
    tricks = {table: (dice.choice([5, 8]), dice.choice([5, 8, 9])) for table in paths}
    for table, path in paths.items():
        told |= Phone(path).send(*tricks[table]).moves
    for table in paths:
        type_in(pages, table, *tricks[table], number=number)
    return told


def check(told, before, after):
    assert told.keys() == before.keys()
    for name, where in told.items():
        if name not in after:
            assert where == "Sit out this round"
            continue
        table, seat = after[name]
        going = f"Stay at table {table}" if table == before[name][0] else f"Go to table {table}"
        assert where in (going, f"{going}, {seat}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("entrants", "settings_"),
    [
        (13, INDIVIDUALS),
        (12, INDIVIDUALS | {"direction": "apart"}),
        (7, {"movers": "losers", "direction": "down", "on_tie": "newcomers"}),
        (6, {"format": "mitchell"}),
        (5, {"format": "howell"}),
        (5, {"format": "round_robin"}),
    ],
)
def test_each_table_is_told_where_to_go_before_the_others_finish(olga, entrants, settings_):
    pages, dice = olga.sets_up(entrants, round_count=3, **settings_), Random(entrants)
    pages.click("start", 1)
    for number in (1, 2):
        told = tell_each_table(pages, number, dice)
        pages.click("start", number + 1)
        check(told, seats_in(pages, number), seats_in(pages, number + 1))


@pytest.mark.parametrize(("entrants", "settings_"), [(13, INDIVIDUALS), (6, {"format": "howell"})])
def test_a_kept_seat_is_taken_into_account(olga, entrants, settings_):
    pages = olga.sets_up(entrants, **settings_)
    draw.keep_seat(tournament_id=pages.id, by=olga.user, entry_number=2, table_number=2)
    pages.click("start", 1)
    told = tell_each_table(pages, 1, Random(entrants))
    pages.click("start", 2)
    check(told, seats_in(pages, 1), seats_in(pages, 2))
    assert told["Player 2"].startswith("Stay at table 2")


def test_a_knockouts_winner_is_told_the_table_and_the_loser_is_out(olga):
    pages = olga.sets_up(8, format="knockout")
    pages.click("start", 1)
    match = pages.tournament.rounds.get().matches.get(table_number=4)
    assert Phone(links(pages)[4]).send(9, 9).moves == {
        f"Player {match.ns[0]}": "Go to table 2, East-West",
        f"Player {match.ew[0]}": "No more rounds to play",
    }


def test_a_swiss_table_is_told_once_the_round_is_drawn(olga):
    pages = olga.sets_up(4, format="swiss")
    pages.click("start", 1)
    north, east = two_phones(pages)
    score(north, east, 9, 9)
    assert east.screen.moves == {}
    assert "as soon as the next round is drawn" in east.screen.text
    type_in(pages, 2, 9, 9)
    pages.click("start", 2)
    before, after = seats_in(pages, 1), seats_in(pages, 2)
    (leaver,) = (name for name in before if (before[name][0], after[name][0]) == (1, 2))
    assert east.look().moves == {leaver: f"Go to table 2, {after[leaver][1]}"}


def test_after_the_last_round_nobody_is_sent_anywhere(drive, phones):
    drive.play(1)
    drive.click("start", 2)
    score(*phones, 9, 9)
    assert phones[1].screen.moves == {}
    assert "That was the last round" in phones[1].screen.text
