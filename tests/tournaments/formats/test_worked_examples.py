"""Movements and scores, worked out on paper."""

import pytest
from msgspec.structs import replace

from games.rules.seats import Tally, Team
from games.rules.variants.base import over_book
from games.tournaments.formats.catalogue import next_round
from games.tournaments.formats.plan import Direction, FormatName, Movers, OnTie, Plan
from games.tournaments.formats.records import Field, HandScore, Match, Outcome, Pairing, ScoreCard
from games.tournaments.formats.standings import prize_lists, standings

DRIVE = Plan(format=FormatName.DRIVE, individuals=True, rounds=2)


def field_of(size, **more):
    return Field(tuple(range(1, size + 1)), **more)


def took(*north_south):
    return Outcome(tuple(HandScore(Tally(n, 13 - n), over_book(Tally(n, 13 - n))) for n in north_south))


def play(plan, field, *rounds):
    history = []
    for outcomes in rounds:
        pairing = next_round(plan, field, history)
        matches = [replace(m, outcome=outcome) for m, outcome in zip(pairing.matches, outcomes, strict=True)]
        history.append(replace(pairing, meetings=tuple(matches)))
    return history


def seating(plan, field, history):
    return [match.ns + match.ew for match in next_round(plan, field, history).matches]


def scores(plan, field, history):
    return {place.entrant: place.score for place in standings(plan, field, history)}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"partners_split": False}, [(9, 10, 3, 4), (5, 6, 1, 2), (7, 8, 11, 12)]),
        ({"partners_split": False, "direction": Direction.DOWN}, [(7, 8, 3, 4), (5, 6, 9, 10), (1, 2, 11, 12)]),
        ({"partners_split": False, "movers": Movers.LOSERS}, [(1, 2, 11, 12), (3, 4, 7, 8), (9, 10, 5, 6)]),
        ({}, [(10, 4, 3, 9), (5, 1, 2, 6), (8, 12, 11, 7)]),
        ({"direction": Direction.APART}, [(8, 4, 3, 9), (5, 1, 10, 6), (2, 12, 11, 7)]),
    ],
)
def test_drive_movements(options, expected):
    plan, field = replace(DRIVE, **options), field_of(12)
    assert seating(plan, field, play(plan, field, [took(8), took(5), took(7)])) == expected


@pytest.mark.parametrize(
    ("on_tie", "stay"),
    [(OnTie.NS, [2, 1]), (OnTie.EW, [4, 3]), (OnTie.LONGEST_SEATED, [4, 1]), (OnTie.NEWCOMERS, [2, 3])],
)
def test_who_moves_on_a_tie(on_tie, stay):
    plan, field = Plan(format=FormatName.DRIVE, hands_per_round=2, on_tie=on_tie), field_of(4)
    history = play(plan, field, [took(8, 8), took(5, 5)], [took(6, 7), took(7, 6)])
    assert [m.ns + m.ew for m in history[1].matches] == [(4, 2), (3, 1)]
    after = seating(plan, field, history)
    assert [entry in table for entry, table in zip(stay, after, strict=True)] == [True, True]


@pytest.mark.parametrize(("credit", "earned"), [(None, 13), (7, 14), (0, 0)])
def test_sitting_out_earns_the_stated_credit(credit, earned):
    plan, field = replace(DRIVE, hands_per_round=2, sit_out_credit=credit), field_of(5)
    assert scores(plan, field, play(plan, field, [took(8, 9)])) == {1: 17, 2: 17, 3: 9, 4: 9, 5: earned}


def test_a_drive_on_points_rewards_and_moves_the_side_that_lost_the_tricks():
    plan, field = Plan(format=FormatName.DRIVE, counts_tricks=False), field_of(5)
    passed = Outcome((HandScore(Tally(4, 9), Tally(2, 0)),))
    history = play(plan, field, [passed, took(10)])
    assert scores(plan, field, history) == {1: 2, 2: 0, 3: 4, 4: 0, 5: 1.5}
    assert seating(plan, field, history) == [(3, 2), (1, 5)]


def test_a_walkover_in_a_drive_credits_only_those_who_came():
    assert scores(DRIVE, field_of(4), play(DRIVE, field_of(4), [Outcome(forfeit=Team.EW)])) == {
        1: 6.5,
        2: 6.5,
        3: 0,
        4: 0,
    }


