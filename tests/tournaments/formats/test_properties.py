"""Whole tournaments of 2 to 60 entrants, with withdrawals, returns, late entries and byes between rounds."""

from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import pytest
from msgspec.structs import replace

from games.rules.seats import Tally, Team
from games.rules.variants.base import over_book
from games.tournaments.formats.catalogue import FORMATS, next_round
from games.tournaments.formats.plan import Direction, FormatName, Movers, OnTie, Plan
from games.tournaments.formats.records import Field, HandScore, Outcome
from games.tournaments.formats.standings import prize_lists, standings

SIZES = range(2, 61)


def played(pairing, plan, random, walkovers=0.03):
    def outcome():
        if random.random() < walkovers:
            return Outcome(forfeit=random.choice(list(Team)))
        tricks = [Tally(ns := random.randint(4, 9), 13 - ns) for _ in range(plan.hands_per_round)]
        return Outcome(tuple(HandScore(tally, over_book(tally)) for tally in tricks))

    return replace(pairing, meetings=tuple(replace(match, outcome=outcome()) for match in pairing.matches))


def after_adjustments(field, plan, history, random):
    form, active, withdrawn = FORMATS[plan.format], list(field.active), list(field.withdrawn)
    if random.random() < 0.3:
        withdrawn.append(active.pop(random.randrange(len(active))))
    if len(history) < 8 and random.random() < 0.3 and form.can_seat(len(active) + 1, history):
        active.append(withdrawn.pop(0) if withdrawn and random.random() < 0.3 else len(field.everyone) + 1)
    excused = random.sample(active, 1) if active and not form.eliminates and random.random() < 0.1 else []
    return Field(tuple(active), tuple(withdrawn), frozenset(excused))


def rounds(plan, size, *, adjustments=True):
    """Yields the field, the rounds before and each new round."""
    random, field, history = Random(size), Field(tuple(range(1, size + 1))), []
    while pairing := next_round(plan, field, history):
        yield field, list(history), pairing
        history.append(played(pairing, plan, random))
        if adjustments:
            field = after_adjustments(field, plan, history, random)


def opponents(history):
    return [frozenset(match.ns + match.ew) for pairing in history for match in pairing.matches]


def plan_for(name, size):
    random = Random(size)
    individuals = name is FormatName.DRIVE and random.random() < 0.7
    return Plan(
        format=name,
        individuals=individuals,
        rounds=6,
        hands_per_round=1 if name is FormatName.KNOCKOUT else 2,
        movers=random.choice(list(Movers)),
        direction=random.choice(list(Direction)[: 3 if individuals else 2]),
        partners_split=random.random() < 0.5,
        on_tie=random.choice(list(OnTie)),
        boards_travel=random.random() < 0.5,
    )


