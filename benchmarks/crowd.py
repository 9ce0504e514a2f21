"""What a crowd costs one web process on PostgreSQL, with the limits on: python -m benchmarks.crowd"""

import asyncio
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
import uvloop

from benchmarks.evening.phone import Caller, Hall
from benchmarks.moves.meter import cpu_seconds
from tests.support.api import PASSWORD
from tests.support.cluster import Cluster
from tests.support.games import Game
from tests.support.service import Service

PAIRS, READERS, SPECTATORS, MOVES = 200, 240, 300, 12
_FIVE_ROUNDS = f"""from tests.support.tournaments import Evening
evening = Evening("swiss", {PAIRS}, venue="hall"); evening.play(*range(1, 6)); print(evening.path)"""
_ON_TO_HAND_100 = "from tests.support.tournaments import play_out; play_out({!r}, hands=99)"


def report(figure: str, measured: str) -> None:
    print(f"| {figure} | {measured} |", flush=True)


@contextmanager
def web_cpu(service: Service, into: list[float]) -> Iterator[None]:
    before = cpu_seconds(pids := [service.processes["web0"].pid])
    yield
    into.append(cpu_seconds(pids) - before)


async def standings(service: Service, crowd: list[Caller]) -> None:
    path = service.run("shell", "-v0", "-c", _FIVE_ROUNDS).stdout.strip() + "/standings"
    await crowd[0].call("/auth/register", account := {"username": "late", "password": PASSWORD})
    with web_cpu(service, at_once := []):
        reading = asyncio.gather(*(each.call(path) for each in crowd[:READERS]))
        await asyncio.sleep(0.01)
        began = time.perf_counter()
        await crowd[-1].call("/auth/login", account)
        login = time.perf_counter() - began
        await reading
    report(
        f"{READERS} read new standings at once, and one logs in: CPU; the login", f"{at_once[0]:.2f} s; {login:.2f} s"
    )
    seconds: dict[str, list[float]] = {"/me": [], path: []}
    for _ in range(5):
        for each, into in seconds.items():
            with web_cpu(service, into):
                for reader in crowd * 2:
                    await reader.call(each)
    ratio = statistics.median(long / short for short, long in zip(*seconds.values(), strict=True))
    report(f"unchanged standings of {PAIRS} pairs, where `GET /me` = 1", f"{ratio:.1f}")


async def spectators(service: Service, cluster: Cluster, crowd: list[Caller], how: str) -> None:
    game = Game(service.api())
    start = game.view()["seq"]

    async def watch(me: Caller) -> None:
        if how == "stream":
            await me.follow(lambda: f"{game.path}/stream?after={start}", lambda event: None, b"id:")
        seq = start
        while True:
            seq += len((await me.json(f"{game.path}/events?after={seq}&wait=30"))["events"])

    watching = [asyncio.create_task(watch(Caller(each.hall, 0, each.token))) for each in crowd]
    await asyncio.sleep(2)
    before = cluster.log().count("LOG:")
    with web_cpu(service, seconds := []):
        for _ in range(MOVES):
            await asyncio.to_thread(game.play, 1)
            await asyncio.sleep(0.7)
    statements = (cluster.log().count("LOG:") - before) / MOVES
    report(
        f"a move with {SPECTATORS} spectators by {how}: CPU; statements",
        f"{1000 * seconds[0] / MOVES:.0f} ms; {statements:.0f}",
    )
    for task in watching:
        task.cancel()


def wal(service: Service) -> None:
    def of_a_move() -> float:
        sizes = []
        for _ in range(30):
            before = database.execute(position).fetchall()[0][0]
            game.play(1)
            sizes.append(float(database.execute(position).fetchall()[0][0] - before))
        return statistics.median(sizes) / 1000

    position, game = "SELECT pg_current_wal_insert_lsn() - '0/0'", Game(service.api(), rules={"hands": 100})
    with psycopg.connect(service.env["DATABASE_URL"], autocommit=True) as database:
        early = of_a_move()
        service.run("shell", "-c", _ON_TO_HAND_100.format(game.id))
        report("WAL for a move, in hand 1; in hand 100", f"{early:.1f} KB; {of_a_move():.1f} KB")


async def crowds(service: Service, cluster: Cluster) -> None:
    hall = Hall(service.ports)
    crowd = [Caller(hall, 0, service.api().guest().token) for _ in range(SPECTATORS)]
    await standings(service, crowd)
    for how in ("stream", "long-poll"):
        await spectators(service, cluster, crowd, how)


def main() -> None:
    print("| figure | measured |\n| --- | ---: |")
    with (
        Cluster("-c", "log_statement=all") as cluster,
        Service(cluster.url, env={"WHIST_RATE_LIMITS": "on"}) as service,
    ):
        uvloop.run(crowds(service, cluster))
        wal(service)


if __name__ == "__main__":
    main()
