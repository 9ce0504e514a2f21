"""Kept seats, the lot and the ranking of a Swiss, on the pure formats."""

from itertools import pairwise
from random import Random

import pytest
from msgspec.structs import replace

from games.rules.seats import Tally
from games.tournaments.formats.catalogue import next_round
from games.tournaments.formats.plan import Direction, FormatName, Plan, RanksBy
from games.tournaments.formats.records import Field, HandScore, Match, Outcome, Pairing
from games.tournaments.formats.standings import standings


def took(ns):
    return Outcome((HandScore(Tally(ns, 13 - ns), Tally(max(0, ns - 6), max(0, 7 - ns))),))


def played(plan, count, kept):
    """Play every round. A result follows from who meets whom, wherever and whichever way they sit."""
    field, history = Field(tuple(range(1, count + 1)), kept_tables=kept), []

    def result(match):
        low, high = sorted((match.ns, match.ew))
        tricks = Random(f"{low} {high} {len(history)}").randint(2, 11)
        return took(tricks if match.ns == low else 13 - tricks)

    while pairing := next_round(plan, field, history):
        tables = [match.table for match in pairing.matches]
        assert len(set(tables)) == len(tables)
        assert len(set(pairing.seated)) == len(pairing.seated)
        history.append(replace(pairing, meetings=tuple(replace(m, outcome=result(m)) for m in pairing.matches)))
    return history


def match_of(entry, pairing):
    return next((match for match in pairing.matches if entry in match.ns + match.ew), None)


def meetings(history):
    return [{frozenset(match.ns + match.ew) for match in pairing.matches} for pairing in history]


@pytest.mark.parametrize(
    "customs",
    [
        {},
        {"individuals": True},
        {"individuals": True, "partners_split": False},
        {"individuals": True, "direction": Direction.APART},
        {"individuals": True, "direction": Direction.DOWN},
    ],
)
@pytest.mark.parametrize("count", [16, 19])
def test_in_a_drive_they_sit_north_at_their_tables_in_every_round(customs, count):
    kept = {count: 1, 2: 2, 7: 4}
    history = played(Plan(format=FormatName.DRIVE, rounds=12, **customs), count, kept)
    for pairing in history:
        assert {e: (match_of(e, pairing).table, match_of(e, pairing).ns[0]) for e in kept} == {
            entry: (table, entry) for entry, table in kept.items()
        }
        assert sorted([*pairing.seated, *pairing.byes]) == list(range(1, count + 1))


def test_the_table_card_is_true_at_every_table_of_a_drive():
    history = played(Plan(format=FormatName.DRIVE, rounds=12, individuals=True), 16, {5: 2})
    winners_stayed = False
    for before, after in pairwise(history):
        for match in before.matches:
            won = match.side(match.outcome.winner(by_tricks=True))
            movers = match.ew if match.table == 2 else won
            winners_stayed |= movers != won
            for entry in match.ns + match.ew:
                assert match_of(entry, after).table == (match.table % 4 + 1 if entry in movers else match.table)
        assert match_of(5, before).ns != match_of(5, after).ns, "Partners still split."
    assert winners_stayed


def test_a_seat_kept_during_a_drive_turns_the_table_and_partners_still_split():
    plan = Plan(format=FormatName.DRIVE, rounds=2, individuals=True)
    first = Pairing((Match(1, (1, 2), (3, 4), outcome=took(4)), Match(2, (5, 6), (7, 8), outcome=took(4))))
    second = next_round(plan, Field(tuple(range(1, 9)), kept_tables={3: 1}), [first])
    assert second.matches[0].ns == (3, 7) and set(second.matches[0].ew) == {4, 8}


def test_a_drive_without_that_table_keeps_another():
    history = played(Plan(format=FormatName.DRIVE, rounds=5), 6, {4: 9, 5: 1})
    assert {(match_of(4, each).table, match_of(5, each).table) for each in history} == {(2, 1)}


