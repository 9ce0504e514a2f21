"""Runs the evening, and reports each round."""

import asyncio
import signal
import statistics

import uvloop

from benchmarks.evening.greedy import Greedy
from benchmarks.evening.phone import Caller, Hall, Phone
from tests.support.api import PASSWORD
from tests.support.cluster import Cluster
from tests.support.service import Service
from whist_service.server.startup import raise_open_file_limit

_TOURNAMENT = {
    **{"name": "Championship", "variant": "classic", "format": "swiss", "round_count": 3, "hands_per_round": 1},
    **{"auto_advance": True, "break_seconds": 5, "turn_seconds": 15},
}
_ROUNDS = {1: "1, quiet", 2: "2, with greedy guests", 3: "3, with those and a restart"}
_SIGNING_UP_AT_ONCE = 8


def report(players: int, greedy_guests: int) -> str:
    raise_open_file_limit()
    with Cluster() as cluster, Service(cluster.url, webs=2, env={"WHIST_RATE_LIMITS": "on"}) as service:
        service.run("createsuperuser", "--noinput", "--username=organiser", env={"DJANGO_SUPERUSER_PASSWORD": PASSWORD})
        hall = Hall(service.ports)
        uvloop.run(_evening(service, hall, players, greedy := Greedy(hall), greedy_guests))
        if errors := [line for line in service.log().splitlines() if '"level":"error"' in line]:
            raise SystemExit("\n".join(errors[:10]))
    lines = [
        f"An evening of {players:,} players. Greedy guests: {greedy_guests}, {dict(greedy.answers)}.\n",
        "| round | moves | p50, ms | p99, ms | worst, ms | turns lost | 503s | standings p50, ms | p99, ms |",
        "| --- |" + " ---: |" * 8,
    ]
    for number, title in _ROUNDS.items():
        moves, standings = hall.seconds[number, "move"], hall.seconds[number, "standings"]
        figures = [len(moves), *_centiles(moves), 1000 * max(moves), hall.lost_turns[number], hall.retries[number]]
        lines.append(f"| {title} | " + " | ".join(f"{each:,.0f}" for each in figures + _centiles(standings)) + " |")
    return "\n".join(lines)


async def _evening(service: Service, hall: Hall, players: int, greedy: Greedy, greedy_guests: int) -> None:
    organiser = Caller(hall, 0)
    organiser.token = (await organiser.json("/auth/login", {"username": "organiser", "password": PASSWORD}))["token"]
    hall.path = "/tournaments/" + (await organiser.json("/tournaments", _TOURNAMENT))["id"]
    await greedy.prepare(greedy_guests)
    phones, door = [Phone(hall, number) for number in range(players)], asyncio.Semaphore(_SIGNING_UP_AT_ONCE)
    await asyncio.gather(*(_enter(door, *pair) for pair in zip(phones[::2], phones[1::2], strict=True)))
    async with asyncio.timeout(900), asyncio.TaskGroup() as group:
        playing = [group.create_task(phone.attend()) for phone in phones]
        for phone in phones:
            await phone.is_ready.wait()
        await organiser.call(f"{hall.path}/rounds/1/start", {})
        group.create_task(_restart_a_web_process(service, hall))
        repeating = group.create_task(greedy.run())
        await asyncio.wait(playing)
        repeating.cancel()


async def _enter(door: asyncio.Semaphore, first: Phone, second: Phone) -> None:
    async with door:
        for phone in first, second:
            phone.token = (await phone.json("/auth/guest", {}))["token"]
        entry = await first.json(f"{first.hall.path}/entries", {"bring_partner": True})
        await second.call(f"{first.hall.path}/entries", {"partner_code": entry["partner_code"]})


async def _restart_a_web_process(service: Service, hall: Hall) -> None:
    while hall.round < 3:
        await asyncio.sleep(0.1)
    await asyncio.sleep(20)
    await asyncio.to_thread(service.stop, "web1", how=signal.SIGTERM)
    await asyncio.to_thread(service.start, "web1")


def _centiles(seconds: list[float]) -> list[float]:
    centiles = statistics.quantiles(seconds, n=100, method="inclusive")
    return [1000 * centiles[49], 1000 * centiles[98]]
