"""Plays matches between bots. Each deal is played twice with the sides swapped, so the luck of the cards cancels."""

import importlib
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from random import Random

from msgspec import Struct

from games.bots import choose_move
from games.bots.arena.hands import GAMES, Mover, mover_for, play_hand
from games.bots.arena.strangers import HELD_OUT, STRANGERS
from games.rules.knowledge import Knowledge
from games.rules.play import hand_in_play
from games.rules.seats import SEATS, Seat, Team
from games.rules.state import Move, State
from games.rules.terms import BotLevel
from games.rules.tricks import TRICKS_IN_A_HAND

RANDOM = "random"
LADDER = (*(level.value for level in reversed(BotLevel)), RANDOM)
ANY_HELD_OUT = "held-out"
"""Each of the held-out strangers in turn, deal by deal."""
PLAYERS = (*LADDER, *STRANGERS, ANY_HELD_OUT)
_STANDARD_ERRORS_IN_95_PERCENT = 1.96
_DEALS_IN_A_TASK = 5


class Match(Struct, frozen=True, omit_defaults=True):
    game: str
    player: str
    opponent: str
    seed: int
    partner: str | None = None
    """Who sits opposite `player`, if not another of its kind."""

    @property
    def title(self) -> str:
        return f"{' and '.join(filter(None, (self.player, self.partner)))} v {self.opponent}"


class Duplicate(Struct, frozen=True):
    """The result of one deal for `Match.player`: the means of its two hands, and the CPU seconds of each move."""

    tricks_above_even: float
    points_ahead: float
    thinking: list[float]


class Margin(Struct, frozen=True):
    mean: float
    interval: float
    """The 95% interval is `mean` plus or minus this."""

    @classmethod
    def of(cls, sample: Sequence[float]) -> "Margin":
        error = statistics.stdev(sample) / len(sample) ** 0.5
        return cls(statistics.fmean(sample), _STANDARD_ERRORS_IN_95_PERCENT * error)

    def __str__(self) -> str:
        return f"{self.mean:+.2f} ± {self.interval:.2f}"


class Outcome(Struct, frozen=True):
    match: Match
    deals: int
    tricks_above_even: Margin
    points_ahead: Margin
    mean_ms: float
    worst_ms: float

    @classmethod
    def of(cls, match: Match, duplicates: Sequence[Duplicate]) -> "Outcome":
        thinking = [1000 * seconds for each in duplicates for seconds in each.thinking]
        tricks = Margin.of([each.tricks_above_even for each in duplicates])
        points = Margin.of([each.points_ahead for each in duplicates])
        return cls(match, len(duplicates), tricks, points, statistics.fmean(thinking), max(thinking))


def built_in(player: str) -> Mover:
    return mover_for(partial(move_of, player))


def play_match(
    match: Match, deals: int, pool: Executor, mover_of: Callable[[str], Mover] = built_in
) -> Iterator[Duplicate]:
    return pool.map(partial(play_duplicate, match, mover_of=mover_of), range(deals), chunksize=_DEALS_IN_A_TASK)


def play_duplicate(match: Match, number: int, mover_of: Callable[[str], Mover] = built_in) -> Duplicate:
    """Plays one deal from both sides. `mover_of` is called for each hand, with each player's name."""
    if BotLevel.EXPERT in (match.player, match.opponent, match.partner):
        importlib.import_module("games.bots.expert")  # Loading is not thinking.
    thinking: list[float] = []

    def timed(mover: Mover, state: State, seed: int) -> Move:
        began = time.thread_time()
        move = mover(state, seed)
        thinking.append(time.thread_time() - began)
        return move

    label, tricks, points = f"{match.seed}:{match.game}:{number}", 0, 0
    for team in Team:
        player: Mover = partial(timed, mover_of(_on_deal(match.player, number)))
        if match.partner:
            seat = [seat for seat in SEATS if seat.team is team][number % 2]
            player = partial(_in_partnership, seat, player, mover_of(_on_deal(match.partner, number)))
        opponents = mover_of(_on_deal(match.opponent, number))
        *_, end = play_hand(GAMES[match.game], label, {team: player, team.other: opponents})
        result = end.results[0]
        tricks += result.tricks[team]
        points += result.points[team] - result.points[team.other]
    return Duplicate((tricks - TRICKS_IN_A_HAND) / 2, points / 2, thinking)


def _on_deal(player: str, number: int) -> str:
    return list(HELD_OUT)[number % len(HELD_OUT)] if player == ANY_HELD_OUT else player


def _in_partnership(seat: Seat, player: Mover, partner: Mover, state: State, seed: int) -> Move:
    return (player if hand_in_play(state).to_move is seat else partner)(state, seed)


def move_of(player: str, knowledge: Knowledge, seed: int) -> Move:
    if player == RANDOM:
        return Random(seed).choice(knowledge.legal_moves)
    if player in STRANGERS:
        return STRANGERS[player](knowledge, seed)
    return choose_move(BotLevel(player), knowledge, seed)
