"""One player's phone, which follows its streams, thinks, moves, and tries the other web process when one is gone."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any

import msgspec

from benchmarks.moves.meter import Meter, Stopwatch
from benchmarks.moves.whist_load import Follower
from benchmarks.moves.wire import Connection

Json = dict[str, Any]
_THINKING_SECONDS = (0.75, 1.75)
"""Four players take turns, so each moves every 3 to 7 seconds."""
_SECONDS_TO_RECONNECT = 1


@dataclass
class Hall:
    """What the phones share, and what they saw."""

    ports: list[int]
    path: str = ""
    round: int = 0
    seconds: dict[tuple[int, str], list[float]] = field(default_factory=lambda: defaultdict(list))
    """By round and kind of request: from the first try to the answer."""
    lost_turns: Counter[int] = field(default_factory=Counter)
    retries: Counter[int] = field(default_factory=Counter)


class Caller:
    def __init__(self, hall: Hall, number: int, token: str = "") -> None:
        self.hall, self.token, self._tries = hall, token, number
        self._connections: dict[int, Connection] = {}

    def _next_port(self) -> int:
        """Each request goes to the next web process, as a load balancer would send it."""
        self._tries += 1
        return self.hall.ports[self._tries % len(self.hall.ports)]

    async def _connect(self) -> Connection:
        while True:
            with suppress(OSError):
                return await Connection.open(self._next_port())

    async def send(self, method: str, path: str, body: object = None, *, timed_as: str = "") -> tuple[int, bytes]:
        began, number = time.perf_counter(), self.hall.round
        while True:
            try:
                connection = self._connections.pop(port := self._next_port(), None) or await Connection.open(port)
                status, answer = await connection.request(method, path, body, self.token)
            except OSError:
                continue
            if self._connections.setdefault(port, connection) is not connection:
                connection.close()
            if status != 503:
                self.hall.seconds[number, timed_as].append(time.perf_counter() - began)
                return status, answer
            self.hall.retries[number] += 1
            await asyncio.sleep(_SECONDS_TO_RECONNECT)

    async def call(self, path: str, body: object = None, *, timed_as: str = "") -> bytes:
        status, answer = await self.send("GET" if body is None else "POST", f"/api/v1{path}", body, timed_as=timed_as)
        if status >= 300:
            raise RuntimeError(f"{path}: {status} {answer[:300]!r}")
        return answer

    async def json(self, path: str, body: object = None) -> Json:
        return msgspec.json.decode(await self.call(path, body))  # type: ignore[no-any-return]

    async def follow(self, path: Callable[[], str], on_message: Callable[[Json], None], marker: bytes) -> None:
        """Keep a stream open until cancelled."""
        while True:
            with closing(stream := await self._connect()), suppress(ConnectionError):
                stream.on_lost = (lost := asyncio.Event()).set
                await stream.listen(f"/api/v1{path()}", self.token, on_message, marker)
                await lost.wait()
            await asyncio.sleep(_SECONDS_TO_RECONNECT)


class Phone(Caller):
    def __init__(self, hall: Hall, number: int) -> None:
        super().__init__(hall, number)
        self._random = Random(number)
        self._news: asyncio.Queue[Json] = asyncio.Queue()
        self._played: set[str] = set()
        self.is_ready = asyncio.Event()

    async def attend(self) -> None:
        """Play each round that is announced. Read the standings after each game, and again when its round is over."""
        async with asyncio.TaskGroup() as group:
            listening = group.create_task(self.follow(lambda: "/me/stream", self._hear, b"event:"))
            while (notice := await self._news.get())["kind"] != "tournament_finished":
                if notice["table_id"] not in self._played:
                    self.hall.round = max(self.hall.round, notice["round"])
                    if self._played:
                        group.create_task(self._read_standings())
                    self._played.add(notice["table_id"])
                    await self._play(notice["table_id"])
                    group.create_task(self._read_standings())
            await self._read_standings()
            listening.cancel()

    def _hear(self, message: Json) -> None:
        self.is_ready.set()
        for notice in message.get("notices", [message]):
            if notice.get("kind") in ("round_started", "tournament_finished"):
                self._news.put_nowait(notice)

    async def _read_standings(self) -> None:
        await self.call(f"{self.hall.path}/standings", timed_as="standings")

    async def _play(self, table_id: str) -> None:
        path, seq = f"/tables/{table_id}", 0
        seat = (await self.json(path))["my_seat"]
        follower = Follower(seat, Stopwatch(Meter()))

        def hear(event: Json) -> None:
            nonlocal seq
            seq = event["seq"]
            self.hall.lost_turns[self.hall.round] += event.get("seat") == seat and event.get("by") == "timeout"
            follower.hear(event)

        listening = asyncio.create_task(self.follow(lambda: f"{path}/stream?after={seq}", hear, b"id:"))
        try:
            while move := await follower.moves.get():
                await asyncio.sleep(self._random.uniform(*_THINKING_SECONDS))
                action = {"type": "play", "turn": move[0], "card": move[1]}
                status, answer = await self.send("POST", f"/api/v1{path}/actions", action, timed_as="move")
                if status != 200 and not self.hall.lost_turns.total():
                    raise RuntimeError(f"A move was refused: {answer!r}")
        finally:
            listening.cancel()
