"""Random evenings, whose standings, prizes and bracket must agree with a count that shares no code with the product.

`EVENINGS=0-100 pytest -m slow tests/tournaments/services/test_random_evenings.py` runs those seeds of every format,
in a hall and online. A failure tells the evening's story.
"""

import ast
import os
import secrets
import sys
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from games.tournaments.formats.plan import FormatName
from games.tournaments.selectors.seating import bracket
from games.tournaments.selectors.standings import prize_lists, standings_view
from tests.support import recount as recount_package
from tests.support.random_evening import RandomEvening
from tests.support.recount.ranking import Recount

FORMATS = [name.value for name in FormatName]
EVERYWHERE = {"classic", "norwegian", "withdrawal", "return", "walkover", "correction", "early finish"}
EVERYWHERE |= {"one_prize_each", "list switched off"}
EXCEPT_KNOCKOUT = {"late entry", "requested bye", "not played", "penalty"}
ALSO_IN = {
    "drive": {"individuals", "round left out", "kept seat"},
    "swiss": {"reopening", "undone draw", "ranks by wins", "ranks by points", "kept seat"},
    "knockout": {"changed winner"},
    "mitchell": {"arrow_switch"},
}


def check(evening):
    progress, diary = evening.evening.progress, evening.diary
    view = standings_view(progress)
    evening.note_plan(view.total_rounds)
    if is_replanning(diary):
        return
    if diary.format == "mitchell":
        note_directions(diary, view)
    recount = Recount(diary)
    shown = {
        row.entry.number: {
            "score": row.score,
            "tie_breaks": row.tie_breaks,
            "can_win": row.no_prize is None,
            "place": (row.rank, row.shared),
            "direction": (row.direction, row.direction_rank, row.direction_shared),
        }
        for row in view.rows
    }
    agree(shown, recount.standings())
    assert [row.rank for row in view.rows] == sorted(row.rank for row in view.rows)
    lists = {
        each.title: {winner.entry.number: (winner.rank, winner.shared, winner.score) for winner in each.winners}
        for each in prize_lists(progress)
    }
    agree(lists, recount.prizes())
    if diary.format == "knockout" and diary.rounds:
        check_bracket(bracket(progress), recount, shown)


def is_replanning(diary):
    """Whether `total_rounds` may differ from the number of rounds by which a round robin decides who can win."""
    has_changed = diary.format == "round_robin" and diary.planned_rounds != diary.first_planned_rounds
    has_filler = any(entry.is_bot for entry in diary.entries.values())
    return has_changed and not diary.finished and (has_filler or diary.counted_rounds != diary.rounds)


def agree(shown, counted):
    differences = [
        f"{key}, {part}: shown {shown.get(key, {}).get(part)}, counted {counted.get(key, {}).get(part)}"
        for key in shown | counted
        for part in shown.get(key, {}) | counted.get(key, {})
        if shown.get(key, {}).get(part) != counted.get(key, {}).get(part)
    ]
    assert not differences, "\n".join(differences)


def note_directions(diary, view):
    """At each table one pair stays and one moves. Until a pair has sat, only the standings can tell which it does."""
    directions = {}
    for each in diary.rounds:
        for table in each.tables:
            north, east = table.seats["N"], table.seats["E"]
            is_switched = directions.get(north) == "EW" or directions.get(east) == "NS"
            if each.number == 1:
                is_switched = north > east  # The earlier entry stays.
            assert diary.arrow_switch or not is_switched, "A pair changed direction."
            directions.setdefault(north, "EW" if is_switched else "NS")
            directions.setdefault(east, "NS" if is_switched else "EW")
    for row in view.rows:
        diary.entries[row.entry.number].direction = directions.get(row.entry.number, row.direction)


def check_bracket(rounds, recount, standings):
    diary = recount.diary

    def pair(side):
        return side.entry_numbers[0] if side else None

    for drawn, shown in zip(diary.rounds, rounds, strict=False):
        ties = {(pair(tie.upper), pair(tie.lower)): tie for tie in shown.ties}
        for table in drawn.tables:
            tie, result = ties.pop((table.seats["N"], table.seats["E"])), table.result
            if result and not drawn.left_out and (side := diary.winner(result)):
                assert tie.winner_number == table.seats[side[0]]
                if not result.walkover_for:
                    assert (tie.score.ns, tie.score.ew) == (diary.earned(result, "NS"), diary.earned(result, "EW"))
            else:
                assert tie.winner_number in (None, recount.count.champion)
        assert {tie.winner_number for tie in ties.values()} - {None} == drawn.byes
    for earlier, later in pairwise(rounds):
        lines = [pair(side) for tie in later.ties for side in (tie.upper, tie.lower)]
        for tie, line in zip(earlier.ties, lines, strict=True):
            winner = diary.entries.get(tie.winner_number)
            assert line == tie.winner_number or (line is None and winner.has_left)
    winner = rounds[-1].ties[0].winner_number
    assert winner == recount.count.champion
    if winner:
        assert standings[winner]["place"] == (1, False)


def run(format, venue, seed, monkeypatch):
    name = f"{format} {venue} {seed}"
    monkeypatch.setattr(secrets, "token_bytes", Random(f"deals of {name}").randbytes)
    evening = RandomEvening(format, venue, seed, Random(name))
    try:
        for _ in evening.run():
            check(evening)
    except Exception as error:
        error.add_note("\n".join([f"The evening was {name}:", *evening.story]))
        raise
    return evening.met


def run_until_met(kinds, evenings, at_least, monkeypatch):
    """A change to the draws changes every evening, so run on if that has left out a kind of event."""
    met = set()
    for count, evening in enumerate(evenings, 1):
        met |= run(*evening, monkeypatch)
        if count >= at_least and kinds <= met:
            break
    assert sorted(kinds - met) == []


def test_an_evening_of_each_format_agrees_with_the_count(db, monkeypatch):
    evenings = [(FORMATS[seed % 6], "online" if seed % 7 == 6 else "hall", seed + 1002) for seed in range(30)]
    run_until_met(EVERYWHERE | EXCEPT_KNOCKOUT | {"no-show"}, evenings, 7, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("venue", ["hall", "online"])
@pytest.mark.parametrize("format", FORMATS)
def test_every_kind_of_event_agrees_with_the_count(db, monkeypatch, format, venue):
    if seeds := os.environ.get("EVENINGS"):
        for seed in range(*map(int, seeds.split("-"))):
            run(format, venue, seed, monkeypatch)
        return
    if venue == "online":
        kinds, at_least = {"no-show", "withdrawal", "dealt bye" if format == "knockout" else "filler"}, 2
    else:
        kinds = EVERYWHERE | ALSO_IN.get(format, set()) | (set() if format == "knockout" else EXCEPT_KNOCKOUT)
        kinds, at_least = kinds | {"dealt bye", "removed score"}, 5
    run_until_met(kinds, [(format, venue, seed) for seed in range(30)], at_least, monkeypatch)


def test_the_count_imports_nothing_from_the_product():
    trees = [ast.parse(path.read_text()) for path in Path(recount_package.__file__).parent.glob("*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    outside = {name for name in imported if not name.startswith(recount_package.__name__)}
    assert outside and outside <= sys.stdlib_module_names
