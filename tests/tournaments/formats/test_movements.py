"""Duplicate's movements, counted from the matches that they pair and nothing else."""

import zlib
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations
from random import Random
from statistics import fmean

import pytest
from msgspec.structs import replace

from games.tournaments.formats.catalogue import next_round
from games.tournaments.formats.plan import FormatName, Plan
from games.tournaments.formats.records import Field

HOWELL, MITCHELL = Plan(format=FormatName.HOWELL), Plan(format=FormatName.MITCHELL)
SWITCHED = replace(MITCHELL, arrow_switch=True)
in_a_hall_and_online = pytest.mark.parametrize("boards_travel", [True, False])
TABLES = [*range(1, 17), *(pytest.param(tables, marks=pytest.mark.slow) for tables in range(17, 51))]
PERFECT = {1, 2, 4, 6, 8, 10, 12, 16, 18, 22, 24, 30, 32, 34, 36, 40, 42}
PERFECT_WITH_A_SIT_OUT = {4, 6, 7, 9, 10, 12, 15, 16}


def field_of(pairs):
    return Field(tuple(range(1, pairs + 1)))


def play(plan, field, history=(), until=100):
    history = list(history)
    while len(history) < until and (pairing := next_round(plan, field, history)):
        history.append(pairing)
    return history


def seats(history):
    return [(m.table, m.ns[0], m.ew[0], m.board_set) for pairing in history for m in pairing.matches]


def same_cards(history):
    """How many sets of boards each two pairs play in the same direction."""
    held = defaultdict(set)
    for _, ns, ew, boards in seats(history):
        held[ns].add((boards, "NS"))
        held[ew].add((boards, "EW"))
    return {len(held[one] & held[other]) for one, other in combinations(held, 2)}


@cache
def howell_of(pairs, boards_travel):
    return play(replace(HOWELL, boards_travel=boards_travel), field_of(pairs))


@in_a_hall_and_online
@pytest.mark.parametrize("tables", TABLES)
def test_a_howell_is_complete_and_balanced(tables, boards_travel):
    history, pairs = howell_of(2 * tables, boards_travel), range(1, 2 * tables + 1)
    assert sorted(tuple(sorted((ns, ew))) for _, ns, ew, _ in seats(history)) == list(combinations(pairs, 2))
    played = sorted((pair, boards) for _, ns, ew, boards in seats(history) for pair in (ns, ew))
    assert played == [(pair, boards) for pair in pairs for boards in range(1, 2 * tables)]
    sets_at_once = tables if boards_travel and tables > 3 else 1
    assert {len({match.board_set for match in pairing.matches}) for pairing in history} == {sets_at_once}
    assert history[0].matches[0].board_set == 1
    # With an odd number of tables, no movement does better than 1.
    allowed = 0 if tables in PERFECT else 4 if tables == 50 else 2 if tables % 2 == 0 else 1 if tables < 35 else 3
    assert max(abs(count - (tables - 1)) for count in same_cards(history)) <= allowed


@in_a_hall_and_online
@pytest.mark.parametrize("tables", range(2, 17))
def test_an_odd_howell_is_balanced_and_fills_the_first_tables(tables, boards_travel):
    history = howell_of(2 * tables - 1, boards_travel)
    assert {tuple(match.table for match in pairing.matches) for pairing in history} == {tuple(range(1, tables))}
    assert sorted(pair for pairing in history for pair in pairing.byes) == list(range(1, 2 * tables))
    counts = same_cards(history)
    assert max(counts) - min(counts) <= (0 if tables in PERFECT_WITH_A_SIT_OUT else 2)


def checksum(plan, sizes):
    plans = [replace(plan, boards_travel=boards_travel, rounds=3) for boards_travel in (True, False)]
    return zlib.crc32(repr([seats(play(each, field_of(pairs))) for each in plans for pairs in sizes]).encode())


def test_no_movement_ever_changes():
    """Tournaments in progress rely on these. The sums of version 1 were taken from release 1.0's code."""
    assert checksum(replace(HOWELL, movement_version=1), range(2, 31)) == 1765654944
    assert checksum(replace(MITCHELL, movement_version=1), range(2, 31)) == 205837533
    assert checksum(MITCHELL, range(2, 31)) == 205837533
    assert checksum(HOWELL, range(2, 101, 2)) == 3110993764


def switched_rounds(history):
    return [number for number, pairing in enumerate(history, 1) if any(m.ns[0] % 2 == 0 for m in pairing.matches)]


@pytest.mark.parametrize(
    ("pairs", "rounds", "expected"),
    [
        (6, None, [3]),
        (15, None, [8]),
        (24, None, [11, 12]),
        (40, None, [18, 19, 20]),
        (40, 8, [8]),
        (16, 2, [2]),
        (16, 1, []),
    ],
)
def test_in_a_hall_the_last_rounds_are_switched(pairs, rounds, expected):
    switched, plain = (play(replace(plan, rounds=rounds), field_of(pairs)) for plan in (SWITCHED, MITCHELL))
    assert switched_rounds(plain) == []
    for number, (pairing, usual) in enumerate(zip(switched, plain, strict=True), 1):
        turned = [(table, ew, ns, boards) for table, ns, ew, boards in seats([usual])]
        assert seats([pairing]) == (turned if number in expected else seats([usual]))
        assert pairing.lineup == usual.lineup


