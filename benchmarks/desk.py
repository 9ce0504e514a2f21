"""How long the pages of a Swiss of 1,000 pairs take to open, from a real server: python -m benchmarks.desk"""

import os
import statistics
import time
from random import Random

import httpx

from tests.support.service import Service

PAIRS, ROUNDS, HANDS, LOADS = 1000, 10, 4, 5
TARGET_SECONDS = 1


def seed() -> None:
    """Runs inside the service. Prints a signed-in session, and the ids of a tournament in a hall and of one online."""
    from django.test import Client

    from games.tournaments.services import entries, rounds, setup
    from games.tournaments.services.scoring import Line
    from tests.support.tournaments import Evening

    hall, random = Evening("swiss", PAIRS, hands_per_round=HANDS, round_count=ROUNDS), Random(1)
    for number in range(1, ROUNDS + 1):
        hall.do(rounds.start_round, number=number)
        tables = range(1, 1 + PAIRS // (2 if number < ROUNDS else 4))
        hall.score(number, {n: [Line(ns := random.randint(3, 10), 13 - ns) for _ in range(HANDS)] for n in tables})
    # Paused, so that its bots do not share the processor with the pages that are timed.
    online = Evening("swiss", venue="online", bot_delay_ms=10_000)
    online.do(entries.add_bots, count=PAIRS)
    online.do(rounds.start_round, number=1)
    online.do(rounds.pause)
    online.do(setup.set_organiser, user=hall.organiser, organises=True)
    (client := Client()).force_login(hall.organiser)
    print(client.session.session_key, hall.id, online.id)


def main() -> None:
    with Service(os.environ.get("DATABASE_URL")) as service:
        session, hall, online = service.run("shell", "-c", "from benchmarks.desk import seed; seed()").stdout.split()[
            -3:
        ]
        admin = "/admin/tournaments/tournament"
        pages = {
            f"the tournament's page, in round {ROUNDS}": f"{admin}/{hall}/change/",
            f"the tournament's page, with {PAIRS // 2} tables online": f"{admin}/{online}/change/",
            "entrants": f"{admin}/{hall}/entrants/",
            "standings and prizes": f"{admin}/{hall}/standings/",
            "the score sheet": f"{admin}/{hall}/rounds/{ROUNDS}/scores/",
            "the projector page, drawn once and then kept": f"/room/{hall}/",
        }
        print(f"Target: the tournament's page opens within {TARGET_SECONDS} s.\n")
        print(f"| page | median of {LOADS} | slowest |\n| --- | ---: | ---: |")
        with httpx.Client(base_url=service.url, cookies={"sessionid": session}, timeout=60, trust_env=False) as http:
            for name, path in pages.items():
                times = []
                for _ in range(LOADS):
                    began = time.perf_counter()
                    http.get(path).raise_for_status()
                    times.append(time.perf_counter() - began)
                print(f"| {name} | {statistics.median(times):.2f} s | {max(times):.2f} s |")


if __name__ == "__main__":
    main()
