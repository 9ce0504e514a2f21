"""What idle streams cost one web process, and how soon a move reaches the other seats: python -m benchmarks.streams"""

import argparse
import asyncio
import os
import resource
import statistics
import time
from contextlib import ExitStack, closing
from datetime import datetime
from typing import Any, NamedTuple

import django
import msgspec
import psutil
import psycopg
from django import db

from benchmarks.moves.wire import Connection
from games.rules.options import Partners, Rules
from games.rules.seats import SEATS
from games.rules.variants import VariantName
from tests.support.cluster import Cluster
from tests.support.service import Service

_STREAMS_A_TABLE = 5
_CONCURRENT_CALLERS = 4
_IDLE_SECONDS = 16  # Every stream has had a heartbeat by then.
_HANDS = 6
_SECONDS_BETWEEN_MOVES = 0.01


class Game(NamedTuple):
    path: str
    tokens: dict[str, str]


async def post(connection: Connection, path: str, body: object, token: str = "") -> Any:
    return msgspec.json.decode(await connection.post(f"/api/v1{path}", body, token))


def start_games(service: Service, count: int) -> list[Game]:
    """Straight through the services, in one transaction: by the API it would take most of the run."""
    os.environ.update(service.env, DJANGO_SETTINGS_MODULE="whist_service.settings")
    django.setup()
    from accounts import tokens
    from accounts.models import User
    from games.tables.services.seating import create_table
    from games.tables.table import Setup

    games, rules, setup = [], Rules(Partners.SEATS, hands=_HANDS), Setup(turn_seconds=3600)
    with closing(db.connection), db.transaction.atomic():
        for _ in range(count):
            players = dict(zip(SEATS, User.objects.bulk_create(User(name=seat) for seat in SEATS), strict=True))
            table = create_table(variant=VariantName("classic"), players=players, rules=rules, setup=setup, start=True)
            games.append(Game(f"/tables/{table.id}", {seat: tokens.issue(user) for seat, user in players.items()}))
    return games


async def open_streams(port: int, games: list[Game], held: ExitStack) -> None:
    """One for each seat, and one player's own."""
    for game in games:
        table_streams = [(f"{game.path}/stream", token) for token in game.tokens.values()]
        for path, token in [*table_streams, ("/me/stream", game.tokens["N"])]:
            stream = held.enter_context(closing(await Connection.open(port)))
            await stream.listen(f"/api/v1{path}", token, lambda _: None)


async def milliseconds_to_the_other_seats(port: int, game: Game) -> list[float]:
    """From an event's `at`, which is taken just before its commit, so the commit itself is counted too."""
    delays: list[float] = []

    def hear(seat: str, event: dict[str, Any]) -> None:
        if event["type"] == "card_played" and event["seat"] != seat:
            delays.append(1000 * (time.time() - datetime.fromisoformat(event["at"]).timestamp()))

    with ExitStack() as held:
        connection = held.enter_context(closing(await Connection.open(port)))
        for seat, token in game.tokens.items():
            stream = held.enter_context(closing(await Connection.open(port)))
            await stream.listen(f"/api/v1{game.path}/stream", token, lambda event, seat=seat: hear(seat, event))
        view = await post(connection, f"{game.path}/resume", {}, game.tokens["N"])
        while view["turn"]:
            token = game.tokens[view["turn"]["seat"]]
            card = (await post(connection, f"{game.path}/resume", {}, token))["hand"]["legal_cards"][0]
            view = await post(connection, f"{game.path}/actions", {"type": "play", "card": card}, token)
            await asyncio.sleep(_SECONDS_BETWEEN_MOVES)
        await asyncio.sleep(0.5)
    if len(delays) != 3 * 52 * _HANDS:
        raise RuntimeError(f"Only {len(delays)} cards arrived.")
    return delays


def database_connections(url: str) -> int:
    with psycopg.connect(url) as connection:
        query = "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database() AND client_port > 0"
        return connection.execute(query).fetchall()[0][0]


async def measure(service: Service, games: list[Game]) -> None:
    port, web = service.ports[0], psutil.Process(service.processes["web0"].pid)
    quiet = await milliseconds_to_the_other_seats(port, games.pop())
    in_the_crowd = games.pop()
    shares = [games[first::_CONCURRENT_CALLERS] for first in range(_CONCURRENT_CALLERS)]
    memory_before, sockets_before, threads_before = web.memory_info().rss, web.num_fds(), web.num_threads()
    with ExitStack() as held:
        await asyncio.gather(*(open_streams(port, share, held) for share in shares))
        count, cpu_before = len(games) * _STREAMS_A_TABLE, sum(web.cpu_times()[:2])
        await asyncio.sleep(_IDLE_SECONDS)
        cpu = (sum(web.cpu_times()[:2]) - cpu_before) / _IDLE_SECONDS
        kilobytes, threads = (web.memory_info().rss - memory_before) / count / 1000, web.num_threads() - threads_before
        connections = database_connections(service.env["DATABASE_URL"])
        crowded = await milliseconds_to_the_other_seats(port, in_the_crowd)
        still_open = web.num_fds() - sockets_before
    await asyncio.sleep(2)
    print("| figure | measured | target |\n| --- | ---: | ---: |")
    print(f"| idle streams opened, and sockets gained by the end | {count:,}, {still_open:,} | 5,000 |")
    print(f"| memory a stream | {kilobytes:.0f} KB | 100 KB |")
    print(f"| database connections, of all processes | {connections} | 20 |")
    print(f"| threads gained | {threads} | |")
    print(f"| share of a core while they idle | {cpu:.1%} | |")
    print(f"| sockets left after they closed | {max(0, web.num_fds() - sockets_before)} | |")
    for name, delays, target in (("quiet", quiet, "25 ms at p99"), ("beside the idle streams", crowded, "")):
        centiles = statistics.quantiles(delays, n=100, method="inclusive")
        print(f"| commit to the other seats, {name}: p50, p99 | {centiles[49]:.1f}, {centiles[98]:.1f} ms | {target} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streams", type=int, default=5000)
    wanted = parser.parse_args().streams
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted + 1000), hard))
    with Cluster() as cluster, Service(cluster.url) as service:
        asyncio.run(measure(service, start_games(service, wanted // _STREAMS_A_TABLE + 2)))


if __name__ == "__main__":
    main()
