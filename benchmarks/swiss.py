"""A Swiss of 1,000 pairs: python -m benchmarks.swiss. It uses a database of its own, and ignores DATABASE_URL."""

import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from random import Random

import django
from msgspec.structs import replace

from games.rules.seats import Tally
from games.rules.variants.base import over_book
from games.tournaments.formats.plan import FormatName, Plan
from games.tournaments.formats.records import Field, HandScore, Outcome, Pairing
from games.tournaments.formats.swiss import Swiss

PAIRS = 1000
USUAL_ROUNDS = 10
LATE_ROUND = 25


def seconds(step: Callable[[], object]) -> float:
    began = time.perf_counter()
    step()
    return time.perf_counter() - began


def report(figure: str, measured: float, target: str = "") -> None:
    print(f"| {figure} | {measured:.2f} s | {target} |", flush=True)


def tricks(random: Random) -> Tally:
    return Tally(ns := round(random.triangular(2, 11)), 13 - ns)


def slowest_matching(pairs: int) -> float:
    """Two hands a round, so that there are draws and half points."""
    plan, field, random = Plan(format=FormatName.SWISS), Field(tuple(range(1, pairs + 1))), Random(1)
    history: list[Pairing] = []
    slowest = 0.0
    for _ in range(LATE_ROUND):
        began = time.perf_counter()
        pairing = Swiss().pair(plan, field, history)
        slowest = max(slowest, time.perf_counter() - began)
        hands = ([tricks(random), tricks(random)] for _ in pairing.matches)
        outcomes = (Outcome(tuple(HandScore(each, over_book(each)) for each in two)) for two in hands)
        matches = [replace(m, outcome=outcome) for m, outcome in zip(pairing.matches, outcomes, strict=True)]
        history.append(replace(pairing, meetings=tuple(matches)))
    met = [frozenset(match.ns + match.ew) for pairing in history for match in pairing.matches]
    assert len(set(met)) == LATE_ROUND * (pairs // 2), "a rematch, or a pair left out"
    return slowest


def through_the_services() -> None:
    from django.core.management import call_command

    from games.tournaments.selectors.standings import standings_view
    from games.tournaments.services import entries, rounds, scoring
    from tests.support.tournaments import Evening

    call_command("migrate", verbosity=0)
    hall, random, pairing_times = Evening("swiss", PAIRS, hands_per_round=4), Random(1), []
    for number in range(1, USUAL_ROUNDS + 1):
        pairing_times.append(seconds(partial(hall.do, rounds.pair_round, number=number)))
        if number < USUAL_ROUNDS:
            tallies = {table: [tricks(random) for _ in range(4)] for table in range(1, PAIRS // 2 + 1)}
            hall.score(number, {table: [scoring.Line(t.ns, t.ew) for t in four] for table, four in tallies.items()})
    report(f"a round paired and stored, slowest of {USUAL_ROUNDS}", max(pairing_times), "5 s")

    median = statistics.median(seconds(lambda: standings_view(hall.progress)) for _ in range(5))
    report(f"the standings read in round {USUAL_ROUNDS}, median of 5", median)

    online = Evening("swiss", venue="online")
    online.do(entries.add_bots, count=PAIRS)
    report("online, round 1 paired and its 500 tables dealt", seconds(partial(online.do, rounds.start_round, number=1)))


def main() -> None:
    os.environ |= {"DJANGO_SETTINGS_MODULE": "tests.settings", "DATABASE_URL": "", "REDIS_URL": ""}
    django.setup()
    print("| figure | measured | target |\n| --- | ---: | ---: |")
    for pairs in (PAIRS, PAIRS + 1):
        report(f"the matching alone, {pairs:,} pairs, slowest of {LATE_ROUND} rounds", slowest_matching(pairs), "5 s")
    through_the_services()


if __name__ == "__main__":
    main()