@pytest.mark.parametrize("name", FormatName)
def test_everyone_has_one_seat_or_a_bye_and_one_place(name):
    for size in SIZES:
        plan = plan_for(name, size)
        for field, history, pairing in rounds(plan, size):
            placed = [*pairing.seated, *pairing.byes]
            assert len(placed) == len(set(placed))
            assert set(placed) <= set(field.active)
            assert FORMATS[name].eliminates or set(placed) == set(field.active)
            assert not field.excused & set(pairing.seated)
            assert all(len(m.ns) == len(m.ew) == plan.entries_per_table // 2 for m in pairing.matches)
            if len(history) == 3:
                assert sorted(place.entrant for place in standings(plan, field, history)) == sorted(field.everyone)
                prizes = prize_lists(plan, field, history, categories={}, barred=[], depth=3)
                winners = {place.entrant for prize in prizes for place in prize.places}
                assert winners <= set(field.everyone if FORMATS[name].eliminates else field.active)


def can_pair_afresh(entrants, met):
    """A plain search, to check the matching by other means."""

    @cache
    def search(left):
        if not left:
            return True
        first = min(left, key=lambda e: sum(frozenset((e, other)) not in met for other in left))
        return any(search(left - {first, e}) for e in left - {first} if frozenset((first, e)) not in met)

    return search(frozenset(entrants))


@pytest.mark.slow
@pytest.mark.parametrize("size", [*SIZES, 131])
def test_swiss_avoids_rematches_and_gives_the_bye_to_the_lowest_without_one(size):
    # Small fields play on until rematches are forced.
    plan = Plan(format=FormatName.SWISS, rounds=size + 2 if size <= 14 else 7, hands_per_round=2)
    for field, history, pairing in rounds(plan, size):
        met, available = set(opponents(history)), set(field.available)
        has_rematch = bool(met & set(opponents([pairing])))
        byes = set(pairing.byes) - field.excused
        assert len(byes) == len(available) % 2
        if not byes:
            assert has_rematch != can_pair_afresh(available, met)
            continue
        was_there = available & {*history[-1].seated, *history[-1].byes} if history else available
        assert byes <= (was_there or available)
        had_bye = {entry for earlier in history for entry in earlier.byes}
        had_walkover = {m.side(won.winner())[0] for each in history for m, won in each.results() if won.forfeit}
        ranking = FORMATS[FormatName.SWISS].ranking(plan, field, history)
        due = [entry for entry in reversed(ranking) if entry in was_there - had_bye - had_walkover]
        assert byes <= set(due or available)
        if clean := next((entry for entry in due if can_pair_afresh(available - {entry}, met)), None):
            assert not has_rematch
            # A small field may pass over the lowest, to avoid a later rematch.
            assert size <= 16 or byes == {clean}


@pytest.mark.parametrize("size", range(3, 13))
def test_a_small_swiss_looks_ahead_so_that_nobody_meets_twice(size):
    for length in range(size // 2, size + size % 2):
        for seed in range(12 if size <= 8 else 2):
            plan, field, history = Plan(format=FormatName.SWISS, rounds=length), Field(tuple(range(1, size + 1))), []
            random = Random(seed)
            while pairing := next_round(plan, field, history):
                history.append(played(pairing, plan, random, walkovers=0))
            assert max(Counter(opponents(history)).values()) == 1
            assert max(Counter(entry for each in history for entry in each.byes).values(), default=1) == 1


@pytest.mark.parametrize("size", [*range(2, 21), 33, 60])
def test_a_round_robin_takes_the_fewest_rounds(size):
    history = [pairing for *_, pairing in rounds(Plan(format=FormatName.ROUND_ROBIN), size, adjustments=False)]
    assert len(history) == size - 1 + size % 2
    assert Counter(opponents(history)) == Counter(map(frozenset, combinations(range(1, size + 1), 2)))


@pytest.mark.parametrize("size", range(2, 21))
def test_in_a_round_robin_late_pairs_meet_everyone_and_nobody_meets_twice(size):
    plan, field, history = Plan(format=FormatName.ROUND_ROBIN), Field(tuple(range(1, size + 1))), []
    while pairing := next_round(plan, field, history):
        history.append(played(pairing, plan, Random(size)))
        if len(history) == 1:
            field = Field((*range(2, size + 1), 98, 99), withdrawn=(1,))
    met = opponents(history)
    assert len(met) == len(set(met))
    assert set(map(frozenset, combinations(field.active, 2))) <= set(met)


@pytest.mark.parametrize("name", [FormatName.MITCHELL, FormatName.HOWELL])
@pytest.mark.parametrize("boards_travel", [True, False])
def test_in_duplicate_nobody_meets_a_board_twice(name, boards_travel):
    for size in SIZES:
        seen = Counter(
            (entry, match.board_set)
            for *_, pairing in rounds(Plan(format=name, boards_travel=boards_travel, rounds=20), size)
            for match in pairing.matches
            for entry in match.ns + match.ew
        )
        assert set(seen.values()) == {1}


@pytest.mark.parametrize("name", [FormatName.MITCHELL, FormatName.HOWELL])
def test_a_full_movement_shows_every_pair_every_board_and_new_opponents(name):
    form = FORMATS[name]
    for tables in range(1, 31):
        turns = [form.placings(tables, turn) for turn in range(form.full_length(tables))]
        placings = [placing for turn in turns for placing in turn]
        assert len({frozenset((p.ns, p.ew)) for p in placings}) == len(placings)
        boards = {(position, p.board_set) for p in placings for position in (p.ns, p.ew)}
        assert boards == {(position, board) for position in range(2 * tables) for board in range(len(turns))}
        sharing = tables - len({placing.board_set for placing in turns[0]})
        assert sharing == (1 - tables % 2 if name is FormatName.MITCHELL else tables - 1 if tables < 4 else 0)


def test_a_knockout_of_favourites_ends_with_the_first_two_seeds():
    plan = Plan(format=FormatName.KNOCKOUT)
    for size in SIZES:
        field, history = Field(tuple(range(1, size + 1))), []
        while pairing := next_round(plan, field, history):
            won = [replace(m, outcome=Outcome(forfeit=Team.EW if m.ns < m.ew else Team.NS)) for m in pairing.matches]
            history.append(replace(pairing, meetings=tuple(won)))
        assert sorted(history[0].byes) == list(range(1, 2 ** len(history) - size + 1))
        assert opponents(history)[-1] == {1, 2}
        assert len(opponents(history)) == size - 1
        assert [(p.entrant, p.rank) for p in standings(plan, field, history)[:2]] == [(1, 1), (2, 2)]


def test_nobody_plays_on_after_losing_a_knockout():
    for size in SIZES:
        for _, history, pairing in rounds(Plan(format=FormatName.KNOCKOUT), size):
            lost = {m.side(outcome.winner().other)[0] for earlier in history for m, outcome in earlier.results()}
            assert not lost & {*pairing.seated, *pairing.byes}


def test_a_drive_sits_people_out_in_turn():
    for size in range(4, 61):
        sat_out = Counter(dict.fromkeys(range(1, size + 1), 0))
        for *_, pairing in rounds(Plan(format=FormatName.DRIVE, individuals=True), size, adjustments=False):
            assert len(pairing.byes) == size % 4
            sat_out.update(pairing.byes)
            assert max(sat_out.values()) - min(sat_out.values()) <= 1


@pytest.mark.parametrize("name", FormatName)
def test_pairing_stops_when_all_have_withdrawn(name):
    plan = Plan(format=name, rounds=5)
    history = [played(next_round(plan, Field((1, 2, 3, 4, 5, 6)), []), plan, Random(1))]
    assert next_round(plan, Field((), (1, 2, 3, 4, 5, 6)), history) is None
    assert next_round(plan, Field((1,), (2, 3, 4, 5, 6)), history) is None
