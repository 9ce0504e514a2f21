"""Lets an author's function, from a view to a move, play in the arena. `games.bots` is pure and can't build views."""

import importlib
import importlib.util
import random
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec
from django.core.management import CommandError
from msgspec.structs import replace

from games.bots.arena.hands import Mover
from games.bots.arena.matches import PLAYERS, built_in
from games.rules.bidding import Bid
from games.rules.cards import Card
from games.rules.deals import Shoe
from games.rules.play import hand_in_play
from games.rules.seats import SEATS
from games.rules.state import Move, State
from games.rules.terms import SeatKind, TurnKind
from games.rules.views import Reader, view_hand
from games.tables.table import Occupant, Setup, Table
from games.tables.views import view_table
from whist_service.kernel.ids import new_id

_ROSTER = tuple(Occupant(f"arena-{seat}", f"Player {seat}", is_bot=True) for seat in SEATS)
_SETUP = Setup(turn_seconds=None, bot_delay_ms=0, wants_rating=False)
_STARTED_AT = datetime.now(UTC)


def mover_of(player: str) -> Mover:
    """The mover for one hand, for a built-in player or a function's name."""
    return built_in(player) if player in PLAYERS else partial(_move, player, new_id())


def view_of_mover(state: State, table_id: str) -> dict[str, Any]:
    """The JSON that the seat to move would get over REST, with what the Python client remembers for a bot."""
    hand = hand_in_play(state)
    reader = Reader(hand.to_move)
    players = tuple(replace(chair, kind=SeatKind.HUMAN, level=None) for chair in state.chairs)
    table = Table(table_id, 0, replace(state, chairs=players), _ROSTER, _SETUP, Shoe(b""), "", _STARTED_AT, None)
    view = view_table(table, reader)
    # The seat saw each of these tricks and the turned card, on one of its earlier turns or on this one.
    with_open_tricks = view_hand(replace(state, rules=replace(state.rules, open_tricks=True)), reader)
    assert view.hand and with_open_tricks
    remembered = replace(view.hand, past_tricks=with_open_tricks.past_tricks, turned_card=hand.turned_card)
    return msgspec.json.decode(msgspec.json.encode(replace(view, hand=remembered)), type=dict[str, Any])


@cache
def load(name: str) -> Callable[[dict[str, Any]], object]:
    """Import `module:function` or `path/to/file.py:function`."""
    source, _, attribute = name.rpartition(":")
    if not source or not attribute:
        raise CommandError(f"{name}: write module:function or path/to/file.py:function.")
    is_file = source.endswith(".py") or "/" in source
    if is_file and not (source.endswith(".py") and Path(source).is_file()):
        raise CommandError(f"{name}: there is no Python file {Path(source).absolute()}.")
    # Last, so that a bot finds its own modules, and none of them hides one of the service's.
    sys.path.append(str(Path(source).resolve().parent if is_file else Path.cwd()))
    try:
        with redirect_stdout(sys.stderr):
            module = _import_file(Path(source).resolve()) if is_file else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        raise CommandError(f"{name}: could not import {source}.\n{_authors_traceback(error)}") from None
    if not callable(function := getattr(module, attribute, None)):
        raise CommandError(f"{name}: {source} has no function {attribute}.")
    return function  # type: ignore[no-any-return]


@cache
def _import_file(path: Path) -> ModuleType:
    # Under a name of its own, since old/bot.py may meet new/bot.py.
    spec = importlib.util.spec_from_file_location(f"{path.stem}_{new_id()}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _move(name: str, table_id: str, state: State, seed: int) -> Move:
    hand, function = hand_in_play(state), load(name)
    legal = hand.legal_moves()
    random.seed(seed)  # So that the arena's seed also fixes a function that uses `random`.
    try:
        with redirect_stdout(sys.stderr):  # Its prints must not spoil `--json`.
            answer = function(view_of_mover(state, table_id))
    except (Exception, SystemExit) as error:
        raise CommandError(f"{name} raised an exception {_where(state)}.\n{_authors_traceback(error)}") from None
    with suppress(ValueError):
        if isinstance(answer, str) and (move := Bid(answer) if hand.kind is TurnKind.BID else Card(answer)) in legal:
            return move
    raise CommandError(f"{name} returned {answer!r} {_where(state)}. The legal moves are {', '.join(legal)}.")


def _where(state: State) -> str:
    hand = hand_in_play(state)
    trick = f", after {' '.join(play.card for play in hand.trick)}" if hand.trick else ""
    held = " ".join(hand.held[hand.to_move])
    return f"on turn {state.turn} of a {state.variant} hand, with {held} to {hand.kind}{trick}"


def _authors_traceback(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    ours = (__file__, importlib.__file__, "<frozen importlib")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    return "".join(report.format()).rstrip()