def test_swiss_opens_top_half_against_bottom_half_and_then_pairs_equal_scores():
    plan, field = Plan(format=FormatName.SWISS), field_of(8)
    assert seating(plan, field, []) == [(1, 5), (2, 6), (3, 7), (4, 8)]
    second = seating(plan, field, play(plan, field, [took(10), took(9), took(8), took(7)]))
    assert [set(table) for table in second] == [{1, 3}, {2, 4}, {8, 6}, {7, 5}]


def test_swiss_breaks_ties_by_opponents_before_difference():
    plan = Plan(format=FormatName.SWISS)
    history = [
        Pairing((Match(1, (1,), (2,), outcome=took(7)), Match(2, (3,), (4,), outcome=took(13))), byes=(5,)),
        Pairing((Match(1, (1,), (3,), outcome=took(7)), Match(2, (5,), (2,), outcome=took(6))), byes=(4,)),
    ]
    assert [(p.entrant, p.score, p.tie_breaks) for p in standings(plan, field_of(5), history)] == [
        (1, 2, (2, 2, 2)),
        (3, 1, (3, 6, 7)),
        (2, 1, (3, 0, 1)),
        (5, 1, (2, -1, 0)),
        (4, 1, (2, -7, 0)),
    ]


def test_a_round_robin_puts_head_to_head_before_difference():
    results = [(1, 2, 7), (1, 3, 6), (1, 4, 7), (2, 3, 13), (2, 4, 13), (3, 4, 6)]
    history = [Pairing((Match(1, (ns,), (ew,), outcome=took(n)),)) for ns, ew, n in results]
    assert list(scores(Plan(format=FormatName.ROUND_ROBIN), field_of(4), history)) == [1, 2, 4, 3]


def test_matchpoints_compare_those_who_held_the_same_cards():
    plan, field = Plan(format=FormatName.MITCHELL, boards_travel=False), field_of(6)
    history = play(plan, field, [took(5), took(3), took(3)])
    assert scores(plan, field, history) == {1: 100, 2: 0, 3: 25, 4: 75, 5: 25, 6: 75}


def test_a_board_played_less_often_is_scaled():
    plan, field = Plan(format=FormatName.MITCHELL, boards_travel=False), field_of(6)
    history = play(plan, field, [took(7), took(7), took(7)], [took(9), took(8), Outcome()])
    # A top of two results is (2 + 1) * 3 / 2 - 1 = 3.5 out of 4.
    assert scores(plan, field, history)[1] == (50 + 87.5) / 2


def test_penalties_count_and_level_entrants_share_a_rank():
    field = field_of(4, penalties={1: 4})
    places = standings(DRIVE, field, play(DRIVE, field, [took(8)]))
    assert [(p.entrant, p.rank, p.shared) for p in places] == [(2, 1, False), (3, 2, True), (4, 2, True), (1, 4, False)]


def winners(prizes):
    return {prize.title: [place.entrant for place in prize.places] for prize in prizes}


def test_prize_lists_from_score_cards():
    cards = {
        1: ScoreCard(90, 160),
        2: ScoreCard(70, 165),
        3: ScoreCard(80, 150),
        4: ScoreCard(60, 140),
        5: ScoreCard(99, 199),
        6: ScoreCard(50),
    }
    prizes = prize_lists(
        replace(DRIVE, self_scored=True),
        field_of(6, cards=cards),
        [],
        categories={1: "Ladies", 3: "ladies", 4: "Juniors"},
        barred=[5],
        depth=1,
    )
    assert winners(prizes) == {
        "Overall": [2],
        "Juniors": [4],
        "Ladies": [1],
        "First half": [1],
        "Second half": [2],
        "Lowest score": [4],
    }


def test_halves_are_scored_apart_and_a_late_entrant_cannot_have_the_lowest_score():
    plan = Plan(format=FormatName.DRIVE, rounds=2)
    history = [
        Pairing((Match(1, (1,), (2,), outcome=took(10)),)),
        Pairing((Match(1, (1,), (2,), outcome=took(5)),), byes=(3,)),
    ]
    prizes = prize_lists(plan, field_of(3), history, categories={}, barred=[], depth=1)
    assert winners(prizes) == {"Overall": [1], "First half": [1], "Second half": [2], "Lowest score": [2]}
