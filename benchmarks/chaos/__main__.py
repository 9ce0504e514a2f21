"""python -m benchmarks.chaos [--short] [--seed N] [--targets embedded postgresql pgbouncer]"""

import argparse
import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from random import Random

from benchmarks import chaos
from benchmarks.chaos import audit
from benchmarks.chaos.client import Client, Wire
from benchmarks.chaos.faults import Fault, faults_of
from benchmarks.chaos.players import Crew, Organiser
from benchmarks.chaos.stacks import TARGETS, Stack
from tests.support.api import PASSWORD, eventually
from tests.support.service import Service

_SECONDS_TO_FINISH = 120
_MOVES_BETWEEN_FAULTS = 40


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description=chaos.__doc__)
    parser.add_argument("--short", action="store_true", help="each fault once, instead of three times")
    parser.add_argument("--seed", type=int, default=1, help="for the order and the length of the faults")
    parser.add_argument("--targets", nargs="+", choices=list(TARGETS), default=list(TARGETS))
    options = parser.parse_args()
    found = []
    for target in options.targets:
        print(f"{target}, seed {options.seed}", flush=True)
        with TARGETS[target]() as stack:
            faults = faults_of(stack, short=options.short) * (1 if options.short else 3)
            found += _run(stack, faults, Random(options.seed))
    if found:
        raise SystemExit("\n".join(["FAILED", *found]))
    print("Passed: each acknowledged move is stored once, each game ended and replays, and each result counts once.")


def _run(stack: Stack, faults: list[Fault], random: Random) -> list[str]:
    service, late = stack.service, []
    wire, enough = Wire(service.urls), threading.Event()
    crews, organiser = _gather(service, Client(wire), random)
    random.shuffle(faults)
    with closing(wire.http), ThreadPoolExecutor(len(crews) + 1) as threads:
        playing = [threads.submit(each.play_until, enough) for each in (*crews, organiser)]
        try:
            _await_play(crews, wire)
            for fault in faults:
                time.sleep(random.uniform(0, 1))
                fault.strike(seconds := random.uniform(0.2, 3) if fault.seconds is None else fault.seconds)
                healed = _await_play(crews, wire)
                print(f"  {fault.name}{f' for {seconds:.1f} s' * bool(seconds)}: play resumed after {healed:.1f} s")
                if fault.heals_within and healed > fault.heals_within:
                    late.append(f"Play did not resume within {fault.heals_within} s of {fault.name}.")
            enough.set()
            wait(playing, _SECONDS_TO_FINISH)
        finally:
            wire.given_up.set()
        if errors := [repr(error) for each in playing if (error := each.exception())]:
            return [*errors, service.log()[-20_000:]]
        wire.given_up.clear()
        eventually(lambda: not stack.metric("whist_outbox_messages"), what="the outbox")
        print(
            f"  {sum(map(_moves_of, crews))} acknowledged moves in {sum(len(crew.games) for crew in crews)} games, and"
            f" {len(organiser.tournament_ids)} tournaments. Requests sent again: {dict(wire.failures)}"
        )
        checks = [*map(audit.of_crew, crews), audit.of_tournaments(organiser), audit.of_database(service)]
        return list(itertools.chain(late, *checks))


def _gather(service: Service, nobody: Client, random: Random) -> tuple[list[Crew], Organiser]:
    service.run("createsuperuser", "--noinput", "--username=organiser", env={"DJANGO_SUPERUSER_PASSWORD": PASSWORD})
    accounts = [nobody.sign_in("register", username=f"player{number}", password=PASSWORD) for number in range(8)]
    guests = [[nobody.sign_in("guest", name=f"Guest {number}")] for number in range(3)]
    crews = [Crew(players, Random(random.random())) for players in (accounts[:4], accounts[4:], *guests)]
    return crews, Organiser(nobody.sign_in("login", username="organiser", password=PASSWORD))


def _await_play(crews: list[Crew], wire: Wire) -> float:
    """Wait until the service is at work, for the next fault. Returns the seconds until all crews and bots moved."""
    before, began = [_moves_of(crew) for crew in crews], time.monotonic()

    def has_resumed(in_all: int) -> bool:
        made = [_moves_of(crew) - moves for crew, moves in zip(crews, before, strict=True)]
        return wire.given_up.is_set() or (min(made) >= 3 and sum(made) >= in_all)

    eventually(lambda: has_resumed(0), seconds=_SECONDS_TO_FINISH, what="play to resume")
    seconds = time.monotonic() - began
    eventually(lambda: has_resumed(_MOVES_BETWEEN_FAULTS), seconds=_SECONDS_TO_FINISH, what="play to go on")
    return seconds


def _moves_of(crew: Crew) -> int:
    return sum(len(game.acknowledged) for game in crew.games)


main()
