"""Guests who repeat a costly query as fast as they are answered, and ignore `Retry-After`."""

import asyncio
from collections import Counter

from benchmarks.evening.phone import Caller, Hall

CONNECTIONS = 16
_TABLE = {"variant": "classic", "rules": {"hands": 8}, "visibility": "public", "bot_delay_ms": 0}
_FIELDS = "events { seq at type ... on CardPlayed { seat card turn by } ... on TrickWon { seat } }"


class Greedy:
    def __init__(self, hall: Hall) -> None:
        self.answers: Counter[str] = Counter()
        self._hall, self._query = hall, ""
        self._tokens: list[str] = []

    async def prepare(self, guests: int) -> None:
        """Sign up, and play a game that fills a page of events."""
        me = Caller(self._hall, 0)
        self._tokens = [(await me.json("/auth/guest", {}))["token"] for _ in range(guests)]
        me.token = self._tokens[0]
        path = "/tables/" + (table_id := (await me.json("/tables", _TABLE))["id"])
        await me.call(f"{path}/bots", {"level": "club"})
        await me.call(f"{path}/start", {})
        while turn := (view := await me.json(path))["turn"]:
            if turn["seat"] == view["my_seat"]:
                await me.call(f"{path}/play", {"card": view["hand"]["legal_cards"][0]})
            else:
                await me.call(f"{path}/events?after={view['seq']}&wait=5")
        aliases = (f'e{number}: events(tableId: "{table_id}") {{ ...page }}' for number in range(10))
        self._query = f"{{ {' '.join(aliases)} }} fragment page on EventPage {{ {_FIELDS} }}"

    async def run(self) -> None:
        """From the start of round 2, until cancelled."""
        while self._hall.round < 2:
            await asyncio.sleep(0.1)
        async with asyncio.TaskGroup() as group:
            for number in range(max(CONNECTIONS, len(self._tokens))):
                token = self._tokens[number % len(self._tokens)]
                group.create_task(self._repeat(Caller(Hall(self._hall.ports), number, token)))

    async def _repeat(self, me: Caller) -> None:
        while True:
            status, answer = await me.send("POST", "/graphql", {"query": self._query})
            if status == 429 or b"rate_limited" in answer[-2000:]:
                self.answers["refused"] += 1
            elif b'"errors"' in answer:
                raise RuntimeError(answer[-500:])
            else:
                self.answers["answered"] += 1