@pytest.mark.parametrize("format", [FormatName.SWISS, FormatName.ROUND_ROBIN, FormatName.KNOCKOUT, FormatName.HOWELL])
@pytest.mark.parametrize("count", [7, 8, 11])
def test_opponents_come_to_them_and_who_meets_whom_is_the_same(format, count):
    kept, plan = {count: 1, 3: 2, 5: 9} if count % 2 else {count: 2}, Plan(format=format)
    history = played(plan, count, kept)
    assert meetings(history) == meetings(played(plan, count, {}))
    for pairing in history:
        for match in pairing.matches:
            if hosts := [entry for entry in match.ns + match.ew if entry in kept]:
                assert match.table in [kept[entry] for entry in hosts]
                assert format in (FormatName.KNOCKOUT, FormatName.HOWELL) or kept[match.ns[0]] == match.table
        assert not {kept.get(entry) for entry in pairing.byes} & {match.table for match in pairing.matches}


def test_when_two_of_them_meet_the_one_that_has_not_yet_moved_does():
    kept = {1: 1, 2: 2, 3: 3}
    history = played(Plan(format=FormatName.ROUND_ROBIN), 6, kept)
    moves = [e for pairing in history for e in kept if match_of(e, pairing).table != kept[e]]
    assert len(moves) == 3 and len(set(moves)) >= 2
    first = next(each for each in history if match_of(moves[0], each).table != kept[moves[0]])
    (fresh,) = kept.keys() - {*match_of(moves[0], first).ns, *match_of(moves[0], first).ew}
    assert fresh in moves


def test_the_first_pair_takes_the_howells_own_stationary_place():
    history = played(Plan(format=FormatName.HOWELL), 8, {2: 1})
    assert {(match_of(2, each).table, match_of(2, each).ns) for each in history} == {(1, (2,))}
    assert len(set().union(*meetings(history))) == 28
    assert all(len({match_of(pair, each).board_set for each in history}) == 7 for pair in range(1, 9))


def test_in_a_mitchell_they_are_among_the_pairs_that_stay():
    history = played(Plan(format=FormatName.MITCHELL), 10, {2: 3, 10: 1})
    assert {(each.matches[2].ns, each.matches[0].ns) for each in history} == {((2,), (10,))}
    assert len(set().union(*meetings(history))) == 25


@pytest.mark.parametrize(("shuffled", "out"), [(False, [6, 5]), (True, [2, 1])])
def test_after_a_lot_it_is_the_last_drawn_who_sit_out_first(shuffled, out):
    plan = Plan(format=FormatName.DRIVE, individuals=True, shuffled=shuffled)
    assert list(next_round(plan, Field((6, 5, 4, 3, 2, 1)), []).byes) == out


def test_a_swiss_by_points_ranks_and_pairs_by_them():
    def won(table, ns, ew, *tricks):
        return Match(table, (ns,), (ew,), outcome=Outcome(tuple(took(each).hands[0] for each in tricks)))

    # Pair 2 loses with 6 points, and pair 5 wins with 2. The bye earns the mean of the six scores.
    history = [Pairing((won(1, 1, 4, 13, 7), won(2, 3, 2, 13, 1), won(3, 5, 6, 7, 7)), byes=(7,))]
    field, by_wins = Field(tuple(range(1, 8))), Plan(format=FormatName.SWISS, hands_per_round=2)
    by_points = replace(by_wins, ranks_by=RanksBy.POINTS)
    scores = {place.entrant: place.score for place in standings(by_points, field, history)}
    assert scores == {1: 8, 3: 7, 2: 6, 7: round(23 / 6, 6), 5: 2, 4: 0, 6: 0}
    assert list(scores)[:5] == [1, 3, 2, 7, 5]
    assert [place.entrant for place in standings(by_wins, field, history)].index(2) >= 4
    assert {2, 5} in meetings([next_round(by_points, field, history)])[0]
    assert {2, 5} not in meetings([next_round(by_wins, field, history)])[0]