@pytest.mark.parametrize(
    ("planned", "after", "changed_to", "expected"),
    [(12, 5, 6, [6]), (6, 5, 8, [8]), (6, 6, 8, [6]), (6, 6, 12, [6, 12]), (12, 11, 11, [11]), (12, 6, 6, [])],
)
def test_the_switch_follows_a_change_of_length(planned, after, changed_to, expected):
    begun = play(replace(SWITCHED, rounds=planned), field_of(24), until=after)
    assert switched_rounds(play(replace(SWITCHED, rounds=changed_to), field_of(24), begun)) == expected


def rivalry(history):
    """How much one pair's good results cost another: on average within a field, and across the two fields."""
    tables, cost = defaultdict(list), Counter()
    for _, ns, ew, boards in seats(history):
        tables[boards].append((ns, ew))
    for others in tables.values():
        for (ns, ew), (other_ns, other_ew) in combinations(others, 2):
            cost.update(map(frozenset, [(ns, other_ns), (ew, other_ew), (ns, ew), (other_ns, other_ew)]))
            cost.subtract(map(frozenset, [(ns, other_ew), (ew, other_ns)]))
    twos = list(combinations(filter(None, history[0].lineup), 2))
    return [fmean(cost[frozenset(two)] for two in twos if sum(two) % 2 == across) for across in (0, 1)]


@in_a_hall_and_online
@pytest.mark.parametrize("pairs", [8, 10, 13, 14, 16, 20, 26, 32])
def test_the_switch_makes_one_field_of_two(pairs, boards_travel):
    unswitched, across = rivalry(play(replace(MITCHELL, boards_travel=boards_travel), field_of(pairs)))
    assert abs(across) < unswitched / 20
    within, across = rivalry(play(replace(SWITCHED, boards_travel=boards_travel), field_of(pairs)))
    # A whole round is well over an eighth of four or five.
    assert abs(within - across) < unswitched * (0.55 if boards_travel and pairs <= 10 else 0.35)


@in_a_hall_and_online
def test_two_tables_share_their_boards_so_only_one_is_switched(boards_travel):
    history = play(replace(SWITCHED, boards_travel=boards_travel), field_of(4))
    assert [ns % 2 for _, ns, _, _ in seats(history)] == [0, 1, 1, 1]


def rounds_of(pair, history):
    return [number for number, pairing in enumerate(history, 1) if pair in pairing.seated]


def test_a_late_pair_opens_the_last_table_of_an_odd_howell():
    history = play(HOWELL, field_of(8), play(HOWELL, field_of(7), until=2))
    assert [table for table, ns, ew, _ in seats(history) if 8 in (ns, ew)] == [4] * 5


def test_a_late_pair_takes_a_position_that_has_an_opponent():
    begun = play(replace(HOWELL, rounds=4), field_of(7), until=3)
    [sits_out] = next_round(HOWELL, field_of(7), begun).byes
    gone = (sits_out, 1 + sits_out % 7)
    field = Field(tuple(pair for pair in range(1, 9) if pair not in gone), withdrawn=gone)
    assert rounds_of(8, play(replace(HOWELL, rounds=4), field, begun)) == [4]


def test_a_pair_that_returns_avoids_the_boards_that_it_knows():
    history = play(MITCHELL, field_of(10), until=2)
    history = play(MITCHELL, Field((*range(1, 9), 10, 11), withdrawn=(9,)), history, until=3)
    history = play(MITCHELL, Field((1, 2, 3, 4, 6, 7, 8, 9, 10), withdrawn=(5, 11)), history)
    assert rounds_of(9, history) == [1, 2, 4, 5]


@in_a_hall_and_online
@pytest.mark.parametrize("plan", [HOWELL, SWITCHED], ids=["howell", "mitchell"])
def test_a_late_pair_sits_out_only_if_no_vacant_position_has_an_opponent(plan, boards_travel):
    plan, random, seated = replace(plan, boards_travel=boards_travel), Random(1), []
    for _ in range(150):
        pairs, played = random.randint(5, 12), random.randint(1, 2)
        history = play(plan, field_of(pairs), until=played)
        gone = tuple(random.sample(range(1, pairs + 1), random.randint(1, 3)))
        field = Field(tuple(pair for pair in (*range(1, pairs + 1), 99) if pair not in gone), withdrawn=gone)
        last_round = replace(plan, rounds=played + 1)
        seated.append(99 in next_round(last_round, field, history).seated)
        if_all_came = next_round(last_round, field_of(pairs + pairs % 2), history)
        assert seated[-1] == any((ns in field.active) != (ew in field.active) for _, ns, ew, _ in seats([if_all_came]))
    assert set(seated) == {True, False}
