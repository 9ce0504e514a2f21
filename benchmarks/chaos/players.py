"""Those who play on through it all, and what they were told."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from random import Random

from benchmarks.chaos.client import Client, Json

_RATED_TURN_SECONDS = 5
"""Shorter than most faults, and these players always move at once. So a timeout is a turn that the service lost."""
_TOURNAMENT = {
    **{"name": "Chaos", "variant": "norwegian", "format": "swiss", "round_count": 3, "hands_per_round": 1},
    **{"auto_advance": True, "break_seconds": 0, "bot_delay_ms": 50},
}


@dataclass
class Game:
    id: str
    reader: Client
    acknowledged: dict[int, tuple[str, str]] = field(default_factory=dict)
    """By turn: the seat, and its card or bid."""
    streamed: list[Json] = field(default_factory=list)


@dataclass
class Crew:
    """Four accounts who play rated games, or one guest among bots, who now and then lets the clock run out."""

    players: list[Client]
    random: Random
    games: list[Game] = field(default_factory=list)

    @property
    def is_rated(self) -> bool:
        return len(self.players) == 4

    def play_until(self, enough: threading.Event) -> None:
        with ThreadPoolExecutor(1) as listener:
            while not enough.is_set():
                self.games.append(game := self._start())
                listening = listener.submit(game.streamed.extend, game.reader.follow(game.id))
                try:
                    self._play(game)
                except BaseException:
                    game.reader.wire.given_up.set()
                    raise
                listening.result()

    def _start(self) -> Game:
        maker, *others = self.players
        variant, clock = self.random.choice(["classic", "norwegian"]), _RATED_TURN_SECONDS if others else 1
        options = {"variant": variant, "rules": {"hands": 1}, "turn_seconds": clock, "bot_delay_ms": 20}
        path = "/tables/" + (table := maker.post("/tables", options))["id"]
        for player in others:
            player.post(f"{path}/join", {"invite_code": table["invite_code"]})
        if not others:
            maker.post(f"{path}/bots")
        maker.post(f"{path}/start")
        return Game(table["id"], maker)

    def _play(self, game: Game) -> None:
        path, dozed_at = f"/tables/{game.id}", 0 if self.is_rated else self.random.randint(1, 52)
        seated = {player.get(path)["my_seat"]: player for player in self.players}
        mover = game.reader
        while turn := (view := mover.get(path))["turn"]:
            if turn["seat"] != view["my_seat"] or (turn["number"] == dozed_at and turn["deadline"]):
                mover = seated.get(turn["seat"], mover)
                mover.wire.pause()
                continue
            choice = self.random.choice(view["hand"]["legal_cards"] or ["pass", "grand"])
            action = {"type": turn["kind"], "turn": turn["number"], "bid" if turn["kind"] == "bid" else "card": choice}
            answer = mover.send("POST", f"{path}/actions", action)
            if answer.status_code == 200:
                game.acknowledged[turn["number"]] = (turn["seat"], choice)
            elif self.is_rated or answer.json()["code"] != "stale_turn":  # Only a clock can take a player's turn.
                raise RuntimeError(f"A move at {game.id} was refused: {answer.text}")


@dataclass
class Organiser:
    """Runs one Swiss of bots after another."""

    client: Client
    tournament_ids: list[str] = field(default_factory=list)

    def play_until(self, enough: threading.Event) -> None:
        while not enough.is_set():
            self.tournament_ids.append(tournament_id := self.client.post("/tournaments", _TOURNAMENT)["id"])
            path = f"/tournaments/{tournament_id}"
            self.client.post(f"{path}/entrants", {"bots": 4})
            self.client.post(f"{path}/rounds/1/start")
            while self.client.get(path)["status"] != "finished":
                self.client.wire.pause(0.5)
