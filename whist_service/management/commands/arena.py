import os
from argparse import ArgumentParser
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import pairwise
from multiprocessing import get_context
from typing import Any

import msgspec
from django.core.management import BaseCommand, CommandError, call_command
from tqdm import tqdm

from games.bots.arena.hands import GAMES
from games.bots.arena.matches import LADDER, PLAYERS, Match, Outcome, play_match
from games.rules.terms import BotLevel
from games.rules.variants import VARIANTS
from whist_service.management import bot_functions

_ROW = "{:<11} {:<{width}} {:>6}  {:>17}  {:>13}  {:>7}  {:>8}"
_MIN_MATCH_WIDTH = 21
_FUNCTION = "a function, as module:function or path/to/file.py:function"
_HEADINGS = ("game", "match", "deals", "tricks above even", "points ahead", "mean ms", "worst ms")


class Command(BaseCommand):
    help = "Play bots against each other on duplicate deals, and print each margin with its 95% interval."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        players = (
            f"each is a level, a stranger, held-out or {_FUNCTION}, and meets the next; default: {' '.join(LADDER)}"
        )
        parser.add_argument("players", nargs="*", help=players)
        parser.add_argument("--partner", help="who sits opposite the first of each pair; default: another of it")
        parser.add_argument("--games", nargs="+", choices=list(GAMES), default=list(GAMES), help="default: all")
        parser.add_argument("--deals", type=int, default=2000, help="each is played twice; default: 2000")
        parser.add_argument("--seed", type=int, default=1, help="default: 1")
        parser.add_argument("--processes", type=int, default=os.cpu_count() or 1, help="default: one for each core")
        parser.add_argument("--json", action="store_true", help="print a line of JSON for each match")

    def handle(self, *args: Any, **options: Any) -> None:
        players, partner = options["players"] or LADDER, options["partner"]
        everyone = [*players, partner] if partner else players
        functions = [player for player in everyone if player not in PLAYERS]
        if len(players) < 2 or not all(":" in player for player in functions):
            raise CommandError(f"Name two or more of: {', '.join(PLAYERS)}, or {_FUNCTION}.")
        if options["deals"] < 2 or options["processes"] < 1:
            raise CommandError("--deals must be at least 2, and --processes at least 1.")
        for player in functions:
            bot_functions.load(player)  # So that a wrong name is told before any match is played.
        if BotLevel.EXPERT in everyone:
            call_command("compile_bots", stdout=self.stderr, verbosity=0)
        matches = [
            Match(game, player, opponent, options["seed"], partner)
            for player, opponent in pairwise(players)
            for game in options["games"]
        ]
        width = max(_MIN_MATCH_WIDTH, *(len(match.title) for match in matches))
        if not options["json"]:
            self.stdout.write(_ROW.format(*_HEADINGS, width=width))
        pool = ProcessPoolExecutor(options["processes"], get_context("spawn"))
        try:
            for match in matches:
                outcome = _play(match, options["deals"], pool)
                self.stdout.write(msgspec.json.encode(outcome).decode() if options["json"] else _row(outcome, width))
                self.stdout.flush()
        except BrokenProcessPool:
            raise CommandError("A process died while it was playing. A bot may have crashed or ended it.") from None
        finally:
            pool.shutdown(cancel_futures=True)


def _play(match: Match, deals: int, pool: Executor) -> Outcome:
    title = f"{match.game}: {match.title}"
    duplicates = play_match(match, deals, pool, bot_functions.mover_of)
    progress = tqdm(duplicates, title, deals, leave=False, unit="deal", disable=None)
    return Outcome.of(match, list(progress))


def _row(outcome: Outcome, width: int) -> str:
    match = outcome.match
    tricks = outcome.tricks_above_even if VARIANTS[GAMES[match.game].variant].most_tricks_always_win else "-"
    margins, times = (str(tricks), str(outcome.points_ahead)), (f"{outcome.mean_ms:.2f}", f"{outcome.worst_ms:.1f}")
    return _ROW.format(match.game, match.title, outcome.deals, *margins, *times, width=width)
